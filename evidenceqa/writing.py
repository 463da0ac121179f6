"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from evidenceqa.errors import EvidenceError


def write_whole(path: str | os.PathLike[str], content: bytes | str, *, mode: int | None = None) -> Path:
    """Write ``content`` (text as UTF-8) beside ``path``, then move it into place. A link is followed."""
    given = Path(path).expanduser()
    target = Path(os.path.realpath(given))
    try:
        # A move would replace what writing leaves alone: a device, a loop of links, a read-only file.
        if os.path.lexists(target) and not target.is_file():
            raise OSError(errno.EINVAL, "it is not an ordinary file")
        if target.is_file() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".evidenceqa-") as folder:
            draft = Path(folder) / "draft"
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            if mode or target.is_file():
                draft.chmod(mode or target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise EvidenceError(
            f"Cannot write {given}: {error.strerror}. Check the folder, or choose another place."
        ) from error
    return given


def write_private(path: Path, content: bytes | str) -> Path:
    """As ``write_whole``, for the user's eyes alone. So are the folders that are made for it."""
    try:
        for folder in (folder for folder in reversed(path.parents) if not folder.exists()):
            folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise EvidenceError(f"Cannot make the folder {path.parent}: {error.strerror}.") from error
    return write_whole(path, content, mode=0o600)


def spare_sources(path: str | os.PathLike[str], sources: Iterable[str | os.PathLike[str]]) -> None:
    """Refuse a destination that is one of the sources, by whatever name or link."""
    for source in sources:
        with suppress(OSError):
            if Path(path).expanduser().samefile(source):
                raise EvidenceError(
                    f"{path} is one of the sources, and would be overwritten. Choose another name."
                )
