"""Reading records: each one's study, and its sentences with their outcomes, hedges and effects."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from typing import Protocol, overload

from evidenceqa.errors import EvidenceError
from evidenceqa.inference import one_blas_thread
from evidenceqa.reader import details
from evidenceqa.reader.calibration import Labels, load_calibration
from evidenceqa.reader.decoding import decode_with_judge, encode
from evidenceqa.reader.network import shipped_network
from evidenceqa.reader.reading import Reading, conclude
from evidenceqa.reader.tokens import Tokens, joined_text
from evidenceqa.reading.describing import describe
from evidenceqa.reading.hedges import find_cues, find_keyword_cues
from evidenceqa.reading.sentence import Sentence
from evidenceqa.reading.study import Study
from evidenceqa.records import Record
from evidenceqa.text.effects import read_effects
from evidenceqa.text.language import is_english
from evidenceqa.text.sentences import Span, split_sentences

METHODS = ("default", "paper")
# Cochrane's longest abstracts are about a third of this. In a longer text, only the sentences are labelled.
LONGEST = 40_000
_ABSTRACTS_REMEMBERED = 4096
_MOST_THREADS = 4  # each may need 60 MB


class Store(Protocol):
    """Somewhere that keeps readings, as a library does."""

    def recall(self, records: Sequence[Record]) -> dict[Record, Reading]: ...

    def keep(self, readings: Mapping[Record, Reading]) -> None: ...


def check_method(method: str, methods: Sequence[str] = METHODS) -> None:
    if method not in methods:
        raise EvidenceError(f"There is no method {method!r}. Choose {' or '.join(map(repr, methods))}.")


@overload
def read_study(source: Record | str) -> Study: ...  # type: ignore[overload-overlap]
@overload
def read_study(source: Iterable[Record | str]) -> list[Study]: ...
def read_study(source: Record | str | Iterable[Record | str]) -> Study | list[Study]:
    """Read a study's design, size, population, arms and findings from its abstract.

    Parameters
    ----------
    source : Record, str or iterable of these
        A record or an abstract's text, or several.

    Returns
    -------
    Study or list of Study
        A list where several were given. A text that is not in English has no arms or findings.

    Raises
    ------
    EvidenceError
        If an item is neither a record nor text.

    Examples
    --------
    >>> study = read_study("We randomised 80 adults with gout to naproxen or placebo. Naproxen eased pain.")
    >>> study.design, study.size, study.population, [arm.name for arm in study.arms]
    ('randomised trial', 80, 'adults with gout', ['naproxen', 'placebo'])
    >>> [(f.outcome, f.arm, f.verdict, f.comparator) for f in study.findings]
    [('pain', 'naproxen', 'better', 'placebo')]
    """
    if _is_one(source):
        return read_studies([_as_record(source)])[0]
    return read_studies([_as_record(item) for item in source])  # type: ignore[union-attr]


@overload
def analyze(source: Record | str, *, method: str = ...) -> list[Sentence]: ...  # type: ignore[overload-overlap]
@overload
def analyze(source: Iterable[Record | str], *, method: str = ...) -> list[list[Sentence]]: ...
def analyze(
    source: Record | str | Iterable[Record | str], *, method: str = "default"
) -> list[Sentence] | list[list[Sentence]]:
    """Split an abstract into sentences, each with its polarity, hedges and effect estimates.

    Parameters
    ----------
    source : Record, str or iterable of these
        A record or an abstract's text, or several.
    method : {"default", "paper"}, default "default"
        "paper" reads outcomes as Niu, Zhu and Hirst do, and hedges as Szarvas does.

    Returns
    -------
    list of Sentence
        Or such a list for each, where several were given. A sentence that is not in English has the polarity
        "none", and is not confident.

    Raises
    ------
    EvidenceError
        If an item is neither a record nor text, or the method is unknown.

    Examples
    --------
    >>> [sentence.polarity for sentence in analyze("Aspirin reduced mortality. We enrolled 80 adults.")]
    ['positive', 'none']
    """
    if _is_one(source):
        return analyze([_as_record(source)], method=method)[0]
    check_method(method)
    records = [_as_record(item) for item in source]  # type: ignore[union-attr]
    if method == "paper":
        return [_sentences(record, method, _labels_by_paper(record)) for record in records]
    return [list(study.sentences) for study in read_studies(records)]


def read_studies(
    records: Sequence[Record],
    *,
    method: str = "default",
    stores: Sequence[Store] = (),
    progress: Callable[[int], object] = lambda done: None,
) -> list[Study]:
    """Each record's study, from a store's reading if there is one, and else read now, one to a thread.

    The method decides only the sentences' own labels. ``progress`` may raise to cancel.
    """
    held = {record: reading for store in stores for record, reading in store.recall(records).items()}
    unread = [record for record in dict.fromkeys(records) if record not in held]
    fresh: dict[Record, Reading] = {}
    if unread:
        shipped_network()  # loaded here, or every thread would load it
    threads = ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1))
    # The shortest go last, so that no core waits long for another at the end.
    unread[-_MOST_THREADS * 3 :] = sorted(unread[-_MOST_THREADS * 3 :], key=lambda r: -len(r.abstract))
    studies: list[Study] = []
    try:
        with one_blas_thread():
            due = {record: threads.submit(reading_of, record.title, record.abstract) for record in unread}
            for record in records:
                progress(len(studies))
                if record in due:
                    held[record] = fresh[record] = due[record].result()
                labels = _labels_by_paper(record) if method == "paper" else held[record].labels
                studies.append(describe(record, held[record], _sentences(record, method, labels)))
        progress(len(studies))
        return studies
    finally:
        threads.shutdown(cancel_futures=True)
        for store in stores if fresh else ():
            store.keep(fresh)


@lru_cache(maxsize=_ABSTRACTS_REMEMBERED)
def reading_of(title: str, abstract: str) -> Reading:
    """The one pass of the reader over a title and an abstract."""
    if not (split_sentences(abstract) and is_english(abstract)):
        return Reading()
    network, tokens, weights = shipped_network(), tokens_of(title, abstract), details.shipped_weights()
    encoded = encode(network, tokens)
    decoded, _ = decode_with_judge(network, tokens, encoded, findings=len(abstract) <= LONGEST)
    chances = details.detail_chances(tokens, encoded[0], weights)
    return conclude(decoded, load_calibration())._replace(
        details=details.find_details(tokens, chances, weights["least"]),
        shares=details.find_shares(tokens, chances, weights["least"]),
    )


def tokens_of(title: str, abstract: str) -> Tokens:
    return Tokens(shipped_network().tokenizer, *joined_text(title, abstract, split_sentences(abstract)))


def unread_sentence(record: Record, index: int, method: str) -> Sentence:
    """A record's sentence, which is labelled only when a label is first asked for."""
    span = split_sentences(record.abstract)[index]
    return Sentence.unread(record, span, partial(_labelled, record, index, method))


