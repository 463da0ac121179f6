"""The outcome and the two arms that were asked about, in the words of one record."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from evidenceqa.locations import word_list
from evidenceqa.patterns import Patterns
from evidenceqa.reading.study import Arm, Study
from evidenceqa.reading.study.mentions import find_mentions
from evidenceqa.reading.study.treatments import name_words
from evidenceqa.records import Record
from evidenceqa.terms import abbreviations, american, find_terms, synonyms
from evidenceqa.text.folding import fold
from evidenceqa.text.stems import stem

_PATTERNS = Patterns("finding")
WORD = re.compile(r"[^\W_]+")
_FEW_WORDS = 3
_LONGEST_NAME = 12


@dataclass(frozen=True, slots=True)
class Query:
    """``wanted`` gives each stem of the outcome, with the other stems that may stand for it in the record."""

    outcome: str
    wanted: dict[str, frozenset[str]]
    treatment: Arm
    comparator: Arm
    others: tuple[Arm, ...]
    worth: int  # 1 where more of the outcome is good, -1 where it is bad, 0 where that is not known

    @property
    def arms(self) -> tuple[Arm, ...]:
        return self.treatment, self.comparator, *self.others


def word_stem(word: str) -> str:
    return stem(american(word)).removesuffix("s") or word


def make_query(record: Record, study: Study, outcome: str, treatment: str, comparator: str) -> Query:
    text = fold(f"{record.title}. {record.abstract}")
    spelled = [_spell_out(words, study) for words in (treatment, comparator)]
    reserved = set(name_words(outcome))
    names = [
        _own_names(own, other, text, reserved) for own, other in zip(spelled, reversed(spelled), strict=True)
    ]
    controls = [_is_control(own, other) for own, other in ((treatment, comparator), (comparator, treatment))]
    asked = [Arm(name, tuple(aliases)) for name, aliases in zip((treatment, comparator), names, strict=True)]
    others = []
    for arm in study.arms:
        sides = {
            asked.index(found.arm)
            for name in arm.names
            for found in find_mentions(name, asked)
            if found.arm in asked
        }
        if arm.control and any(controls):
            sides = {controls.index(True)}
        if len(sides) == 1:
            names[sides.pop()] += arm.names
        elif not sides:
            others.append(arm)
    for side, description in enumerate((treatment, comparator)):
        # "Without tourniquet" is the arm that the record calls "non-tourniquet"; the other is "tourniquet".
        if controls[side] and (lacking := _PATTERNS.lacking.search(fold(description))):
            names[1 - side].append(lacking["what"])
    tested = int(controls[0])
    # With no placebo about, "the control group" is the comparator, whatever it was given.
    if not any(controls) and not any(arm.control for arm in others) and not _PATTERNS.placebo.search(text):
        controls[1] = True
    names[tested] += _PATTERNS.tested_group.findall(text)
    if len(name_words(treatment)) > len(name_words(comparator)) and _PATTERNS.added.search(fold(treatment)):
        names[0] += ["combination", "combined"]
        names[1] += ["alone", "monotherapy"]
    first, second = (
        Arm(name, tuple(dict.fromkeys(aliases)), control=control)
        for name, aliases, control in zip((treatment, comparator), names, controls, strict=True)
    )
    return Query(
        fold(outcome),
        _wanted(outcome, record.abstract, study),
        first,
        second,
        tuple(others),
        _worth(outcome, study),
    )


def is_studied(description: str, record: Record, *, any_name: bool) -> bool:
    """False where a treatment is asked for by a short name that the record never uses.

    Without ``any_name``, only a known medical term counts: comparators are often described loosely.
    """
    text = f"{record.title}. {record.abstract}"
    if _PATTERNS.control.search(fold(description)):
        return len(description.split()) > 1 or bool(_PATTERNS.any_control.search(fold(text)))
    if not any_name and not find_terms(description):
        return True
    wanted = {word_stem(word) for name in (description, *synonyms(description)) for word in name_words(name)}
    known = {word_stem(word) for word in set(WORD.findall(fold(text)))}
    return not wanted or len(description.split()) > _FEW_WORDS or not wanted.isdisjoint(known)


def _is_control(own: str, other: str) -> bool:
    mine, theirs = (_PATTERNS.control.search(fold(words)) for words in (own, other))
    return bool(mine) and (not theirs or len(own) < len(other))


def _spell_out(description: str, study: Study) -> str:
    """A description with the short forms of its long forms, and the long forms of its short ones."""
    folded, words = fold(description), WORD.findall(description)
    added = [short for short, long in study.glossary if fold(long) in folded]
    added += [long for short, long in study.glossary if short in words]
    added += [
        name
        for term in find_terms(description)
        if term.kind == "drug"
        for name in synonyms(term.concept)[:12]
        if " " not in name
    ]
    return "; ".join((description, *added))


def _own_names(own: str, other: str, text: str, reserved: set[str]) -> list[str]:
    """The words, doses and labels of one description that the other lacks and the record uses."""
    theirs = {word_stem(word) for word in name_words(other)}
    written = [word for word in WORD.findall(own) if name_words(word) and word_stem(fold(word)) not in theirs]
    names = [
        word
        for word in written
        if (word.isupper() or len(word) > 2)
        and not word.isdigit()
        and not _PATTERNS.common_word.fullmatch(fold(word))
        if fold(word) not in reserved or len(written) == 1
    ]
    names += [found for found in _PATTERNS.telling_phrase.findall(fold(own)) if found not in fold(other)]
    names += [f"group {word}" for word in written if len(word) == 1 and word.isupper()]
    return [name for name in dict.fromkeys(names) if fold(name).partition(" ")[0].removesuffix("s") in text]


def _worth(outcome: str, study: Study) -> int:
    spelled = " ".join([outcome, *(long for short, long in study.glossary if short in WORD.findall(outcome))])
    good, bad = (
        bool(words.search(fold(spelled))) for words in (_PATTERNS.good_outcome, _PATTERNS.bad_outcome)
    )
    return good - bad or -(not good and any(term.kind == "disease" for term in find_terms(spelled)))


def _wanted(outcome: str, abstract: str, study: Study) -> dict[str, frozenset[str]]:
    folded = fold(outcome)
    words = [word for word in WORD.findall(folded) if not _PATTERNS.filler.fullmatch(word)] or WORD.findall(
        folded
    )
    wanted = {word_stem(word): {word_stem(word)} for word in words}

    def link(phrase: str, other: str) -> None:
        stems = [
            word_stem(word) for word in WORD.findall(fold(other)) if not _PATTERNS.filler.fullmatch(word)
        ]
        for word in WORD.findall(fold(phrase)):
            wanted.get(word_stem(word), set()).update(stems)

    for short, long in (*study.glossary, *abbreviations(outcome).items()):
        parts = {word_stem(word) for word in WORD.findall(fold(long))}
        if len(parts & wanted.keys()) > len(parts) / 2:
            link(long, short)
        if short in WORD.findall(outcome):
            link(short, long)
    initials = [word for word in WORD.findall(folded) if word.isalpha()]
    for first, last in combinations(range(min(len(initials), _LONGEST_NAME) + 1), 2):
        short = "".join(word[0] for word in initials[first:last]).upper()
        if len(short) > 2 and short in abstract and short not in dict(study.glossary):
            link(" ".join(initials[first:last]), short)
    for term in find_terms(outcome):
        for name in synonyms(term.concept):
            if " " not in name:
                link(outcome[term.start : term.end], name)
    for group in _same_outcomes():
        for key in wanted.keys() & group:
            wanted[key] |= group
    return {key: frozenset(stems) for key, stems in wanted.items()}


@cache
def _same_outcomes() -> list[set[str]]:
    return [set(map(word_stem, line.split())) for line in word_list("same-outcomes")]
