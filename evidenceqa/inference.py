"""Loading ONNX graphs and tokenizers. Nothing else in the package loads ONNX Runtime for a question."""

import os
from pathlib import Path
from typing import Any


def forbid_telemetry() -> None:
    """Call before ONNX Runtime loads, or it stores a device id and queues events to upload.

    Processes that start later inherit the setting.
    """
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def open_graph(path: Path) -> Any:
    """A session that runs on the calling thread. Threads may share it."""
    forbid_telemetry()
    import onnxruntime

    # Another library may have loaded it first, and Windows has a channel of its own.
    onnxruntime.disable_telemetry_events()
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
