"""Fetching the reranker: all-MiniLM-L6-v2 (Sentence Transformers, Apache-2.0), in 8 bits."""

from pathlib import Path

from huggingface_hub import hf_hub_download

from evidenceqa.sources.retrieval.meaning import ENCODER, FOLDER, TOKENIZER
from evidenceqa.writing import write_whole

_MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"


def train(folder: Path) -> None:
    """Put the encoder and its tokenizer into ``folder``. Nothing is fitted."""
    (folder / FOLDER).mkdir(parents=True, exist_ok=True)
    for name, source in {ENCODER: "onnx/model_quantized.onnx", TOKENIZER: "tokenizer.json"}.items():
        write_whole(
            folder / FOLDER / name, Path(hf_hub_download(_MODEL, source, revision=_REVISION)).read_bytes()
        )
