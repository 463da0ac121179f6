"""A list of hedge keywords: the lookup to which Szarvas's classifier reduces (section 3.1.1)."""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, Self

from evidenceqa.errors import EvidenceError
from evidenceqa.locations import MODELS
from evidenceqa.reading.hedges.phrases import Phrases, make_cue, punctuation_scopes, token_spans, tokenize
from evidenceqa.reading.sentence import Cue, Sentence
from evidenceqa.writing import write_whole

FILE_NAME = "hedges-keywords.json"
_FORMAT = 1

Decision = Literal["accepted", "rejected", "unreviewed"]


@dataclass(frozen=True, slots=True)
class Keyword:
    """A phrase that may mark a hedge.

    Attributes
    ----------
    phrase : str
    probability : float
        The classifier's, of a hedge given this phrase alone. A phrase that the user added is given 1.
    count : int
        The number of training sentences that hold it.
    source : {"learned", "dictionary", "added", "companion"}
        A companion was learned, but seems only to keep company with hedges.
    verdict : {"accepted", "rejected", "unreviewed"}
    """

    phrase: str
    probability: float = 1.0
    count: int = 0
    source: str = "added"
    verdict: Decision = "unreviewed"

    def __post_init__(self) -> None:
        if not (isinstance(self.phrase, str) and self.phrase.strip()):
            raise EvidenceError(f"A keyword must be a word or a phrase, not {self.phrase!r}.")
        if self.verdict not in ("accepted", "rejected", "unreviewed"):
            raise EvidenceError(f"A verdict is accepted, rejected or unreviewed, not {self.verdict!r}.")
        object.__setattr__(self, "phrase", " ".join(tokenize(self.phrase)))
        object.__setattr__(self, "probability", float(self.probability))
        object.__setattr__(self, "count", int(self.count))

    @property
    def used(self) -> bool:
        """Whether it marks a hedge: by its verdict, or else if it is enough alone and no companion."""
        if self.verdict == "unreviewed":
            return self.probability > 0.5 and self.source != "companion"
        return self.verdict == "accepted"


