"""Topics in files: written by hand in TOML or JSON, and saved, with their sentence ids, in JSON."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.matching import match_summary
from evidenceqa.records import Record
from evidenceqa.sources.files import read
from evidenceqa.sources.files.entries import Unreadable
from evidenceqa.sources.files.opening import as_text
from evidenceqa.text.markup import PARAGRAPH, normalise
from evidenceqa.text.sentences import split_sentences
from evidenceqa.topics import Passage, Topic, list_sentences
from evidenceqa.writing import write_whole

if TYPE_CHECKING:
    from evidenceqa.sources.pubmed import PubMed

FORMAT = 1

_KEYS = ("id", "question", "summary", "abstracts", "files", "pmids", "sentences", "split", "labelling")
_LABELS = ("in_extract", "polarity", "hedged", "adverse")
_CITATION = re.compile(r" ?[\[(]PMIDs?:? ?(\d+(?:[,;] ?(?:PMID:? ?)?\d+)*)[\])]", re.IGNORECASE)


def read_topics(path: str | os.PathLike[str], *, pubmed: "PubMed | None" = None) -> tuple[Topic, ...]:
    """The topics of a file. A summary that has no extract yet is matched to its abstracts' sentences.

    A PMID that is cited or listed, but whose abstract is not given, is fetched from PubMed.
    """
    file = Path(path).expanduser()
    text = read_text(file)
    try:
        content = json.loads(text) if text.lstrip().startswith("{") else tomllib.loads(text)
        if content.get("format", FORMAT) > FORMAT:
            raise EvidenceError(f"{file} was saved by a newer evidenceqa. Upgrade to read it.")
        entries = content.get("topics", [content])
        return tuple(_topic(entry, place, file, pubmed) for place, entry in enumerate(entries, 1))
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise EvidenceError(f"{file} is not a file of topics in TOML or JSON: {error}.") from error


def save_topics(topics: Iterable[Topic], path: str | os.PathLike[str]) -> Path:
    """Write the topics as JSON: abstracts, summaries, matches, and every sentence with its id and labels."""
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


def _topic(entry: dict[str, Any], place: int, file: Path, pubmed: "PubMed | None") -> Topic:
    entry = {key.lower(): value for key, value in entry.items() if key != "format"}
    name = str(entry.get("id", place))
    if unknown := entry.keys() - set(_KEYS):
        raise EvidenceError(
            f"Topic {name} in {file} has the key {min(unknown)!r}. The keys are {', '.join(_KEYS)}."
        )
    if missing := [key for key in ("question", "summary") if not entry.get(key) and "sentences" not in entry]:
        raise EvidenceError(f"Topic {name} in {file} has no {missing[0]}.")
    passages = _passages(entry["summary"])
    wanted = [
        *map(str, _listed(entry.get("pmids"))),
        *(pmid for passage in passages for pmid in passage.pmids),
    ]
    records = _records(entry, wanted, file, pubmed)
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
    )
    if "sentences" in entry:
        topic = _labelled(topic, entry["sentences"], file)
    # Matches say what the extract is, also where they were edited in the file.
    has_matches = any(passage.matches is not None for passage in passages)
    return match_summary(topic) if has_matches or "sentences" not in entry else topic


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _passages(summary: str | list[Any]) -> tuple[Passage, ...]:
    passages = []
    for given in _listed(summary):
        if isinstance(given, str):
            passages += [own for paragraph in normalise(given).split(PARAGRAPH) for own in _cited(paragraph)]
        else:
            pmids, matches = tuple(map(str, _listed(given.get("pmids")))), given.get("matches")
            matches = None if matches is None else tuple(_listed(matches))
            passages.append(Passage(normalise(given["text"]), pmids, matches, bool(given.get("checked"))))
    return tuple(passages)


def _cited(paragraph: str) -> list[Passage]:
    """A paragraph's sentences. One that cites nothing shares the next citation, or else the one before."""
    text, marks = "", []
    for place, piece in enumerate(_CITATION.split(paragraph)):
        if place % 2:
            marks.append((len(text), re.findall(r"\d+", piece)))
        else:
            text += piece
    spans = split_sentences(text)
    own = [[pmid for at, pmids in marks if span.start < at <= span.end for pmid in pmids] for span in spans]
    return [
        Passage(text[span.start : span.end], tuple(next(filter(None, own[place:] + own[::-1]), ())))
        for place, span in enumerate(spans)
    ]


def _records(
    entry: dict[str, Any], wanted: Sequence[str], file: Path, pubmed: "PubMed | None"
) -> tuple[Record, ...]:
    given = _listed(entry.get("abstracts"))
    records = [Record(abstract=own) if isinstance(own, str) else Record.from_dict(own) for own in given]
    if files := _listed(entry.get("files")):
        records += read(*(file.parent / Path(name).expanduser() for name in files))
    held = {record.pmid for record in records if record.abstract}
    asked = dict.fromkeys([*wanted, *(record.pmid for record in records if record.pmid)])
    if missing := [pmid for pmid in asked if pmid not in held]:
        from evidenceqa.sources.pubmed import PubMed

        fetched = [record for record in (pubmed or PubMed()).fetch(missing) if record.abstract]
        if absent := set(missing) - {record.pmid for record in fetched}:
            raise EvidenceError(
                f"PubMed has no abstract for PMID {min(absent)}. Give it in {file}, or remove it."
            )
        records += fetched
    distinct = {record.pmid or record.abstract: record for record in records if record.abstract}
    return tuple(distinct.values())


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