def _labelled(record: Record, index: int, method: str) -> Sentence:
    labels = (
        _labels_by_paper(record) if method == "paper" else reading_of(record.title, record.abstract).labels
    )
    return _sentence(
        record, split_sentences(record.abstract)[index], method, labels[index] if labels else Labels()
    )


def _sentences(record: Record, method: str, labels: Sequence[Labels]) -> list[Sentence]:
    spans = split_sentences(record.abstract)
    labels = labels or [Labels()] * len(spans)
    return [_sentence(record, span, method, own) for span, own in zip(spans, labels, strict=True)]


def _sentence(record: Record, span: Span, method: str, labels: Labels) -> Sentence:
    text = record.abstract
    return Sentence(
        record=record,
        **span._asdict(),
        **(labels if is_english(text[span.start : span.end]) else Labels())._asdict(),
        cues=(find_keyword_cues if method == "paper" else find_cues)(text, span.start, span.end),
        effects=read_effects(text, span.start, span.end),
    )


def _labels_by_paper(record: Record) -> list[Labels]:
    from evidenceqa.reading.paper import label_by_paper

    texts = [record.abstract[span.start : span.end] for span in split_sentences(record.abstract)]
    return label_by_paper(texts) if texts and is_english(record.abstract) else []


def _is_one(source: object) -> bool:
    return isinstance(source, Record | str | bytes) or not isinstance(source, Iterable)


def _as_record(item: object) -> Record:
    if isinstance(item, Record):
        return item
    if isinstance(item, str):
        return Record(abstract=item)
    raise EvidenceError(f"Cannot analyze {type(item).__name__}. Pass a Record or a text, or a list of them.")
