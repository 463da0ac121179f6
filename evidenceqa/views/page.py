"""What stands on an answer's page, in order, whatever the format."""

from dataclasses import dataclass
from functools import cached_property

from evidenceqa.answer.model import DROPPED, Answer
from evidenceqa.errors import Interface, reword
from evidenceqa.records import Record
from evidenceqa.views import wording
from evidenceqa.views.news import describe_news
from evidenceqa.views.parts import Part, arrange
from evidenceqa.views.table import Table, lay_out

_ALWAYS_LISTED = ("retracted", DROPPED)


@dataclass(frozen=True)
class Page:
    """An answer laid out, with the ``whole`` outcome table or its first screen.

    ``exclusions`` says whether a document lists every record that was left out, or only counts them.
    Remedies are put in the terms of the ``interface``.
    """

    answer: Answer
    whole: bool = True
    exclusions: bool = False
    interface: Interface = "python"

    @cached_property
    def table(self) -> Table:
        return lay_out(self.answer.outcomes, whole=self.whole)

    @cached_property
    def parts(self) -> list[Part]:
        return arrange(self.answer)

    @cached_property
    def cited(self) -> list[Record]:
        """The records that are quoted, in the order of the page, and those of the table's first screen."""
        cards = (entry.card for part in self.parts for entry in part.entries)
        records = (record for card in cards for record in (card.record, *(q.record for q in card.quotes)))
        tabled = (cells.record for cells in self.table.lines if not cells.folded)
        return list(dict.fromkeys([*records, *tabled]))

    @cached_property
    def left_out(self) -> dict[str, list[Record]]:
        """The excluded records by reason, the commonest first."""
        groups: dict[str, list[Record]] = {reason: [] for reason, _ in self.answer.glance.left_out}
        for record, reason in self.answer.excluded:
            groups[reason].append(record)
        return groups

    @property
    def listed_out(self) -> dict[str, list[Record]]:
        """Those that a document names. It always names retracted papers, and what the user dropped."""
        return {
            why: records for why, records in self.left_out.items() if self.exclusions or why in _ALWAYS_LISTED
        }

    @property
    def left_out_count(self) -> str:
        """Such as "12 left out: retracted (2); a protocol (10)."."""
        reasons = self.answer.glance.left_out
        counts = "; ".join(
            f"{reason} ({number:,})" if len(reasons) > 1 else reason for reason, number in reasons
        )
        return f"{sum(number for _, number in reasons):,} left out: {counts}." if reasons else ""

    @property
    def news(self) -> list[str]:
        """A heading and its items, after an update."""
        return describe_news(self.answer)

    @property
    def sample_notice(self) -> str:
        records = [*(card.record for card in self.answer.studies), *(r for r, _ in self.answer.screened_out)]
        return wording.SAMPLE_NOTICE if any(record.paraphrase for record in records) else ""

    @property
    def searched(self) -> list[str]:
        """The source, how much of it was read, and the date."""
        search = self.answer.search
        return list(filter(None, [f"From {search.source}", self.answer.glance.reading, search.date]))

    @property
    def queries(self) -> list[tuple[str, str]]:
        """The query, where it is more than the question, and how PubMed translated it."""
        search = self.answer.search
        names = {search.translation: "As PubMed read it", search.query: "Query"}
        return [
            (name, text)
            for text, name in reversed(names.items())
            if text not in ("", self.answer.question.text)
        ]

    @property
    def larger(self) -> dict[Record, str]:
        """A sentence for each absent study that is larger than any shown."""
        return {
            record: f"A larger study than any shown is not here ({reason}): {wording.cite(record)}, "
            f"with about {size:,} participants. {record.title}".strip()
            for record, size, reason in self.answer.glance.larger
        }

    @property
    def notices(self) -> list[str]:
        """Those for the head of the page."""
        placed = {part.note for part in self.parts}
        said = *self.larger.values(), self.filters, *self.answer.glance.notices
        return [reword(text, self.interface) for text in said if text and text not in placed]

    @property
    def about(self) -> str:
        """What this is, with any credit that is due."""
        return f"{self.answer.about} {'. Disclaimer: '.join(self.credit or ())}".strip()

    @property
    def notes(self) -> list[str]:
        """All that is said of the answer as a whole, for a format that has no head or foot."""
        glance = self.answer.glance
        said = (
            self.sample_notice,
            *self.news,
            glance.evidence,
            *self.larger.values(),
            self.filters,
            *glance.notices,
            self.about,
        )
        return [reword(text, self.interface) for text in said if text]

    @property
    def credit(self) -> tuple[str, str] | None:
        """The words and the address that NLM asks to stand with PubMed's results."""
        if not self.answer.search.online:
            return None
        from evidenceqa.sources.pubmed import CREDIT, DISCLAIMER_URL

        return CREDIT, DISCLAIMER_URL

    @property
    def filters(self) -> str:
        """The filters that are on, in a sentence, since they change what the answer seems to say."""
        settings = self.answer.settings
        first, last = settings.years
        said = [
            {"hedged": "hedged quotes", "factual": "quotes stated without a hedge"}.get(settings.wording),
            settings.designs and f"these designs: {', '.join(settings.designs)}",
            (first or last) and f"studies{f' from {first}' * bool(first)}{f' up to {last}' * bool(last)}",
        ]
        return f"Limited to {'; '.join(part for part in said if part)}." if any(said) else ""
