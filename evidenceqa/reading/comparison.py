"""The parts that the arms play in a claim: its subject, or the reference that the subject is set against."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from evidenceqa.patterns import Patterns
from evidenceqa.reading.study.mentions import Mention, find_mentions
from evidenceqa.reading.study.model import Arm
from evidenceqa.text.folding import blank_brackets, fold

__all__ = ["Comparison", "Mention", "find_mentions", "read_comparison", "read_comparisons"]

Kind = Literal["between", "within", ""]

_PATTERNS = Patterns("comparison")
# How far "than" and its like reach, in characters and in words outside brackets.
_REACH = 240
_REACH_IN_WORDS = 11


@dataclass(frozen=True, slots=True)
class Comparison:
    """The claim in ``text[start:end]``: the arms that it is made of, and those that they are set against.

    Only arms that the claim names are given. ``kind`` is "between" for a comparison of arms, "within" for a
    change over time with no such comparison, and "" where the wording shows neither.
    """

    subjects: tuple[Arm, ...] = ()
    references: tuple[Arm, ...] = ()
    kind: Kind = ""
    start: int = 0
    end: int = 0

    @property
    def viewpoint(self) -> tuple[Arm, ...]:
        """The arms that a sentence's polarity is for: the subjects, unless those are only controls."""
        active = tuple(arm for arm in self.subjects if not arm.control)
        return active or (tuple(arm for arm in self.references if not arm.control) if self.subjects else ())

    @property
    def same_arm(self) -> bool:
        """Whether one treatment stands on both sides, as when two of its doses are compared."""
        return bool(self.references) and set(self.references) <= set(self.subjects)

    @property
    def against(self) -> tuple[Arm, ...]:
        """The arms on the other side from ``viewpoint``."""
        return tuple(arm for arm in (*self.references, *self.subjects) if arm not in self.viewpoint)


def read_comparison(text: str, arms: Sequence[Arm]) -> Comparison:
    """The main claim of a sentence: its first main clause that names an arm.

    >>> found = read_comparison("Compared with B, A cut pain.", [Arm("A"), Arm("B")])
    >>> found.subjects[0].name, found.references[0].name, found.kind
    ('A', 'B', 'between')
    """
    folded = fold(text)
    claims = read_comparisons(text, arms)
    main = [claim for claim in claims if not _PATTERNS.concession.match(folded, claim.start)]
    named = [claim for claim in (*main, *claims) if claim.subjects or claim.references]
    claim = (named or main or claims)[0]
    following = next((other for other in claims if other.start >= claim.end and other is not claim), None)
    if following and claim.subjects and not claim.references:
        if following.references and not following.subjects and folded.startswith("and", following.start):
            # "With A, pain was lower, and sleep was longer than with B."
            return replace(claim, references=following.references, kind="between", end=following.end)
        # "Pain fell with A, whereas it rose with B."
        others = tuple(arm for arm in following.subjects if arm not in claim.subjects)
        contrasted = not following.references and _PATTERNS.contrast.match(folded, following.start)
        if contrasted and others and others == following.subjects:
            return replace(claim, references=others, kind=claim.kind or "between", end=following.end)
    if claim.kind != "between" and not claim.subjects and any(other.kind == "between" for other in claims):
        return replace(claim, kind="between")
    return claim


def read_comparisons(text: str, arms: Sequence[Arm]) -> list[Comparison]:
    """The claim of each clause of a sentence, in order."""
    folded = fold(text)
    mentions = iter(find_mentions(text, arms))
    mention = next(mentions, None)
    claims = []
    for start, end in _clauses(blank_brackets(folded)):
        inside = []
        while mention and mention.start < end:
            inside.append(Mention(max(0, mention.start - start), mention.end - start, mention.arm))
            mention = next(mentions, None)
        claims.append(replace(_read_claim(folded[start:end], inside), start=start, end=end))
    return claims


def _clauses(bare: str) -> Iterator[tuple[int, int]]:
    cuts = [0, *(found.end() for found in _PATTERNS.clause_break.finditer(bare)), len(bare)]
    for joint in _PATTERNS.joined_clause.finditer(bare):
        # ", and" joins two claims only if the first has its own verb; otherwise it closes a list.
        if _PATTERNS.finite_verb.search(bare, max(0, joint.start() - _REACH), joint.start()):
            cuts.append(joint.end())
    for start, end in pairwise(sorted(cuts)):
        # "Although A was safe, B worked better" has no word at the place where its main clause begins.
        if _PATTERNS.concession.match(bare, start) and (comma := bare.find(", ", start, end)) > 0:
            yield start, comma + 1
            start = comma + 1
        yield start, end


def _read_claim(text: str, mentions: list[Mention]) -> Comparison:
    bare = blank_brackets(text)
    outside = [mention for mention in mentions if bare[mention.start] != " "]
    subjects, references = _sides(text, outside)
    bracketed = [mention for mention in mentions if bare[mention.start] == " "]
    if bracketed and not (subjects and references) and _PATTERNS.figure.search(text):
        # Brackets often hold the arms of a claim: "Pain was lower (A, 2.1; B, 3.4)."
        more_subjects, more_references = _sides(text, bracketed)
        if not subjects:
            subjects = [arm for arm in more_subjects + more_references if arm not in references][:1]
        references = references or [arm for arm in more_subjects + more_references if arm not in subjects]
    references = [arm for arm in references if arm not in subjects] or references
    subjects = [arm for arm in subjects if arm not in references] or subjects
    return Comparison(
        tuple(dict.fromkeys(subjects)), tuple(dict.fromkeys(references)), _kind(text, bare, bool(references))
    )


