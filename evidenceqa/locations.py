"""Where the shipped models, data and notebooks lie, and where downloads and the user's answers are kept."""

import os
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel holds data/ and notebooks/ inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

MODELS = _PACKAGE / "models"
DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"


def cache_folder() -> Path:
    """The folder for downloads: EVIDENCEQA_CACHE, or the user's own cache."""
    import platformdirs

    return Path(os.environ.get("EVIDENCEQA_CACHE") or platformdirs.user_cache_path("evidenceqa"))


def data_folder() -> Path:
    """The folder for what the user keeps: EVIDENCEQA_DATA, or her own data folder."""
    import platformdirs

    return Path(os.environ.get("EVIDENCEQA_DATA") or platformdirs.user_data_path("evidenceqa", False))


@cache
def word_list(name: str) -> tuple[str, ...]:
    """The entries of data/words/NAME.txt, one a line, less blank lines and ``#`` comments."""
    lines = (DATA / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return tuple(line.strip() for line in lines if line.strip() and not line.startswith("#"))
