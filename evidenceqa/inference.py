"""Loading ONNX graphs and tokenizers. Nothing else in the package loads ONNX Runtime for a question."""

import os
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from threading import Lock, Thread
from typing import Any

from evidenceqa.locations import MODELS

_FOR_A_QUESTION = ("reader/encode.onnx", "reader/link.onnx", "reader/judge.onnx", "retrieval/encoder.onnx")
_loading = Lock()


def forbid_telemetry() -> None:
    """Call before ONNX Runtime loads, or it stores a device id and queues events to upload.

    Processes that start later inherit the setting.
    """
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def start_loading() -> None:
    """Begin to load a question's graphs on another core, while this one imports and reads its tables.

    It is for the start of the command and of the app, and costs 50 MB that the thread never gives back.
    """
    import numpy  # noqa: F401  (or both threads would import it at once, from different ends)

    Thread(target=lambda: [open_graph(MODELS / name) for name in _FOR_A_QUESTION]).start()


def open_graph(path: Path) -> Any:
    """A session that runs on the calling thread. Threads may share it. A shipped graph is loaded once."""
    with _loading:
        return _shipped(path) if path.is_relative_to(MODELS) else _load(path)


@cache
def _shipped(path: Path) -> Any:
    return _load(path)


def _load(path: Path) -> Any:
    forbid_telemetry()
    import onnxruntime

    # Another library may have loaded it first, and Windows has a channel of its own.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def one_blas_thread() -> AbstractContextManager[object]:
    """For work on small matrices. NumPy's own threads gain nothing there, and spin on the reader's cores."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> Any:
    import numpy  # noqa: F401  (only a loaded library's pool is found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def load_tokenizer(path: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
