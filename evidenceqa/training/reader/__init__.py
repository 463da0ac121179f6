"""Training the study reader. ``recipe`` has the stages."""

from pathlib import Path


def train(folder: Path, start: Path | None = None) -> None:
    """Write the reader to ``folder``/reader. From a trained ``start``, only the last two stages run."""
    from evidenceqa.training.reader import recipe  # it needs the train extra

    recipe.run(folder / "reader", start)
