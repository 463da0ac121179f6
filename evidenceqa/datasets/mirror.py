"""Downloading third-party files once, each checked against its SHA-256 sum."""

import os
import shutil
from functools import cache
from pathlib import Path

import pooch

from evidenceqa.errors import EvidenceError
from evidenceqa.locations import DATA, cache_folder

_GITHUB = "https://raw.githubusercontent.com"


@cache
def checksums() -> dict[str, str]:
    """Each known file, as OWNER/REPO/COMMIT/PATH, with its sum."""
    lines = (DATA / "SHA256SUMS").read_text(encoding="utf-8").splitlines()
    return {name: digest for digest, name in (line.split(maxsplit=1) for line in lines)}


def fetch_file(ending: str) -> Path:
    """The local copy of the one known file whose name ends so, such as ``"Triptans.csv"``.

    It comes from GitHub, or from the folder or base URL in EVIDENCEQA_MIRROR.
    """
    names = [name for name in checksums() if f"/{name}".endswith(f"/{ending}")]
    if len(names) != 1:
        raise EvidenceError(f"{ending!r} names {len(names)} of the files in data/SHA256SUMS, not one.")
    name = names[0]
    mirror = os.environ.get("EVIDENCEQA_MIRROR") or _GITHUB
    copy = None if "://" in mirror else lambda source, target, _: shutil.copyfile(source, target)
    target = cache_folder() / "mirror" / name
    pooch.get_logger().setLevel("WARNING")
    try:
        source = f"{mirror.rstrip('/')}/{name}"
        return Path(pooch.retrieve(source, checksums()[name], target.name, target.parent, downloader=copy))
    except (OSError, ValueError) as error:
        cause = "its checksum is wrong" if isinstance(error, ValueError) else "it cannot be reached"
        raise EvidenceError(
            f"Cannot fetch {target.name} from {mirror}: {cause}. "
            "Check the connection, or set EVIDENCEQA_MIRROR to a copy of the data."
        ) from error