@dataclass(frozen=True, repr=False)
class KeywordList:
    """Keywords, and who reviewed them. A sentence is hedged when it holds one that is in use.

    Parameters
    ----------
    keywords : tuple of Keyword, optional
    reviewers : tuple of str, optional

    Examples
    --------
    >>> keywords = KeywordList().review(accept=["may", "not clear"])
    >>> [cue.text for cue in keywords.find_cues("It is not clear why.")]
    ['not clear']
    """

    keywords: tuple[Keyword, ...] = ()
    reviewers: tuple[str, ...] = ()

    @property
    def phrases(self) -> list[str]:
        """The phrases in use."""
        return [keyword.phrase for keyword in self.keywords if keyword.used]

    @property
    def review_order(self) -> list[Keyword]:
        """Those in use, then the rest. In each, the unreviewed come first, led by the companions."""
        return sorted(
            self.keywords, key=lambda k: (not k.used, k.verdict != "unreviewed", k.source != "companion")
        )

    def review(
        self, *, accept: Iterable[str] = (), reject: Iterable[str] = (), reviewer: str = "user"
    ) -> Self:
        """Accept or reject phrases (Szarvas, section 3.1.2).

        Parameters
        ----------
        accept, reject : iterable of str, optional
            An accepted phrase that is not listed is added.
        reviewer : str, default "user"

        Returns
        -------
        KeywordList
            A copy with these verdicts.

        Raises
        ------
        EvidenceError
            If a phrase is empty, is both accepted and rejected, or is rejected and not in the list.
        """
        keywords = {keyword.phrase: keyword for keyword in self.keywords}
        accepted, rejected = _phrases(accept), _phrases(reject)
        if both := [phrase for phrase in rejected if phrase in accepted]:
            raise EvidenceError(f"{both[0]!r} is both accepted and rejected. Choose one.")
        if absent := [phrase for phrase in rejected if phrase not in keywords]:
            raise EvidenceError(f"{absent[0]!r} cannot be rejected, since it is not in the list.")
        keywords |= {p: replace(keywords.get(p) or Keyword(p), verdict="accepted") for p in accepted}
        keywords |= {p: replace(keywords[p], verdict="rejected") for p in rejected}
        reviewers = (*self.reviewers, reviewer) if accepted or rejected else self.reviewers
        return replace(self, keywords=tuple(keywords.values()), reviewers=tuple(dict.fromkeys(reviewers)))

    def with_verdicts_of(self, earlier: "KeywordList") -> Self:
        """Carry a review over to a list that was learned afresh.

        Parameters
        ----------
        earlier : KeywordList
            The list that was reviewed.

        Returns
        -------
        KeywordList
            A copy with every verdict of ``earlier``, and its reviewers. A judged phrase that this list lacks
            is added, even a rejected one, so that it stays rejected if it is ever learned again.
        """
        keywords = {keyword.phrase: keyword for keyword in self.keywords}
        for judged in (keyword for keyword in earlier.keywords if keyword.verdict != "unreviewed"):
            keywords[judged.phrase] = replace(keywords.get(judged.phrase, judged), verdict=judged.verdict)
        reviewers = tuple(dict.fromkeys((*self.reviewers, *earlier.reviewers)))
        return replace(self, keywords=tuple(keywords.values()), reviewers=reviewers)

    def is_hedged(self, sentence: str) -> bool:
        """Whether the sentence holds a keyword that is in use."""
        return any(self._lookup.find(tokenize(sentence)))

    def find_cues(self, text: str, start: int = 0, end: int | None = None) -> tuple[Cue, ...]:
        """The keywords of the sentence ``text[start:end]``, each with its scope to the sentence's end."""
        words = tokenize(text[start:end])
        cues = [(first, after) for first, after, _ in self._lookup.find(words)]
        if not cues:
            return ()
        spans = token_spans(text, start, len(text) if end is None else end)
        scopes = punctuation_scopes(words, cues)
        return tuple(make_cue(text, spans, cue, scope) for cue, scope in zip(cues, scopes, strict=True))

    def mark(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        """Find the hedges of sentences by this list.

        Parameters
        ----------
        sentences : iterable of Sentence
            From ``analyze``, or an answer's quotes.

        Returns
        -------
        list of Sentence
            Copies, with this list's cues in place of their own.
        """
        return [replace(s, cues=self.find_cues(s.record.abstract, s.start, s.end)) for s in sentences]

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the list as JSON, for ``load_keywords``.

        Parameters
        ----------
        path : str or path

        Returns
        -------
        Path

        Raises
        ------
        EvidenceError
            If the file cannot be written.
        """
        return write_whole(path, self.to_json())

    def to_json(self) -> str:
        """What ``save`` writes."""
        return json.dumps({"format": _FORMAT, **asdict(self)}, indent=1) + "\n"

    @classmethod
    def from_json(cls, content: bytes | str, name: str = "This") -> Self:
        """The list that ``to_json`` described. ``name`` is for messages."""
        try:
            saved = json.loads(content)
            if saved["format"] > _FORMAT:
                raise EvidenceError(f"{name} was saved by a newer evidenceqa. Upgrade to read it.")
            keywords = tuple(Keyword(**entry) for entry in saved["keywords"])
            return cls(keywords, tuple(map(str, saved["reviewers"])))
        except (ValueError, KeyError, TypeError) as error:
            raise EvidenceError(
                f"{name} is not a saved keyword list. Make one with `evidenceqa hedges learn`."
            ) from error

    @cached_property
    def _lookup(self) -> Phrases[None]:
        return Phrases((phrase.split(), None) for phrase in self.phrases)

    def __repr__(self) -> str:
        review = f"reviewed by {' and '.join(self.reviewers)}" if self.reviewers else "not reviewed"
        return f"{len(self.keywords)} hedge keywords, {len(self.phrases)} in use, {review}"


def load_keywords(path: str | os.PathLike[str] | None = None) -> KeywordList:
    """Open a list of hedge keywords.

    Parameters
    ----------
    path : str or path, optional
        A file that ``KeywordList.save`` wrote. The default is the shipped list, which is model-reviewed.

    Returns
    -------
    KeywordList

    Raises
    ------
    EvidenceError
        If the file cannot be read, is no keyword list, or is of a newer format.
    """
    if path is None:
        return _shipped()
    try:
        return KeywordList.from_json(Path(path).expanduser().read_bytes(), str(path))
    except OSError as error:
        raise EvidenceError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


@cache
def _shipped() -> KeywordList:
    return load_keywords(MODELS / FILE_NAME)


def _phrases(phrases: Iterable[str]) -> list[str]:
    return [Keyword(phrase).phrase for phrase in ([phrases] if isinstance(phrases, str) else phrases)]
