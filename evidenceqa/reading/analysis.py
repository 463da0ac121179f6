"""Reading records: their sentences, each with its outcome, hedges and effects."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import overload

from evidenceqa.errors import EvidenceError
from evidenceqa.reading.hedges import find_cues, find_keyword_cues
from evidenceqa.reading.outcomes.gist import gist
from evidenceqa.reading.outcomes.reader import load_reader
from evidenceqa.reading.outcomes.valence import checked
from evidenceqa.reading.outcomes.verdict import Verdict
from evidenceqa.reading.sentence import Sentence
from evidenceqa.records import Record
from evidenceqa.text.effects import Effect, read_effects
from evidenceqa.text.language import is_english
from evidenceqa.text.sentences import split_sentences

METHODS = ("default", "paper")
_ABSTRACTS_REMEMBERED = 4096


class Reading:
    """One abstract's sentences by one method. Each is read when it is first asked for, and then kept."""

    def __init__(self, abstract: str) -> None:
        self.abstract = abstract
        self.spans = split_sentences(abstract)
        self.sentences: dict[int, Sentence] = {}

    @cached_property
    def texts(self) -> list[str]:
        return [self.abstract[span.start : span.end] for span in self.spans]

    @cached_property
    def effects(self) -> list[tuple[Effect, ...]]:
        return [read_effects(self.abstract, span.start, span.end) for span in self.spans]

    @cached_property
    def gists(self) -> list[str]:
        return [gist(self.texts[i], self.effects[i], span.start) for i, span in enumerate(self.spans)]

    @cached_property
    def contexts(self) -> list[float | None]:
        return load_reader().contexts(self.gists, [span.part for span in self.spans])

    @cached_property
    def english(self) -> bool:
        return is_english(self.abstract)


@lru_cache(maxsize=_ABSTRACTS_REMEMBERED)
def reading_of(abstract: str, method: str) -> Reading:
    return Reading(abstract)


def check_method(method: str) -> None:
    if method not in METHODS:
        raise EvidenceError(f"There is no method {method!r}. Choose {' or '.join(map(repr, METHODS))}.")


@overload
def analyze(source: Record | str, *, method: str = ...) -> list[Sentence]: ...  # type: ignore[overload-overlap]
@overload
def analyze(source: Iterable[Record | str], *, method: str = ...) -> list[list[Sentence]]: ...
def analyze(
    source: Record | str | Iterable[Record | str], *, method: str = "default"
) -> list[Sentence] | list[list[Sentence]]:
    """The sentences of a record or a text; of several, a list for each.

    ``method="paper"`` reads outcomes as Niu, Zhu and Hirst do, and hedges as Szarvas does. A sentence that
    is not in English is not labelled: its polarity is "none", and it is not confident.

    >>> [sentence.polarity for sentence in analyze("Aspirin reduced mortality. We enrolled 80 adults.")]
    ['positive', 'none']
    """
    if isinstance(source, Record | str | bytes) or not isinstance(source, Iterable):
        return analyze([source], method=method)[0]
    records = [_as_record(item) for item in source]
    counts = [len(split_sentences(record.abstract)) for record in records]
    places = [
        (record, index) for record, count in zip(records, counts, strict=True) for index in range(count)
    ]
    sentences = iter(read_sentences(places, method=method))
    return [[next(sentences) for _ in range(count)] for count in counts]


def read_sentences(places: Sequence[tuple[Record, int]], *, method: str = "default") -> list[Sentence]:
    """Just the sentences at these places, each a record and an index among its sentences."""
    check_method(method)
    readings = {record.abstract: reading_of(record.abstract, method) for record, _ in places}
    unread = {
        (readings[record.abstract], index): record
        for record, index in places
        if index not in readings[record.abstract].sentences
    }
    english = [
        (reading, index) for reading, index in unread if reading.english and is_english(reading.texts[index])
    ]
    verdicts = defaultdict(Verdict, zip(english, _judge(english, method), strict=True))
    cues_of = find_keyword_cues if method == "paper" else find_cues
    for (reading, index), record in unread.items():
        span = reading.spans[index]
        reading.sentences[index] = Sentence(
            record=record,
            **span._asdict(),
            **verdicts[reading, index]._asdict(),
            cues=cues_of(reading.abstract, span.start, span.end),
            effects=reading.effects[index],
        )
    found = ((record, readings[record.abstract].sentences[index]) for record, index in places)
    return [
        sentence if sentence.record is record else replace(sentence, record=record)
        for record, sentence in found
    ]


def _judge(places: list[tuple[Reading, int]], method: str) -> list[Verdict]:
    if not places:
        return []
    if method == "paper":
        from evidenceqa.reading.outcomes.by_paper import judge_by_paper

        return judge_by_paper([reading.texts[index] for reading, index in places])
    gists = [reading.gists[index] for reading, index in places]
    verdicts = load_reader().judge(gists, [reading.contexts[index] for reading, index in places])
    return list(map(checked, verdicts, gists))


def _as_record(item: object) -> Record:
    if isinstance(item, Record):
        return item
    if isinstance(item, str):
        return Record(abstract=item)
    raise EvidenceError(f"Cannot analyze {type(item).__name__}. Pass a Record or a text, or a list of them.")
