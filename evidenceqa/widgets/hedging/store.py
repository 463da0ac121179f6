"""The file in which the keyword panel keeps its list."""

import os
from itertools import count
from pathlib import Path

from evidenceqa.reading.hedges import KeywordList, load_keywords


class KeywordFile:
    """A list's file, which need not exist yet.

    Parameters
    ----------
    path : str or path-like
        A relative one stays where it is now, even if the working folder changes.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().absolute()
        self._known: KeywordList | None = None

    def latest(self, otherwise: KeywordList) -> KeywordList:
        """Take up what another panel, a command or an earlier kernel wrote.

        Parameters
        ----------
        otherwise : KeywordList
            The list in hand.

        Returns
        -------
        KeywordList
            The file's list if it is new to this object, and else ``otherwise``.

        Raises
        ------
        EvidenceError
            If the file holds something else, which must then not be written over.
        """
        known, self._known = self._known, load_keywords(self.path) if self.path.exists() else None
        return otherwise if self._known is None or self._known == known else self._known

    def write(self, keywords: KeywordList, *, copy_old: bool = False) -> Path | None:
        """Put a list in the file.

        Parameters
        ----------
        keywords : KeywordList
            The list.
        copy_old : bool, default False
            Whether a different list in the file is first copied to a numbered one, such as keywords-1.json.

        Returns
        -------
        Path or None
            The copy, if one was made.

        Raises
        ------
        EvidenceError
            If the file cannot be written, or holds something other than a list.
        """
        self.latest(keywords)
        copy = None
        if copy_old and self._known is not None and self._known != keywords:
            names = (self.path.with_stem(f"{self.path.stem}-{number}") for number in count(1))
            copy = self._known.save(next(name for name in names if not os.path.lexists(name)))
        keywords.save(self.path)
        self._known = keywords
        return copy
