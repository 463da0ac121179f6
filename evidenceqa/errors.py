"""The errors that a user can cause."""


class EvidenceError(Exception):
    """The base of every error that a user can cause. Its message names the cause and the remedy."""
