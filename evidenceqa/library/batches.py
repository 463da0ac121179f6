"""Making records ready to be stored. This is most of the work of loading, and any worker can do it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from evidenceqa.errors import EvidenceError
from evidenceqa.library.retractions import retraction_rows
from evidenceqa.library.rows import Row, to_row
from evidenceqa.library.segments import SPAN, Segment, make_segment
from evidenceqa.records import Record
from evidenceqa.sources.files import Deletion, Note, stream

_MOST_CHARACTERS = 7_000_000  # several chunks are in memory at once

Item = Record | Deletion | Note


@dataclass(frozen=True)
class File:
    """A file to load. One that was found in a folder, and not ``named``, is skipped if it is unreadable."""

    path: Path
    digest: str
    named: bool


@dataclass
class Chunk:
    """A run of items. ``ends`` is the file whose last chunk this is, and ``failure`` why it is unreadable."""

    items: list[Item] = field(default_factory=list)
    ends: File | None = None
    failure: str = ""


@dataclass(frozen=True)
class Batch:
    """What one transaction writes. The segment has a slot for each of the changes."""

    changes: list[Row | Deletion]
    segment: Segment
    retractions: list[tuple[str, str]]
    notes: list[Note]
    ends: File | None
    failure: str


def chunks(items: Iterable[Item], file: File | None = None) -> Iterator[Chunk]:
    chunk, characters = Chunk(), 0
    for item in items:
        if len(chunk.items) == SPAN or characters > _MOST_CHARACTERS:
            yield chunk
            chunk, characters = Chunk(), 0
        chunk.items.append(item)
        characters += len(item.abstract) if isinstance(item, Record) else 0
    chunk.ends = file
    yield chunk


def file_chunks(file: File) -> Iterator[Chunk]:
    try:
        yield from chunks(stream(file.path), file)
    except EvidenceError as error:
        yield Chunk(ends=file, failure=str(error))


def prepare(job: File | Chunk) -> list[Batch]:
    """The batches of a whole file, or the one batch of a chunk."""
    return list(map(_batch, file_chunks(job) if isinstance(job, File) else [job]))


def _batch(chunk: Chunk) -> Batch:
    changes = [item for item in chunk.items if not isinstance(item, Note)]
    records = [item if isinstance(item, Record) else None for item in changes]
    return Batch(
        [to_row(item) if isinstance(item, Record) else item for item in changes],
        make_segment(records),
        list(retraction_rows(filter(None, records))),
        [item for item in chunk.items if isinstance(item, Note)],
        chunk.ends,
        chunk.failure,
    )
