"""Who took part, in the record's own words."""

from collections.abc import Iterator

from evidenceqa.patterns import Patterns
from evidenceqa.reading.study.model import Count, Phrase
from evidenceqa.reading.study.report import Passage, Report

_PATTERNS = Patterns("population")
_LONGEST = 160
_MOST_MODIFIERS = 6


def read_population(report: Report, size: Count | None) -> Phrase | None:
    """The people beside the study's count; failing that, those of the title, or of the aim and methods."""
    counted = []
    if size and not size.phrase.in_title:
        sentence = [sentence for sentence in report.sentences if sentence.start <= size.phrase.start][-1]
        counted = [found for found in _people(sentence) if _overlap(found[0], size.phrase)]
    for phrase, described in counted:
        if described:
            return phrase
    for phrase, described in _people(report.title):
        if described:
            return phrase
    for sentence in report.opening:
        if sentence.part == "methods" or _PATTERNS.this_study.search(sentence.text):
            for phrase, described in _people(sentence):
                if described:
                    return phrase
    return next((phrase for phrase, _ in counted if " " in phrase.text), None)


def _overlap(one: Phrase, other: Phrase) -> bool:
    return one.start < other.end and other.start < one.end


def _people(passage: Passage) -> Iterator[tuple[Phrase, bool]]:
    """Each phrase that names people, and whether it says what they have or undergo."""
    bare = passage.bare
    for noun in _PATTERNS.people.finditer(bare):
        if _PATTERNS.not_people.match(bare, noun.end()) or bare[: noun.start()].endswith(("-", "/")):
            continue
        start = noun.start()
        for word in bare[:start].split(" ")[-2 : -2 - _MOST_MODIFIERS : -1]:
            if not _PATTERNS.modifier.fullmatch(word):
                break
            start -= len(word) + 1
        if _PATTERNS.subgroup.search(bare, max(0, start - 30), start):
            continue
        end = noun.end()
        if opening := _PATTERNS.qualifier.match(bare, end):
            stop = _PATTERNS.phrase_end.search(bare, opening.end())
            end = len(bare[: stop.start() if stop else None].rstrip(" .,"))
            if end - start > _LONGEST or end <= opening.end() or _PATTERNS.dangling.search(bare, start, end):
                continue
        described = end > noun.end() or bool(_PATTERNS.telling.search(bare, start, noun.end()))
        yield passage.phrase(start, end), described
