"""The ``evidenceqa`` command."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from evidenceqa import __version__
from evidenceqa.errors import EvidenceError, reword

# Each command, in the order of the help, with the module that defines it.
_COMMANDS = {
    "ask": "ask",
    "update": "ask",
    "lab": "lab",
    "app": "lab",
    "library": "library",
    "evaluate": "evaluate",
    "hedges": "hedges",
    "train": "train",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return getattr(import_module(f"evidenceqa.cli.{_COMMANDS[cmd_name]}"), cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except EvidenceError as error:
            raise click.ClickException(reword(" ".join(str(error).split()), "command")) from error


@click.group(cls=_Commands)
@click.version_option(__version__, prog_name="evidenceqa")
def main() -> None:
    """Answer treatment questions with sentences quoted from trial abstracts."""
    # Quotes hold "≥" and "µg", which a legacy locale cannot print, and a quote must not be altered.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
