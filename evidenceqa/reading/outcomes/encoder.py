"""The fine-tuned encoder, run as int8 ONNX: what one sentence says, with no context."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

MOST_TOKENS = 112
STAGES = 3
# The logits: whether the sentence holds an outcome; if so, positive, negative or neutral; then its two flags.
OUTCOME, DIRECTION, ADVERSE, MIXED, OUTPUTS = 0, slice(1, 4), 4, 5, 6


class Encoder:
    """The stages in ``folder``. A sentence runs alone, so its logits never depend on what is read with it."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._stages = [
            onnxruntime.InferenceSession(folder / f"stage{number}.onnx", options, ["CPUExecutionProvider"])
            for number in range(STAGES)
        ]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._scales = np.load(folder / "embedding_scales.npy")

    def exits(self, gist: str) -> Iterator[NDArray[np.float32]]:
        """The logits after each stage. A caller that is sure early stops, and saves the rest."""
        ids = self._tokenizer.encode(gist).ids
        states = (self._embeddings[ids] * self._scales[ids])[None]
        for stage in self._stages:
            states, logits = stage.run(None, {"states": states})
            yield logits[0]
