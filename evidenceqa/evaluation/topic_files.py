"""Topics in files: written by hand in TOML or JSON, and saved, with their sentence ids, in JSON."""

import json
import logging
import os
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evidenceqa.display.wording import counted
from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.citations import cite_sentences
from evidenceqa.evaluation.corrections import find_corrections, with_corrections
from evidenceqa.evaluation.matching import match_summary
from evidenceqa.records import Record
from evidenceqa.sources.files import read
from evidenceqa.sources.files.entries import Unreadable, as_text
from evidenceqa.text.markup import normalise
from evidenceqa.topics import Passage, Topic, list_sentences, named
from evidenceqa.writing import write_whole

if TYPE_CHECKING:
    from evidenceqa.sources.pubmed import PubMed

FORMAT = 1

_KEYS = ("id", "question", "summary", "abstracts", "files", "pmids", "sentences", "split", "labelling")
_LABELS = ("in_extract", "polarity", "hedged", "adverse")

_log = logging.getLogger(__name__)


def read_topics(
    path: str | os.PathLike[str], *, pubmed: "PubMed | None" = None, corrected: bool = True
) -> tuple[Topic, ...]:
    """The topics of a file. A summary that has no extract yet is matched to its abstracts' sentences.

    Parameters
    ----------
    path : str or path
        A TOML or JSON file.
    pubmed : PubMed, optional
        The client that fetches a PMID that is cited or listed, but whose abstract is not given.
    corrected : bool, default True
        Whether to apply the corrections that ``MatchingPanel`` keeps beside the file.

    Returns
    -------
    tuple of Topic
        Each one's ``notes`` name the citations that could not be tied, and count the abstracts left out.

    Raises
    ------
    EvidenceError
        If the file or its corrections cannot be read, or a cited abstract cannot be had.
    """
    file = Path(path).expanduser()
    text = read_text(file)
    try:
        content = json.loads(text) if text.lstrip().startswith("{") else tomllib.loads(text)
        if content.get("format", FORMAT) > FORMAT:
            raise EvidenceError(f"{file} was saved by a newer evidenceqa. Upgrade to read it.")
        entries = content.get("topics", [content])
        topics = tuple(_topic(entry, place, file, pubmed) for place, entry in enumerate(entries, 1))
        return _corrected(topics, file) if corrected else topics
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise EvidenceError(f"{file} is not a file of topics in TOML or JSON: {error}.") from error


def save_topics(topics: Iterable[Topic], path: str | os.PathLike[str]) -> Path:
    """Write topics as JSON: abstracts, summaries, matches, and every sentence with its id and labels.

    Parameters
    ----------
    topics : iterable of Topic
    path : str or path
        It ends in .json.

    Returns
    -------
    Path

    Raises
    ------
    EvidenceError
        If it has another ending, or cannot be written.
    """
    if Path(path).suffix.lower() != ".json":
        raise EvidenceError(f"Topics are saved as JSON, so the name must end in .json, unlike {path}.")
    entries = [
        {
            "id": topic.id,
            "question": topic.question,
            "split": topic.split,
            "labelling": topic.labelling,
            "summary": [asdict(passage) for passage in topic.passages],
            "abstracts": [record.to_dict() for record in topic.records],
            "sentences": [
                {name: getattr(sentence, name) for name in ("id", "text", *_LABELS)}
                for sentence in topic.sentences
            ],
        }
        for topic in topics
    ]
    return write_whole(path, json.dumps({"format": FORMAT, "topics": entries}, indent=1, ensure_ascii=False))


def read_text(path: Path) -> str:
    """A file's text, or one clear line about why there is none."""
    try:
        with path.expanduser().open("rb") as data:
            return as_text(data).read().removeprefix("\ufeff")
    except OSError as error:
        raise EvidenceError(f"Cannot read {path}: {error.strerror}. Check the name.") from None
    except Unreadable as error:
        raise EvidenceError(f"Cannot read {path}: {error}.") from None


def _corrected(topics: tuple[Topic, ...], file: Path) -> tuple[Topic, ...]:
    saved = find_corrections(topics, file)
    if saved == file:
        return topics
    corrected, unfit = with_corrections(topics, saved)
    notes = [f"The corrections in {saved.name} were applied."] * (corrected != topics)
    if unfit:
        notes.append(f"Left out, as the topics have changed: {counted(unfit, 'correction')} in {saved.name}.")
    return tuple(replace(topic, notes=(*topic.notes, *notes)) for topic in corrected)