def _sides(text: str, mentions: list[Mention]) -> tuple[list[Arm], list[Arm]]:
    subjects: list[Arm] = []
    references: list[Arm] = []
    runs = _runs(text, mentions)
    marked = False
    for after, run in zip([0, *(run[-1].end for run in runs)], runs, strict=False):
        lead = blank_brackets(text[max(after, run[0].start - _REACH) : run[0].start])
        arms = list(dict.fromkeys(mention.arm for mention in run))
        if _ends_with(_PATTERNS.favoured, lead):
            references = [arm for arm in (*subjects, *references) if arm not in arms]
            subjects = arms
        elif _ends_with(_PATTERNS.reference, lead):
            references += arms
            marked = True
        elif (
            subjects
            and not marked
            and _PATTERNS.contrasted.match(blank_brackets(text[run[-1].end :][:_REACH]))
        ):
            subjects, references = arms, []  # "Levels of C were higher with A than with B"
        elif subjects:
            # A second, unmarked arm is the other side if the claim compares at all, and else a second claim.
            if not marked and _compares(text, text[after : run[-1].end + 30]):
                references += [arm for arm in arms if arm not in subjects]
        elif len(arms) > 1 and _set_against_each_other(text, lead, run):
            subjects, references = arms[:1], references + arms[1:]
        else:
            subjects = arms
    if not subjects and len(set(references)) > 1 and "respectively" in text[mentions[-1].end :][:_REACH]:
        return references[:1], references[1:]  # "80% vs 60% with A and B, respectively"
    return subjects, references


def _runs(text: str, mentions: list[Mention]) -> list[list[Mention]]:
    """The mentions in lists: "A, B and C" is one run, and "Compared with A, B" is two."""
    runs: list[list[Mention]] = []
    for mention in mentions:
        gap = blank_brackets(text[runs[-1][-1].end : mention.start]) if runs else ""
        if runs and len(gap) < _REACH and _links_a_list(gap):
            runs[-1].append(mention)
        else:
            runs.append([mention])
    return [part for index, run in enumerate(runs) for part in _cut_at_comma(text, run, first=not index)]


def _links_a_list(gap: str) -> bool:
    """Whether only "and", doses and other names stand between two arms."""
    items = [_PATTERNS.filler.sub("", item).split() for item in _PATTERNS.conjunction.split(gap)]
    if len(items) == 1:
        return not items[0]
    return max(map(len, items)) <= 2 and not _PATTERNS.not_a_name.search(gap)


def _cut_at_comma(text: str, run: list[Mention], *, first: bool) -> list[list[Mention]]:
    """Part an opening phrase from the subject: "After A, B helped", "Compared with A, B and C did"."""
    gaps = [blank_brackets(text[left.end : right.start]) for left, right in pairwise(run)]
    commas = [index + 1 for index, gap in enumerate(gaps) if _PATTERNS.bare_comma.search(gap)]
    if not commas:
        return [run]
    tail = blank_brackets(text[run[-1].end :][:_REACH])
    if first and _PATTERNS.fronted.search(blank_brackets(text[: run[0].start])):
        whole = bool(_PATTERNS.closing_comma.match(tail))
    else:
        whole = commas[-1] < len(gaps) or bool(_PATTERNS.list_goes_on.match(tail))
    return [run] if whole else [run[: commas[-1]], run[commas[-1] :]]


def _ends_with(marker: re.Pattern[str], lead: str) -> bool:
    """Whether the words before an arm end in a marker that still governs it."""
    lead = _PATTERNS.amount.sub("", lead)
    found = [*marker.finditer(lead)]
    if not found or _PATTERNS.not_an_arm.match(lead, found[-1].end()):
        return False
    rest = _PATTERNS.relative_clause.sub("", lead[found[-1].end() :])
    return len(rest.split()) <= _REACH_IN_WORDS and not _PATTERNS.closes_reference.search(rest)


def _compares(text: str, gap: str) -> bool:
    return bool(_PATTERNS.figure.search(gap) or _PATTERNS.likeness.search(text[:_REACH]))


def _set_against_each_other(text: str, lead: str, run: list[Mention]) -> bool:
    """Whether listed arms are compared ("between A and B", "A (80%) and B (60%)") or share a claim."""
    if "between" in lead.split()[-6:]:
        return True
    if _PATTERNS.together.search(" ".join(lead.split()[-3:])):
        return False
    figures = _PATTERNS.dose.sub("", text[run[0].end : run[-1].start])
    tail = text[run[-1].end :][:_REACH]
    if _PATTERNS.reference.search(blank_brackets(tail)):
        return False
    return bool(
        _PATTERNS.figure.search(figures) or "respectively" in tail or _PATTERNS.alike.search(lead + tail)
    )


def _kind(text: str, bare: str, has_reference: bool) -> Kind:
    within = _PATTERNS.within_arm.search(text)
    worded = _PATTERNS.amount.sub("", bare if within else text)
    marked = any(
        not _PATTERNS.not_an_arm.match(worded, found.end()) and found[0] != "over"
        for found in _PATTERNS.reference.finditer(worded)
    )
    if marked or _PATTERNS.between_arms.search(text):
        return "between"
    return "within" if within else "between" if has_reference else ""
