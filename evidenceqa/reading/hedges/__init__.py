"""Hedged or factual: the cues by which authors mark a claim as uncertain, and their scopes."""

from collections.abc import Iterable
from typing import overload

from evidenceqa.errors import EvidenceError
from evidenceqa.papers.szarvas.keywords import Keyword, KeywordList, load_keywords
from evidenceqa.reading.hedges.detector import load_detector
from evidenceqa.reading.sentence import Cue

__all__ = ["Keyword", "KeywordList", "find_cues", "find_keyword_cues", "is_hedged", "load_keywords"]


def find_cues(text: str, start: int = 0, end: int | None = None) -> tuple[Cue, ...]:
    """The hedge cues of the sentence ``text[start:end]``, by the default detector.

    Parameters
    ----------
    text : str
        The text that holds the sentence.
    start, end : int, optional
        Where the sentence lies. By default it is the whole text.

    Returns
    -------
    tuple of Cue
        With offsets into ``text``. It is empty exactly where ``is_hedged`` is false.

    Examples
    --------
    >>> text = "Zinc may shorten colds, but it tastes bad."
    >>> [(cue.text, text[cue.scope_start : cue.scope_end]) for cue in find_cues(text)]
    [('may', 'may shorten colds')]
    """
    return load_detector().find_cues(text, start, len(text) if end is None else end)


def find_keyword_cues(text: str, start: int = 0, end: int | None = None) -> tuple[Cue, ...]:
    """The same by Szarvas's method: the shipped keywords, each with its scope to the sentence's end."""
    return load_keywords().find_cues(text, start, end)


@overload
def is_hedged(sentences: str, *, keywords: KeywordList | None = None) -> bool: ...  # type: ignore[overload-overlap]
@overload
def is_hedged(sentences: Iterable[str], *, keywords: KeywordList | None = None) -> list[bool]: ...
def is_hedged(sentences: Iterable[str], *, keywords: KeywordList | None = None) -> bool | list[bool]:
    """Whether each sentence is hedged, by the default detector or by a keyword list.

    Parameters
    ----------
    sentences : str or iterable of str
        One sentence, or several.
    keywords : KeywordList, optional
        A list to look the sentences up in, in place of the default detector.

    Returns
    -------
    bool or list of bool
        One answer for a string, and otherwise one for each sentence.

    Raises
    ------
    EvidenceError
        If a sentence is not text, or ``keywords`` is not a keyword list.

    Examples
    --------
    >>> is_hedged(["Zinc may shorten colds.", "Treated smokers were more likely to quit."])
    [True, False]
    """
    if keywords is not None and not isinstance(keywords, KeywordList):
        raise EvidenceError(
            "keywords must be a KeywordList: use load_keywords(path) or KeywordList().review(accept=phrases)."
        )
    judge = (keywords or load_detector()).is_hedged
    if isinstance(sentences, str):
        return judge(sentences)
    texts = list(sentences) if isinstance(sentences, Iterable) else [sentences]
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise EvidenceError(f"Sentence {index + 1} is {type(text).__name__}, not text. Pass strings.")
    return list(map(judge, texts))
