"""Training the study reader. ``recipe`` has the stages."""

from pathlib import Path

from evidenceqa.errors import EvidenceError


def train(folder: Path, start: Path | None = None) -> None:
    """Write the reader to ``folder``/reader. From a trained ``start``, only the last two stages run."""
    try:
        from evidenceqa.training.reader import recipe
    except ImportError as error:
        raise EvidenceError(
            f'Training the reader needs {error.name}. Install the extra: pip install ".[train]"'
        ) from error
    recipe.run(folder / "reader", start)
