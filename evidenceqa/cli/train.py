"""``evidenceqa train``."""

from pathlib import Path

import click

# In order: a later model may use an earlier one. Each has the function that writes it.
MODELS = {
    "terms": "training.terms:train",
    "retrieval": "training.retrieval:train",
    "paper": "papers.niu.training:train",
    "combinations": "papers.niu.training:train_combinations",
    "keywords": "papers.szarvas.learning:train",
    "parts": "training.wordmodel:train_parts",
    "reader": "training.reader:train",
    "hedges": "training.hedges:train",
    "details": "training.details:train",
    "outcomes": "training.wordmodel:train_outcomes",
    "ranker": "training.ranker:train",
    "bearing": "training.bearing:train",
}
_DEFAULT_FOLDER = Path("trained-models")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(MODELS)))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"The folder to write to.  [default: {_DEFAULT_FOLDER}]",
)
@click.option("--install", is_flag=True, help="Replace the installed models, each as it is finished.")
@click.option(
    "--start",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A trained reader's folder. Only the reader's last two stages then run, which need no GPU.",
)
def train(names: tuple[str, ...], out: Path | None, install: bool, start: Path | None) -> None:
    """Rebuild the shipped models: all of them, or those named.

    The texts are downloaded once. "reader" and "details" need the train extra, and the first uses any GPU.
    A model that builds on another uses the installed one.
    """
    import logging
    import tempfile
    from pkgutil import resolve_name

    from evidenceqa import locations
    from evidenceqa.errors import EvidenceError

    if install and out:
        raise click.UsageError("Give --out or --install, not both.")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("evidenceqa").setLevel(logging.INFO)
    folder = locations.MODELS if install else out or _DEFAULT_FOLDER
    for name, trainer in MODELS.items():
        if names and name not in names:
            continue
        click.echo(f"Training {name}")
        options = {"start": start} if name == "reader" else {}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # A run that fails or is stopped leaves the old model whole.
            with tempfile.TemporaryDirectory(dir=folder, prefix=".training-") as draft:
                resolve_name(f"evidenceqa.{trainer}")(Path(draft), **options)
                for file in [path for path in Path(draft).rglob("*") if path.is_file()]:
                    target = folder / file.relative_to(draft)
                    target.parent.mkdir(exist_ok=True)
                    file.replace(target)
        except ModuleNotFoundError as error:
            raise EvidenceError(
                f'Training {name} needs {error.name}. Install the extra: pip install ".[train]"'
            ) from error
        except OSError as error:
            raise EvidenceError(
                f"Cannot write to {folder}: {error.strerror}. Choose another with --out."
            ) from error
    click.echo(f"The models are in {folder}")
    if not (install or out):
        click.echo(f"To use them, copy them into {locations.MODELS}, or train with --install.")
