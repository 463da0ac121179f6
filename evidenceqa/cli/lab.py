"""``evidenceqa lab`` and ``evidenceqa app``: the workbench in JupyterLab, and as a page with no code."""

import json
import os
import secrets
import tempfile
import threading
import webbrowser
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

import click

from evidenceqa.errors import EvidenceError
from evidenceqa.locations import NOTEBOOKS
from evidenceqa.writing import write_whole

_PASS_ON = {"ignore_unknown_options": True}
_further_options = click.argument("further", nargs=-1, type=click.UNPROCESSED, metavar="[SERVER OPTIONS]")

FIRST = "01_ask.ipynb"
# The page may load nothing from elsewhere (Voilà's own would fetch icons), and no other page may frame it.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'none'"


@click.command(context_settings=_PASS_ON)
@click.option("--folder", type=Path, default=".", help="Where the notebooks go.  [default: here]")
@_further_options
def lab(folder: Path, further: tuple[str, ...]) -> None:
    """Open the notebooks in JupyterLab.

    They are copied into the folder first, and one that is already there is never overwritten. Other options,
    such as --no-browser and --port=8890, go to JupyterLab.
    """

    folder = folder.expanduser().resolve()
    for path, copied in copy_notebooks(folder).items():
        click.echo(f"Copied {path.name}." if copied else f"Kept your {path.name}.")
    serve_lab(folder, further)


@click.command(context_settings=_PASS_ON)
@_further_options
def app(further: tuple[str, ...]) -> None:
    """Open the workbench in a browser, with no code showing.

    It is served to this computer alone. Other options, such as --no-browser and --port=8867, go to Voilà.
    """

    serve_app(further)


def copy_notebooks(folder: Path) -> dict[Path, bool]:
    """Put each notebook in the folder unless one of its name is there, and say whether it was copied."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EvidenceError(f"Cannot make the folder {folder}: {error.strerror}. Choose another.") from error
    copied = {folder / path.name: False for path in sorted(NOTEBOOKS.glob("*.ipynb"))}
    for target in copied:
        if not os.path.lexists(target):
            write_whole(target, (NOTEBOOKS / target.name).read_bytes())
            copied[target] = True
    return copied


def serve_lab(folder: Path, options: Sequence[str] = ()) -> None:
    """Run JupyterLab on the first notebook until it is stopped. It asks nothing of the network."""
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            f"--LabApp.default_url=/lab/tree/{FIRST}",
            f"--LabApp.extra_labextensions_path={Path(__file__).with_name('labextensions')}",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.news_url=None",
            "--LabApp.extension_manager=readonly",
            *options,
        ]
    )


def serve_app(options: Sequence[str] = ()) -> None:
    """Run Voilà until it is stopped: on loopback, behind a token, and away from the user's files."""
    from traitlets.config import Config
    from voila.app import Voila

    class App(Voila):
        # Voilà leaves the token out of the address that it prints, and of the one that it opens.
        @property
        def display_url(self) -> str:
            return f"{self.connection_url}?token={self.identity_provider.token}"

        def launch_browser(self) -> None:
            # A file keeps the token out of the list of processes.
            address = escape(self.display_url)
            page = f'<meta http-equiv="refresh" content="0;url={address}"><a href="{address}">Open</a>'
            opener = write_whole(Path(self.connection_dir) / "open.html", page)
            threading.Thread(target=webbrowser.open, args=(opener.as_uri(),), daemon=True).start()

    with tempfile.TemporaryDirectory(prefix="evidenceqa-") as folder:
        notebook = write_whole(Path(folder) / "evidenceqa.ipynb", json.dumps(app_notebook(Path.cwd())))
        settings = {
            "Voila": {
                "ip": "127.0.0.1",
                "token": secrets.token_hex(24),
                # Voilà's default would answer to any host name, and so to a site that points one here.
                "tornado_settings": {
                    "allow_remote_access": False,
                    "headers": {"Content-Security-Policy": _POLICY},
                },
            },
            "VoilaConfiguration": {
                "file_allowlist": [],
                "allow_template_override": "NO",
                "prelaunch_hook": _admit,
            },
            # A tab that crashed cannot say that it has gone.
            "MappingKernelManager": {"cull_idle_timeout": 120, "cull_interval": 30},
            "IdentityProvider": {"cookie_options": {"samesite": "Strict"}},
        }
        App.launch_instance([str(notebook), *options], config=Config(settings))


def _admit(request: Any, **_: object) -> None:
    """Asking for the token sets its cookie, without which a closing page may not stop its kernel."""
    request.xsrf_token  # noqa: B018


def app_notebook(folder: Path) -> dict[str, object]:
    """The first notebook's cells that are tagged "app". A path that the user types starts at ``folder``."""
    notebook = json.loads((NOTEBOOKS / FIRST).read_bytes())
    cells = [cell for cell in notebook["cells"] if "app" in cell["metadata"].get("tags", ())]
    # Python must not look for modules among the user's files.
    code = f"import os, sys\nsys.path[:] = filter(None, sys.path)\nos.chdir({str(folder)!r})"
    code += "\nfrom evidenceqa.inference import start_loading\nstart_loading()"
    return {**notebook, "cells": [{**cells[-1], "id": "folder", "source": code}, *cells]}
