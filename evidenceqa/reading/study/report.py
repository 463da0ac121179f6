"""A record's title and abstract, prepared once for all the patterns that read them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from evidenceqa.patterns import Patterns
from evidenceqa.reading.study.model import Phrase
from evidenceqa.records import Record
from evidenceqa.text.folding import blank_brackets, fold
from evidenceqa.text.sentences import Part, split_sentences

_PATTERNS = Patterns("common")
# No abstract is this long, and what a study is would have been said well before.
_MOST_CHARACTERS = 12_000
_LONGEST_PASSAGE = 1_200


class Passage(NamedTuple):
    """A sentence, or the title: as written, folded, and with brackets blanked too, all of one length."""

    written: str
    text: str
    bare: str
    start: int
    part: Part = ""
    in_title: bool = False

    def phrase(self, start: int, end: int) -> Phrase:
        return Phrase(self.written[start:end], self.start + start, self.start + end, self.in_title)


@dataclass(frozen=True)
class Report:
    record: Record

    @cached_property
    def text(self) -> str:
        """The abstract, folded."""
        return fold(self.record.abstract[:_MOST_CHARACTERS])

    @cached_property
    def title(self) -> Passage:
        written = self.record.title[:_LONGEST_PASSAGE]
        return Passage(written, fold(written), blank_brackets(fold(written)), 0, in_title=True)

    @cached_property
    def sentences(self) -> tuple[Passage, ...]:
        abstract = self.record.abstract[:_MOST_CHARACTERS]
        passages = []
        for span in split_sentences(abstract):
            end = min(span.end, span.start + _LONGEST_PASSAGE)
            text = self.text[span.start : end]
            passages.append(
                Passage(abstract[span.start : end], text, blank_brackets(text), span.start, span.part)
            )
        return tuple(passages)

    @cached_property
    def body(self) -> tuple[Passage, ...]:
        """The sentences that are not labelled as conclusions or as notes on funding and the like."""
        return tuple(sentence for sentence in self.sentences if sentence.part not in ("conclusions", "other"))

    @cached_property
    def opening(self) -> tuple[Passage, ...]:
        """The sentences before the first that reads as a result: the aim and the methods lie in them."""
        for index, sentence in enumerate(self.sentences):
            unheaded = sentence.part == "" and index > 1
            if sentence.part in ("results", "conclusions") or (
                unheaded and _PATTERNS.reports_result.search(sentence.text)
            ):
                return self.sentences[:index]
        return self.sentences
