"""What an answer holds, and the edits that select its quotes again."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from evidenceqa.answer.admitting import admit, bring_back, with_table
from evidenceqa.answer.card import SECTIONS, Card, Line, Quote, Section, record_key
from evidenceqa.answer.choosing_quotes import Group, arrange, compose
from evidenceqa.answer.correcting import corrected, relabelled, with_line, with_quote
from evidenceqa.answer.overview import (
    ABOUT,
    UNREAD,
    Absent,
    News,
    Overview,
    Search,
    count_records,
    describe_evidence,
    hidden_results,
    larger_left_out,
    notices,
)
from evidenceqa.answer.plain_values import from_plain, to_plain
from evidenceqa.answer.settings import Grouping, Settings, Wording, design_names, length
from evidenceqa.answer.table import Outcome, first_screen, make_table
from evidenceqa.errors import EvidenceError
from evidenceqa.progress import Progress
from evidenceqa.question import Question
from evidenceqa.reading.analysis import read_studies
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import Finding, Study, Verdict
from evidenceqa.records import Record
from evidenceqa.screening.choosing import guess_size
from evidenceqa.screening.queueing import CHOSEN_BY_HAND

FORMAT = 2
DROPPED = "dropped by the user"


class Exclusion(NamedTuple):
    """A record that was left out, and why."""

    record: Record
    reason: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Evidence:
    """What an answer holds, and its edits. ``Answer`` adds the display, and documents the public fields.

    ``screened_out`` pairs each record that screening left out with the reason, and ``sizes`` holds the key
    and size of those that were read. ``dropped`` holds the keys of the studies that the user dropped.
    """

    question: Question
    search: Search
    method: str = "default"
    settings: Settings = Settings()  # noqa: RUF009
    studies: tuple[Card, ...] = ()
    screened_out: tuple[tuple[Record, str], ...] = ()
    dropped: tuple[str, ...] = ()
    unread: tuple[Record, ...] = ()
    sizes: tuple[tuple[str, int], ...] = ()
    news: News | None = None
    signature: str = ""

    about = ABOUT

    @cached_property
    def included(self) -> tuple[Card, ...]:
        """The studies that the user's filters and edits keep, whether or not the length has room for them."""
        return tuple(card for card in self.studies if not self._set_aside(card))

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        """The cards that are shown, under their headings, in the order of the page."""
        return arrange(self.question, compose(self.question, self.included, self.settings))

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """The rows of the outcome table, in order. It is the same at any length and wording."""
        return make_table(self.question, self.included)

    @property
    def cards(self) -> list[Card]:
        """The studies that are shown, each with only its chosen quotes."""
        return [card for group in self.groups for card in group.cards]

    @property
    def sentences(self) -> list[Quote]:
        """The quotes that are shown, card by card."""
        return [quote for card in self.cards for quote in card.quotes]

    @property
    def findings(self) -> list[Finding]:
        """The included studies' findings for the asked treatment, from its side, whatever the length."""
        return [finding for card in self.included for finding in card.findings]

    @property
    def word_count(self) -> int:
        """The number of words in the quotes that are shown."""
        return sum(len(quote.text.split()) for quote in self.sentences)

    @property
    def excluded(self) -> list[Exclusion]:
        """Each record that was read and left out, as a pair of ``record`` and ``reason``."""
        aside = [(card.record, reason) for card in self.studies if (reason := self._set_aside(card))]
        return [Exclusion(*pair) for pair in (*aside, *self.screened_out)]

    @cached_property
    def overview(self) -> Overview:
        """The evidence at a glance."""
        excluded, shown = self.excluded, self.cards
        filtered = [card for card in self.studies if self._set_aside(card) not in ("", DROPPED)]
        said = notices(self.question, self.search, self.included, shown, len(self.studies), bool(self.unread))
        reports = sum(len(card.reports) for card in self.studies)
        first = first_screen(self.outcomes)
        seen = [*shown, *(e.card for row in self.outcomes for e in row.entries if e.line.key in first)]
        return Overview(
            evidence=describe_evidence(self.included),
            reading=f"{self.search.read:,} of {self.search.found:,} read",
            counts=count_records(self.search, len(excluded), reports, self.included, len(shown)),
            left_out=tuple(Counter(reason for _, reason in excluded).most_common()),
            notices=(*hidden_results(make_table(self.question, filtered), self.outcomes, shown), *said),
            larger=larger_left_out(self.question, seen, self._absent(seen)),
        )

    def with_length(self, words: int | None = None, *, ratio: float | None = None) -> Self:
        """Change the ceiling on the quotes' length.

        Parameters
        ----------
        words : int, optional
            It is 300 unless ``ratio`` is given.
        ratio : float, optional
            In place of ``words``, a share of the studies' sentences.

        Returns
        -------
        Answer

        Raises
        ------
        EvidenceError
            If the length is out of range, or is given both ways.
        """
        return self._set(**length(words, ratio))

    def with_wording(self, wording: Wording) -> Self:
        """Quote all sentences, or only the hedged or the factual ones.

        Parameters
        ----------
        wording : {"all", "hedged", "factual"}

        Returns
        -------
        Answer

        Raises
        ------
        EvidenceError
            If the wording is unknown.
        """
        return self._set(wording=wording)

    def with_designs(self, designs: Iterable[str] | str = ()) -> Self:
        """Keep only studies of some designs.

        Parameters
        ----------
        designs : str or iterable of str, optional
            Named as in ``Study.design``. With none, every design is kept.

        Returns
        -------
        Answer

        Raises
        ------
        EvidenceError
            If a design is unknown.
        """
        return self._set(designs=design_names(designs))

    def with_years(self, first: int | None = None, last: int | None = None) -> Self:
        """Keep only studies from some years. A study with no year is kept.

        Parameters
        ----------
        first, last : int, optional
            Both are included. None leaves that end open.

        Returns
        -------
        Answer

        Raises
        ------
        EvidenceError
            If a year is no whole number, or the first is after the last.
        """
        return self._set(years=(first, last))

    def with_grouping(self, group_by: Grouping) -> Self:
        """Group the quotes, on the page and in the exports.

        Parameters
        ----------
        group_by : {"study", "finding"}

        Returns
        -------
        Answer

        Raises
        ------
        EvidenceError
            If the grouping is unknown.
        """
        return self._set(group_by=group_by)

    def drop(self, study: Card | Record | Line | Finding | str | int) -> Self:
        """Leave out a study, or one line of the table.

        Parameters
        ----------
        study : Card, Record, Line, Finding, str or int
            A study as its card, record, key or PMID; or a line as itself, its finding or its key.

        Returns
        -------
        Answer

        Raises
        ------
        EvidenceError
            If the answer has no such study or line.
        """
        if found := self._line(study):
            return self._with_card(with_line(found[0], found[1].key, dropped=True))
        key = self._card(study).key
        return self if key in self.dropped else replace(self, dropped=(*self.dropped, key))

    def correct(self, line: Line | Finding | str, verdict: Verdict) -> Self:
        """Set the verdict on a line of the table, marked as the user's. Its quote follows.

        Parameters
        ----------
        line : Line, Finding or str
            The line, its finding or its key.
        verdict : {"better", "worse", "no clear difference", "unclear"}

        Returns
        -------
        Answer

        Raises
        ------
        EvidenceError
            If the answer has no such line, or the verdict is another.
        """
        if found := self._line(line):
            return self._with_card(corrected(*found, verdict))
        raise EvidenceError("That is no line of this answer's table. Give one from answer.outcomes.")

    def read_more(self, limit: int = 50, *, progress: Progress | None = None) -> Self:
        """Read and judge the next of the ``unread`` records. Edits and filters stay.

        Parameters
        ----------
        limit : int, default 50
            The most records to read.
        progress : callable, optional
            As for ``ask``.

        Returns
        -------
        Answer

        Raises
        ------
        EvidenceError
            If ``limit`` is not a whole number above 0.
        """
        return self.with_studies(self.read_next(limit, progress=progress))

    def read_next(self, limit: int = 50, *, progress: Progress | None = None) -> list[Study]:
        """The studies of the next ``unread`` records, for ``with_studies``."""
        check_limit(limit)
        records = sorted(self.unread, key=lambda record: not self.settings.in_years(record))[:limit]
        told = (lambda done: progress("Reading", done, len(records))) if progress else (lambda done: None)
        return read_studies(records, method=self.method, progress=told)

    def with_studies(self, studies: Sequence[Study]) -> Self:
        """With these readings of unread records: each becomes a card, joins one, or is left out."""
        chosen = self.search.found <= CHOSEN_BY_HAND and not self.search.source.startswith("PubMed")
        unread = set(self.unread)
        studies = [study for study in studies if study.record in unread]
        cards, left_out = admit(self.question, self.studies, studies, self.method, chosen=chosen)
        answer = self._having_read([study.record for study in studies])
        sizes = ((record_key(s.record), s.size) for s in studies if s.size and s.record in dict(left_out))
        screened_out = (*left_out, *self.screened_out)
        return replace(answer, studies=tuple(cards), screened_out=screened_out, sizes=(*self.sizes, *sizes))

    def restore(self, study: Card | Record | Line | Finding | str | int) -> Self:
        """Bring back a study that was dropped, filtered, screened out, not read or not shown; or a line.

        Parameters
        ----------
        study : Card, Record, Line, Finding, str or int
            As for ``drop``.

        Returns
        -------
        Answer

        Raises
        ------
        EvidenceError
            If the answer has no such record or line.
        """
        if found := self._line(study):
            return self._with_card(with_line(found[0], found[1].key, dropped=False))
        for record, reason in (*self.screened_out, *((record, UNREAD) for record in self.unread)):
            if _names(study, record):
                (read,) = read_studies([record], method=self.method)
                cards = bring_back(self.question, self.studies, read, reason, self.method)
                rest = tuple(pair for pair in self.screened_out if pair[0] is not record)
                return replace(self._having_read([record]), studies=tuple(cards), screened_out=rest)
        card = self._card(study)
        answer = replace(self, dropped=tuple(key for key in self.dropped if key != card.key))
        undone = card.key in self.dropped and not answer._set_aside(card)
        shown = any(card.key == other.key for other in self.cards)
        return answer if undone or shown else answer._with_card(replace(card, restored=True))

    def pin(self, quote: Sentence | str, pinned: bool = True) -> Self:
        """Show a sentence whatever the length and the wording.

        Parameters
        ----------
        quote : Sentence or str
            A sentence of any of the ``studies``, or its key.
        pinned : bool, default True
            False takes the pin away.

        Returns
        -------
        Answer

        Raises
        ------
        EvidenceError
            If the sentence is in none of the studies.
        """
        return self._with_card(with_quote(*self._quote(quote), pinned=pinned))

    def relabel(self, quote: Sentence | str, section: Section) -> Self:
        """Put a quote under another section, marked as the user's. Its lines follow.

        Parameters
        ----------
        quote : Sentence or str
            As for ``pin``.
        section : str
            Any value of ``Quote.section``.

        Returns
        -------
        Answer

        Raises
        ------
        EvidenceError
            If the section is unknown, or the sentence is in none of the studies.
        """
        if section not in SECTIONS:
            raise EvidenceError(f"A label must be one of {', '.join(SECTIONS)}; {section!r} is not.")
        return self._with_card(relabelled(*self._quote(quote), section))

    def to_dict(self) -> dict[str, Any]:
        """Give the whole answer, with its readings and the user's edits.

        Returns
        -------
        dict
            Ready for JSON.
        """
        return {"format": FORMAT, **to_plain(replace(self, search=replace(self.search, paths=())))}

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        """Make an answer again from ``to_dict``'s values. Nothing is searched again.

        Format 1 had no outcome table, so its abstracts are read for one. Its quotes stay as they were saved.

        Parameters
        ----------
        values : dict

        Returns
        -------
        Answer

        Raises
        ------
        EvidenceError
            If the values are no saved answer, are damaged, or are of a newer format.
        """
        version = values.get("format") if isinstance(values, dict) else None
        if not isinstance(version, int):
            raise EvidenceError("This is not a saved answer: it has no format version.")
        if version > FORMAT:
            raise EvidenceError(f"This answer was saved in a newer format ({version}). Upgrade evidenceqa.")
        try:
            answer = from_plain(cls, values, {})
        except (TypeError, ValueError) as error:
            raise EvidenceError(f"This saved answer is damaged ({error}). Ask the question again.") from error
        if version == 1:
            # It did not say whether its query was the user's, and the same query is right either way.
            search = replace(answer.search, own_query=answer.search.query * answer.search.online)
            return replace(
                answer, search=search, studies=with_table(answer.question, answer.studies, answer.method)
            )
        return answer

    def __repr__(self) -> str:
        return f"Answer({self.question.text!r}, studies={len(self.cards)}, quotes={len(self.sentences)})"

    def _set(self, **settings: Any) -> Self:
        return replace(self, settings=replace(self.settings, **settings))

    def _set_aside(self, card: Card) -> str:
        if card.key in self.dropped:
            return DROPPED
        if card.restored:
            return ""
        if self.settings.designs and card.design not in self.settings.designs:
            return "not of the chosen designs"
        return (
            ""
            if any(map(self.settings.in_years, (card.record, *card.reports)))
            else "outside the chosen years"
        )

    def _absent(self, seen: Sequence[Card]) -> Iterator[Absent]:
        """The studies that are not shown, though the user has not set them aside."""
        shown, sizes = {card.key for card in seen}, dict(self.sizes)
        for card in (card for card in self.included if card.key not in shown):
            yield Absent(card.record, card.size or 0, card.indirect or "no room in this length and wording")
        for record, reason in self.screened_out:
            if self.settings.in_years(record):
                yield Absent(record, sizes.get(record_key(record), 0), reason)
        for record in filter(self.settings.in_years, self.unread):
            yield Absent(record, guess_size(record) or 0, UNREAD)

    def _having_read(self, records: Sequence[Record]) -> Self:
        read = set(records)
        unread = tuple(record for record in self.unread if record not in read)
        count = len(self.unread) - len(unread)
        search = replace(self.search, read=self.search.read + count, unread=self.search.unread - count)
        return replace(self, unread=unread, search=search)

    def _card(self, study: object) -> Card:
        for card in self.studies:
            if any(_names(study, record) for record in (card.record, *card.reports)):
                return card
        raise EvidenceError(f"This answer has no study {study!r}. Give a card, its record or its PMID.")

    def _with_card(self, card: Card) -> Self:
        return replace(self, studies=tuple(card if old.key == card.key else old for old in self.studies))

    def _line(self, named: object) -> tuple[Card, Line] | None:
        """The line that is given as itself, its finding or its key, even as it was before a correction."""

        def place(finding: Finding) -> tuple[object, ...]:
            return finding.start, finding.arm, finding.comparator, finding.record

        def is_named(line: Line) -> bool:
            if isinstance(named, Finding):
                return place(named) == place(line.finding)
            return line.key == (named.key if isinstance(named, Line) else named)

        return next(((card, line) for card in self.studies for line in card.lines if is_named(line)), None)

    def _quote(self, quote: Sentence | str) -> tuple[Card, str]:
        key = f"{record_key(quote.record)}:{quote.start}" if isinstance(quote, Sentence) else str(quote)
        for card in self.studies:
            if any(key.startswith(record_key(record)) for record in (card.record, *card.reports)) and any(
                old.key == key for old in card.quotes
            ):
                return card, key
        raise EvidenceError("That sentence is in none of this answer's studies. Restore its study first.")


def check_limit(limit: object) -> None:
    if type(limit) is not int or limit < 1:
        raise EvidenceError(f"The limit must be a whole number of studies above 0, not {limit!r}.")


def _names(study: object, record: Record) -> bool:
    if isinstance(study, Card | Record):
        return record == (study.record if isinstance(study, Card) else study)
    return bool(study) and str(study) in (record.pmid, record_key(record))
