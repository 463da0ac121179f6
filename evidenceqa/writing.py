"""Writing a file so that a failure leaves the old one whole."""

import os
import tempfile
from pathlib import Path

from evidenceqa.errors import EvidenceError


def write_whole(path: str | os.PathLike[str], content: bytes | str) -> Path:
    """Write ``content`` (text as UTF-8) beside ``path``, then move it into place."""
    target = Path(path).expanduser()
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".evidenceqa-") as folder:
            draft = Path(folder) / "draft"
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise EvidenceError(
            f"Cannot write {target}: {error.strerror}. Check the folder, or choose another place."
        ) from error
    return target
