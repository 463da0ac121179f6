"""``evidenceqa lab`` and ``evidenceqa app``: the workbench in JupyterLab, and as a page with no code."""

from pathlib import Path

import click

_PASS_ON = {"ignore_unknown_options": True}
_further_options = click.argument("further", nargs=-1, type=click.UNPROCESSED, metavar="[SERVER OPTIONS]")


@click.command(context_settings=_PASS_ON)
@click.option("--folder", type=Path, default=".", help="Where the notebooks go.  [default: here]")
@_further_options
def lab(folder: Path, further: tuple[str, ...]) -> None:
    """Open the notebooks in JupyterLab.

    They are copied into the folder first, and one that is already there is never overwritten. Other options,
    such as --no-browser and --port=8890, go to JupyterLab.
    """
    from evidenceqa.widgets import launching

    folder = folder.expanduser().resolve()
    for path, copied in launching.copy_notebooks(folder).items():
        click.echo(f"Copied {path.name}." if copied else f"Kept your {path.name}.")
    launching.serve_lab(folder, further)


@click.command(context_settings=_PASS_ON)
@_further_options
def app(further: tuple[str, ...]) -> None:
    """Open the workbench in a browser, with no code showing.

    It is served to this computer alone. Other options, such as --no-browser and --port=8867, go to Voilà.
    """
    from evidenceqa.widgets import launching

    launching.serve_app(further)
