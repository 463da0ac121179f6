"""Loading ONNX graphs and tokenizers. Nothing else in the package loads ONNX Runtime for a question."""

import os
from pathlib import Path
from typing import Any


def open_graph(path: Path) -> Any:
    """A session that runs on the calling thread. Threads may share it."""
    # ONNX Runtime reads this as it loads. Left on, it stores a device id and queues events to upload.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def load_tokenizer(path: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
