"""``evidenceqa train``."""

from pathlib import Path

import click

# In order: a later model may use an earlier one. Each names a module of evidenceqa.training.
MODELS = (
    "terms",
    "retrieval",
    "paper",
    "combinations",
    "ranker",
    "keywords",
    "hedges",
    "parts",
    "reader",
    "topicality",
)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(MODELS))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to. By default the installed models are replaced.",
)
@click.option(
    "--start",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A trained reader's folder. Only the reader's last stage then runs, which needs no GPU.",
)
def train(names: tuple[str, ...], out: Path | None, start: Path | None) -> None:
    """Rebuild the shipped models: all of them, or those named.

    The texts are downloaded once. "reader" needs the train extra, and uses a GPU if there is one.
    """
    import logging
    import tempfile
    from importlib import import_module

    from evidenceqa import locations
    from evidenceqa.errors import EvidenceError

    logging.basicConfig(format="%(message)s")
    logging.getLogger("evidenceqa").setLevel(logging.INFO)
    folder = out or locations.MODELS
    for name in MODELS:
        if names and name not in names:
            continue
        click.echo(f"Training {name}")
        options = {"start": start} if name == "reader" else {}
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # A run that fails or is stopped leaves the old model whole.
            with tempfile.TemporaryDirectory(dir=folder, prefix=".training-") as draft:
                import_module(f"evidenceqa.training.{name}").train(Path(draft), **options)
                for file in [path for path in Path(draft).rglob("*") if path.is_file()]:
                    target = folder / file.relative_to(draft)
                    target.parent.mkdir(exist_ok=True)
                    file.replace(target)
        except OSError as error:
            raise EvidenceError(
                f"Cannot write to {folder}: {error.strerror}. Choose another with --out."
            ) from error
    click.echo(f"The models are in {folder}")
