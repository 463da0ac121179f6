"""A bibliographic record: an abstract with its citation."""

from dataclasses import dataclass, fields
from typing import Any, Self

from evidenceqa.errors import EvidenceError
from evidenceqa.text.markup import PARAGRAPH, normalise

_TEXTS = ("abstract", "title", "pmid", "doi", "journal", "language")
LINKS = ("retraction_in", "retraction_of", "erratum_in", "concern_in", "update_in")
_LISTS = ("authors", "publication_types", "keywords", "registry_ids", *LINKS)


@dataclass(frozen=True, kw_only=True, slots=True, repr=False)
class Record:
    """One publication. Every field is optional, and is also an attribute.

    Parameters
    ----------
    abstract : str
        It is normalised here, once, and every sentence, cue and number is a span of it. A labelled section is
        a paragraph that opens with its label: "RESULTS: Pain fell."
    title, pmid, doi, journal, language : str
    year : int or None
    authors, publication_types, keywords, registry_ids : tuple of str
    retraction_in, retraction_of, erratum_in, concern_in, update_in : tuple of str
        The other paper's PMID, or its citation where it has none.
    paraphrase : bool
        Marks a model-written digest of the sample library.

    Raises
    ------
    EvidenceError
        If the year is not a number, or a text field is given bytes or a list.

    Examples
    --------
    >>> Record(abstract="Pain <b>fell</b>.", pmid=123, year="2020").abstract
    'Pain fell.'
    """

    abstract: str = ""
    title: str = ""
    pmid: str = ""
    doi: str = ""
    year: int | None = None
    authors: tuple[str, ...] = ()
    journal: str = ""
    language: str = ""
    publication_types: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    registry_ids: tuple[str, ...] = ()
    retraction_in: tuple[str, ...] = ()
    retraction_of: tuple[str, ...] = ()
    erratum_in: tuple[str, ...] = ()
    concern_in: tuple[str, ...] = ()
    update_in: tuple[str, ...] = ()
    paraphrase: bool = False

    def __post_init__(self) -> None:
        put = object.__setattr__
        for name in _TEXTS:
            if type(value := getattr(self, name)) is not str:
                put(self, name, _text(name, value))
        for name in _LISTS:
            if type(value := getattr(self, name)) is not tuple:
                put(self, name, (value,) if value and isinstance(value, str) else tuple(value or ()))
        put(self, "abstract", normalise(self.abstract))
        put(self, "title", normalise(self.title).replace(PARAGRAPH, " "))
        put(self, "pmid", self.pmid.strip())
        if self.year is not None and type(self.year) is not int:
            year = _text("year", self.year).strip()
            if year and not year.isdecimal():
                raise EvidenceError(f"A record's year must be a number such as 2020, not {year!r}.")
            put(self, "year", int(year) if year else None)

    def to_dict(self) -> dict[str, Any]:
        """Give the fields that are set.

        Returns
        -------
        dict
            Ready for JSON.
        """
        return {field.name: value for field in fields(self) if (value := getattr(self, field.name))}

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        """Make a record again from ``to_dict``'s values.

        Parameters
        ----------
        values : dict

        Returns
        -------
        Record
        """
        return cls(**values)

    def __repr__(self) -> str:
        shown = {"pmid": self.pmid, "year": self.year, "title": self.title}
        if not self.title:
            shown["abstract"] = self.abstract[:60]
        return f"Record({', '.join(f'{name}={value!r}' for name, value in shown.items() if value)})"


def _text(name: str, value: object) -> str:
    """A cell of a data frame as text: there a missing value is NaN, and a PMID may be 123.0."""
    if value is None or str(value) in ("nan", "<NA>"):
        return ""
    if isinstance(value, bytes | list | tuple | dict):
        raise EvidenceError(f"A record's {name} must be text, not {type(value).__name__}.")
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