def _topic(entry: dict[str, Any], place: int, file: Path, pubmed: "PubMed | None") -> Topic:
    entry = {key.lower(): value for key, value in entry.items() if key != "format"}
    name = str(entry.get("id", place))
    if unknown := entry.keys() - set(_KEYS):
        raise EvidenceError(
            f"Topic {name} in {file} has the key {min(unknown)!r}. The keys are {', '.join(_KEYS)}."
        )
    if missing := [key for key in ("question", "summary") if not entry.get(key) and "sentences" not in entry]:
        raise EvidenceError(f"Topic {name} in {file} has no {missing[0]}.")
    records, passages, notes = _cited(entry, name, file, pubmed)
    if not (sentences := list_sentences(records)):
        raise EvidenceError(f"Topic {name} in {file} has no abstract. Give abstracts, files or pmids.")
    topic = Topic(
        id=name,
        question=normalise(entry["question"]),
        records=records,
        sentences=sentences,
        passages=passages,
        split=entry.get("split", ""),
        labelling=entry.get("labelling", ""),
        notes=notes,
    )
    if "sentences" in entry:
        topic = _labelled(topic, entry["sentences"], file)
    # Matches say what the extract is, also where they were edited in the file.
    has_matches = any(passage.matches is not None for passage in passages)
    return match_summary(topic) if has_matches or "sentences" not in entry else topic


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _cited(
    entry: dict[str, Any], name: str, file: Path, pubmed: "PubMed | None"
) -> tuple[tuple[Record, ...], tuple[Passage, ...], tuple[str, ...]]:
    """A topic's records and passages, with notes on what was left out."""
    given = _listed(entry.get("abstracts"))
    inline = [Record(abstract=own) if isinstance(own, str) else Record.from_dict(own) for own in given]
    files = [file.parent / Path(own).expanduser() for own in _listed(entry.get("files"))]
    offered = _by_name([*inline, *(read(*files) if files else ())])
    listed = list(map(str, _listed(entry.get("pmids"))))

    passages, _ = _passages(entry["summary"], offered)
    wanted = [*listed, *(pmid for passage in passages for pmid in passage.pmids)]
    if not wanted and not any(record.abstract for record in offered.values()):
        wanted = list(offered)
    missing = [own for own in dict.fromkeys(wanted) if own not in offered or not offered[own].abstract]
    offered = _by_name([*offered.values(), *_fetched(missing, file, pubmed)])
    # A study that was fetched for its PMID may be cited elsewhere by its author.
    passages, untied = _passages(entry["summary"], offered)

    cited = {pmid for passage in passages for pmid in passage.pmids}
    # Saved labels and matches name sentences of any abstract, so those topics stay whole.
    whole = not cited or "sentences" in entry or any(passage.matches is not None for passage in passages)
    kept = {
        own: record
        for own, record in offered.items()
        if record.abstract
        and (whole or own in cited or own in listed or (not record.pmid and record in inline))
    }
    renamed = dict(zip(kept, (own for own, _ in named(kept.values())), strict=True))
    passages = [replace(own, pmids=tuple(renamed.get(pmid, pmid) for pmid in own.pmids)) for own in passages]

    notes = []
    if untied:
        notes.append(
            f"Topic {name}: no one study was found for {'; '.join(dict.fromkeys(untied))}, so a sentence "
            "with no other citation may be matched to any abstract. Cite by PMID."
        )
        _log.warning("%s", notes[0])
    if left := len(offered) - len(kept):
        why = "with no abstract" if whole else "that the summary does not cite"
        notes.append(
            f"Topic {name} leaves out {counted(left, 'record')} {why}. List a PMID in pmids to keep it."
        )
    return tuple(kept.values()), tuple(passages), tuple(notes)


def _by_name(records: Sequence[Record]) -> dict[str, Record]:
    """The records that have an abstract or can be fetched, each once. Those with an abstract come first."""
    held = {record.pmid or record.abstract: record for record in records if record.abstract}
    bare = {record.pmid: record for record in records if record.pmid and record.pmid not in held}
    return dict(named((held | bare).values()))


def _passages(summary: str | list[Any], records: Mapping[str, Record]) -> tuple[list[Passage], list[str]]:
    passages, untied = [], []
    for given in _listed(summary):
        if isinstance(given, str):
            own, unknown = cite_sentences(normalise(given), records)
        else:
            own, unknown = _table_passages(given, records)
        passages += own
        untied += unknown
    return passages, untied


def _table_passages(given: dict[str, Any], records: Mapping[str, Record]) -> tuple[list[Passage], list[str]]:
    text, matches = normalise(given["text"]), given.get("matches")
    if "pmids" not in given and matches is None:
        return cite_sentences(text, records)
    pmids = tuple(map(str, _listed(given.get("pmids"))))
    matches = None if matches is None else tuple(_listed(matches))
    return [Passage(text, pmids, matches, bool(given.get("checked")))], []


def _fetched(pmids: Sequence[str], file: Path, pubmed: "PubMed | None") -> list[Record]:
    if not pmids:
        return []
    from evidenceqa.sources.pubmed import PubMed

    fetched = [record for record in (pubmed or PubMed()).fetch(pmids) if record.abstract]
    if absent := set(pmids) - {record.pmid for record in fetched}:
        raise EvidenceError(
            f"PubMed has no abstract for PMID {min(absent)}. Give it in {file}, or remove it."
        )
    return fetched


def _labelled(topic: Topic, saved: list[dict[str, Any]], file: Path) -> Topic:
    if [(own["id"], own["text"]) for own in saved] != [(own.id, own.text) for own in topic.sentences]:
        raise EvidenceError(
            f"The sentences of topic {topic.id} in {file} are not those of its abstracts. "
            'Remove its "sentences" to have them split again.'
        )
    sentences = [
        replace(sentence, **{name: own[name] for name in _LABELS})
        for sentence, own in zip(topic.sentences, saved, strict=True)
    ]
    return replace(topic, sentences=tuple(sentences))
