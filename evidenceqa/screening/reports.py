"""Telling that several papers report one study."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evidenceqa.publication_status import read_status
from evidenceqa.reading.study import Study
from evidenceqa.records import Record
from evidenceqa.sources.files.merging import are_copies, doi_key
from evidenceqa.terms import find_terms, lookup
from evidenceqa.text.authors import Name, count_shared, read_names

# Numbers that two unrelated abstracts seldom share: not doses, years, weeks or the usual p-values.
_FIGURE = re.compile(r"(?<![\d.])(?!0\.0+[15]\b|(?:19|20)\d\d\b)(?:\d+\.\d+|\d{2,}[1-9])(?![\d.]*\d| ?mg)")
_ACRONYM = r"[A-Z\d][A-Za-z]?[A-Z]+(?:-[A-Z\d]+)*(?: (?:I{1,3}|IV|\d)\b)?"
_TRIAL_NAME = re.compile(
    rf"(?i:study|trial)(?:[\w -]{{0,40}} \(|, )({_ACRONYM})\)"
    rf"|\b({_ACRONYM})\)? (?i:study|trial|investigators|(?:[a-z]+ ){{0,3}}sub-?study)\b"
)
_NEAR_SIZE = 0.9
_SUBSTUDY = re.compile("sub-?study")
_THOUSANDS = re.compile(r"(?<=\d)[, ](?=\d{3}\b)")


class _Marks(NamedTuple):
    record: Record
    review: bool
    registry_ids: frozenset[str]
    doi: str
    authors: list[Name]
    families: frozenset[str]
    size: int
    studies: int
    figures: frozenset[str]
    title: str
    names: frozenset[str]
    acronym: str
    treatments: frozenset[str]


def group_reports(studies: Sequence[Study]) -> list[list[int]]:
    """The records' places, grouped by study. Each group, and the list, keeps the order given."""
    groups: list[list[int]] = []
    marks = list(map(_marks, studies))
    for place, own in enumerate(marks):
        same = (group for group in groups if any(_one_study(own, marks[other]) for other in group))
        if (group := next(same, None)) is None:
            groups.append([place])
        else:
            group.append(place)
    return groups


def _one_study(one: _Marks, other: _Marks) -> bool:
    """Whether two records are copies, or share a registry id, a name, or authors, size and figures."""
    first, second = one.record, other.record
    same_name = first.pmid == second.pmid != "" or one.doi == other.doi != ""
    if first.abstract == second.abstract or (same_name and are_copies(first, second)):
        return True
    if second.pmid in first.update_in or first.pmid in second.update_in:
        return True
    # A review cites its trials' ids and figures, and is none of them.
    if one.review != other.review:
        return False
    if one.registry_ids and other.registry_ids:
        return one.registry_ids == other.registry_ids or (
            not one.review
            and (one.registry_ids <= other.registry_ids or other.registry_ids <= one.registry_ids)
        )
    shared = len(one.figures & other.figures)
    overlap = shared / max(1, min(len(one.figures), len(other.figures)))
    same_size = one.size > 0 and one.size == other.size
    # A trial's later papers have other authors and figures, but keep its name or its very size.
    # A sponsor's or a country's initials look like a name too, so a name needs a second sign.
    second_sign = same_size or one.families & other.families or _SUBSTUDY.search(f"{one.title} {other.title}")
    marked = (one.names & other.names and second_sign) or (same_size and one.size > 500 and one.size % 10)
    # Two trials of one programme share its name, and differ in size.
    near_size = min(one.size, other.size) > _NEAR_SIZE * max(one.size, other.size)
    marked = marked or (one.acronym == other.acronym != "" and near_size)
    if marked and not one.review and one.treatments & other.treatments:
        return True
    colleagues = count_shared(one.authors, other.authors) if one.families & other.families else 0
    if not colleagues:
        return not (one.authors and other.authors) and same_size and shared >= 4 and overlap >= 0.6
    if one.review and (
        one.title == other.title != "" or (one.studies >= 10 and one.studies == other.studies)
    ):
        return True
    # Many trials aim at a round number, and many people share a name.
    same_team = 2 * colleagues >= min(len(one.authors), len(other.authors))
    telling_size = one.size > 500 and (one.size % 10 > 0 or same_team)
    return (same_size and (shared >= 2 or telling_size)) or (shared >= 5 and overlap >= 0.6)


def _marks(study: Study) -> _Marks:
    record, authors = study.record, read_names(study.record.authors)
    return _Marks(
        record=record,
        review=study.is_review,
        registry_ids=frozenset(read_status(record).registry_ids),
        doi=doi_key(record),
        authors=authors,
        families=frozenset(name.family for name in authors),
        size=study.size or 0,
        studies=study.studies or 0,
        figures=frozenset(_FIGURE.findall(_THOUSANDS.sub("", record.abstract))),
        title=record.title.lower().strip(" ."),
        names=frozenset(_trial_names(record)),
        acronym="".join(study.said("acronym")[:1]),
        treatments=frozenset(
            term.concept for arm in study.arms for term in find_terms(arm.name) if term.kind == "drug"
        )
        - {"placebo"},
    )


def _trial_names(record: Record) -> Iterator[str]:
    """The acronyms that a title or a group author gives as the trial's own, such as "MERIT-HF"."""
    for found in _TRIAL_NAME.finditer("; ".join((record.title, *record.authors))):
        if (
            not lookup(name := found[1] or found[2])
            and len(name.strip("IV")) > 2
            and name != "RCT"
            and not record.title.isupper()
        ):
            yield name.replace(" ", "-")
