"""Loading ONNX graphs and tokenizers. Nothing else in the package loads ONNX Runtime for a question."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

from evidenceqa.locations import MODELS

_FOR_A_QUESTION = ("reader/encode.onnx", "reader/link.onnx", "reader/judge.onnx", "retrieval/encoder.onnx")


def forbid_telemetry() -> None:
    """Call before ONNX Runtime loads, or it stores a device id and queues events to upload.

    Processes that start later inherit the setting.
    """
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def start_loading() -> None:
    """Begin to load a question's graphs on another core, while this one imports and reads its tables."""
    for path in (MODELS / name for name in _FOR_A_QUESTION):
        _session(path)


def open_graph(path: Path) -> Any:
    """A session that runs on the calling thread. Threads may share it."""
    return _session(path).result() if path.is_relative_to(MODELS) else _load(path)


@cache
def _session(path: Path) -> Future[Any]:
    loader = ThreadPoolExecutor(1)
    loading = loader.submit(_load, path)
    loader.shutdown(wait=False)
    return loading


def _load(path: Path) -> Any:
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
