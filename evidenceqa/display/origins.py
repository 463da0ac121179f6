"""Where a saved answer's files and libraries lie.

An export may be passed on, and must not give away its folders. So it holds only a digest of the paths, and
the paths themselves stay in the user's data folder.
"""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress

from evidenceqa.errors import EvidenceError
from evidenceqa.locations import data_folder
from evidenceqa.writing import write_private


def digest_of(paths: Sequence[str]) -> str:
    return hashlib.sha256(json.dumps(paths).encode()).hexdigest()[:24] if paths else ""


def remember(paths: Sequence[str]) -> None:
    """Without this, an update only needs to be told its source. So a failure is no reason not to save."""
    with suppress(EvidenceError):
        if paths:
            write_private(data_folder() / "sources" / f"{digest_of(paths)}.json", json.dumps(paths))


def recall(digest: str) -> list[str]:
    with suppress(OSError, ValueError):
        if digest.isalnum():
            return list(json.loads((data_folder() / "sources" / f"{digest}.json").read_bytes()))
    return []
