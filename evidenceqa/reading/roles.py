"""What each sentence of an abstract is for: the roles from which a study card is built."""

from collections.abc import Sequence
from typing import Literal

from evidenceqa.patterns import Patterns
from evidenceqa.reading.comparison import read_comparison
from evidenceqa.reading.parts import infer_parts
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import Study, read_study
from evidenceqa.text.folding import fold
from evidenceqa.text.sentences import Part
from evidenceqa.text.stems import stem

Role = Literal["background", "design", "result", "main result", "conclusion", "side effects", "limits"]

_PATTERNS = Patterns("roles")
_ESSAYS = ("narrative review", "guideline", "other")


def read_roles(sentences: Sequence[Sentence]) -> tuple[frozenset[Role], ...]:
    """The roles of each sentence of one record. At most one is the main result."""
    if not sentences:
        return ()
    study = read_study(sentences[0].record)
    texts = [fold(sentence.text) for sentence in sentences]
    parts = _parts(sentences, texts, study)
    roles = [_roles(*each) for each in zip(sentences, texts, parts, strict=True)]
    results = [index for index, found in enumerate(roles) if "result" in found]
    if results and study.design not in _ESSAYS:
        roles[_main_result(results, sentences, texts, study)].add("main result")
    return tuple(map(frozenset, roles))


def _parts(sentences: Sequence[Sentence], texts: list[str], study: Study) -> list[Part]:
    """The parts that the headings give; where they give none, or stop short, those that the wording does."""
    headed = [sentence.part for sentence in sentences]
    if "results" in headed and "conclusions" in headed and all(headed):
        return headed
    parts = infer_parts([sentence.text for sentence in sentences])
    # A lone "UNLABELLED:" or "BACKGROUND:" stands over the whole abstract.
    trusted = len(set(headed) - {"", "other"}) > 1
    allocated = next((at for at, text in enumerate(texts) if _PATTERNS.allocated.search(text)), len(texts))
    for index, sentence in enumerate(sentences):
        if sentence.part in ("conclusions", "other") or (
            trusted and sentence.part and sentence.part != headed[-1]
        ):
            parts[index] = sentence.part
        elif _PATTERNS.concludes.match(texts[index]):
            parts[index] = "conclusions"
        elif study.design in _ESSAYS and parts[index] != "conclusions":
            # An essay has no results section: what it says of a treatment is its finding.
            parts[index] = "background" if sentence.polarity == "none" else "results"
        elif sentence.polarity != "none" and (
            len(sentences) <= 2 or index > allocated or _PATTERNS.statistic.search(texts[index])
        ):
            parts[index] = "conclusions" if parts[index] == "conclusions" else "results"
    return parts


def _roles(sentence: Sentence, text: str, part: Part) -> set[Role]:
    if part == "other":
        return set()
    roles: set[Role] = set()
    outcome = sentence.polarity != "none"
    of_this_study = part != "background" or _PATTERNS.this_study.search(text)
    if part != "conclusions" and not outcome and of_this_study and _PATTERNS.design.search(text):
        roles.add("design")
    if part == "background":
        return roles or {"background"}
    limitation = "limitation" in sentence.heading.lower()
    if limitation or (part != "methods" and _PATTERNS.limits.search(text)):
        roles.add("limits")
    if part == "conclusions":
        if not limitation and (outcome or not _PATTERNS.outlook.search(text)):
            roles.add("conclusion")
    elif outcome:
        roles.add("result")
    if outcome and sentence.adverse:
        roles.add("side effects")
    return roles


def _main_result(results: list[int], sentences: Sequence[Sentence], texts: list[str], study: Study) -> int:
    """The result for the primary outcome; where none is named, the first that compares the arms."""
    primary = _primary_outcome(texts[: results[0]])

    def claim(index: int) -> tuple[float, int]:
        text, sentence = texts[index], sentences[index]
        shared = len(primary & _stems(text)) / len(primary) if primary else 0.0
        kind = read_comparison(sentence.text, study.arms).kind
        score = (
            3.0 * bool(_PATTERNS.primary.search(text))
            + 2 * (shared >= 0.5)
            + {"between": 1, "within": -0.5}.get(kind, 0)
        )
        score -= 2.5 * bool(_PATTERNS.secondary.search(text)) + 1.5 * sentence.adverse
        return score - 0.2 * results.index(index), -index

    return max(results[:12], key=claim)


def _primary_outcome(earlier: list[str]) -> set[str]:
    named = (found for text in earlier if (found := _PATTERNS.primary_outcome.search(text)))
    return next((_stems(found["outcome"]) for found in named), set())


def _stems(text: str) -> set[str]:
    return {stem(word) for word in _PATTERNS.content_word.findall(text)}
