"""The file in which a user's checked matches are kept, beside the topics that they belong to."""

import glob
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from evidenceqa.errors import EvidenceError
from evidenceqa.evaluation.citations import cite_sentences
from evidenceqa.evaluation.matching import correct_match, match_summary
from evidenceqa.text.authors import plain_words
from evidenceqa.topics import Topic

_Entry = dict[str, Any]


def find_corrections(topics: Sequence[Topic], source: Path) -> Path:
    """Where the corrections to some topics are kept.

    Parameters
    ----------
    topics : sequence of Topic
        The topics that are corrected.
    source : Path
        Their file, such as topics.toml. It need not exist.

    Returns
    -------
    Path
        topics.json, or topics.matches-1.json and so on if that holds something else. It may not exist yet.

    Raises
    ------
    EvidenceError
        If one of those files is damaged, and so may hold corrections that cannot be read.
    """
    usual = source.with_suffix(".json")
    others = sorted(usual.parent.glob(f"{glob.escape(usual.stem)}.matches-*.json"))
    for file in (usual, *others):
        try:
            if holds_matches(file, topics):
                return file
        except EvidenceError:
            if file != source:  # the source was read, and is only written in some other way
                raise
    return _unused(usual, "matches") if usual.exists() else usual


def holds_matches(file: Path, topics: Sequence[Topic]) -> bool:
    """Whether a file is a saved matching of one of these topics. A damaged one raises ``EvidenceError``."""
    return any(_entries_of(topic, entries) for entries in [_saved(file)] for topic in topics)


def with_corrections(topics: Iterable[Topic], file: Path) -> tuple[tuple[Topic, ...], int]:
    """Lay the saved corrections on topics that may have been edited since.

    Parameters
    ----------
    topics : iterable of Topic
        The topics as they now are.
    file : Path
        A file that ``save_topics`` wrote. If it is absent, nothing changes.

    Returns
    -------
    topics : tuple of Topic
        With each correction whose summary sentence and matched sentences are still there.
    unfit : int
        How many corrections had no place.

    Raises
    ------
    EvidenceError
        If the file is damaged.
    """
    entries, corrected, placed = _saved(file), [], set()
    for topic in topics:
        for entry in _entries_of(topic, entries):
            if any(passage.get("checked") for passage in entry["summary"]):
                if any(passage.matches is None for passage in topic.passages):
                    topic = match_summary(topic)
                for place, saved, ids in _fitting(topic, entry):
                    topic = correct_match(topic, place, ids)
                    placed.add(id(saved))
        corrected.append(topic)
    checked = sum(bool(passage.get("checked")) for entry in entries for passage in entry["summary"])
    return tuple(corrected), checked - len(placed)


def backup_name(file: Path) -> Path:
    """A free name for a copy of the file, as topics.earlier-1.json."""
    return _unused(file, "earlier")


def _unused(file: Path, word: str) -> Path:
    names = (file.with_suffix(f".{word}-{number}.json") for number in count(1))
    return next(name for name in names if not name.exists())


def _saved(file: Path) -> list[_Entry]:
    """The topics of a saved matching. Any other file has none."""
    if not file.is_file():
        return []
    try:
        content = json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        raise EvidenceError(
            f"{file} may hold corrected matches, but cannot be read ({error}). Mend it, or move it away."
        ) from None
    try:
        entries: list[_Entry] = content["topics"]
        matched = all(own["matches"] is not None for entry in entries for own in entry["summary"])
        whole = all({"id", "question", "sentences"} <= entry.keys() for entry in entries)
    except (KeyError, TypeError, AttributeError):
        return []
    return entries if matched and whole and content.get("format") == 1 else []


def _entries_of(topic: Topic, entries: list[_Entry]) -> list[_Entry]:
    """The saved topic that this one was, if any. An id alone says little, as it may be a place in a file."""
    words = plain_words(topic.summary)

    def likeness(entry: _Entry) -> tuple[bool, bool, bool]:
        said = " ".join(passage["text"] for passage in entry["summary"])
        return entry["question"] == topic.question, entry["id"] == topic.id, _wording(said) == words

    asked_alike = [entry for entry in entries if entry["question"] == topic.question]
    fitting = asked_alike or [entry for entry in entries if likeness(entry)[2]]
    return [max(fitting, key=likeness)] if fitting else []


def _fitting(topic: Topic, entry: _Entry) -> Iterator[tuple[int, _Entry, list[str]]]:
    texts = {sentence["id"]: sentence["text"] for sentence in entry["sentences"]}
    now: dict[object, str] = {}
    for sentence in topic.sentences:
        now |= dict.fromkeys([sentence.text, (sentence.id, sentence.text)], sentence.id)
    free = {place: _wording(passage.text) for place, passage in enumerate(topic.passages)}
    for saved in entry["summary"]:
        wording = _wording(saved["text"])
        if (place := next((place for place in free if free[place] == wording), None)) is None:
            continue
        del free[place]
        ids = [now.get((name, texts.get(name))) or now.get(texts.get(name), "") for name in saved["matches"]]
        if saved.get("checked") and all(ids):
            yield place, saved, ids


def _wording(text: str) -> list[str]:
    """A sentence's words, without any citation that an earlier release left in it."""
    return plain_words(" ".join(passage.text for passage in cite_sentences(text, {})[0]))
