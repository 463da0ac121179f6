"""The errors that a user can cause, and their remedies in the terms of each interface."""

from functools import cache
from pathlib import Path
from typing import Literal

Interface = Literal["python", "command", "page", "document"]


class EvidenceError(Exception):
    """The base of every error that a user can cause. Its message names the cause and the remedy."""


def remedy(name: str) -> str:
    """What to do about a fault, in Python's terms. remedies.toml has the list."""
    return _remedies()[name]["python"]


def reword(message: str, interface: Interface) -> str:
    """The message with each of its remedies in the terms of another interface.

    >>> reword(f"There are too many. {remedy('too_many')}", "page")
    'There are too many. Split the file, or choose Library.'
    """
    for wordings in _remedies().values():
        message = message.replace(wordings["python"], wordings.get(interface, wordings["python"]))
    return message.strip()


@cache
def _remedies() -> dict[str, dict[str, str]]:
    import tomllib

    return tomllib.loads(Path(__file__).with_name("remedies.toml").read_text(encoding="utf-8"))
