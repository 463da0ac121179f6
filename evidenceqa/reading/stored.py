"""Readings as opaque values, for a library to keep under the signature of the models that made them."""

import hashlib
import json
import zlib
from functools import cache

from evidenceqa import __version__
from evidenceqa.reader.calibration import FILE_NAME, Labels
from evidenceqa.reader.details import MODEL_FILE
from evidenceqa.reader.network import FOLDER
from evidenceqa.reader.reading import ReadArm, ReadFinding, Reading
from evidenceqa.records import Record
from evidenceqa.text.sentences import split_sentences


@cache
def signature() -> str:
    """Changes whenever the reader's results may: both files are fitted to its weights and its checks."""
    fitted = b"".join((FOLDER / name).read_bytes() for name in (FILE_NAME, MODEL_FILE))
    return f"{__version__}+{hashlib.sha256(fitted).hexdigest()[:10]}"


def dump(record: Record, reading: Reading) -> bytes:
    return zlib.compress(json.dumps([_fingerprint(record), *reading], separators=(",", ":")).encode())


def load(record: Record, stored: bytes) -> Reading | None:
    """None where the value is damaged, or was read under another title or with other sentences."""
    try:
        fingerprint, *values = json.loads(zlib.decompress(stored))
    except zlib.error:
        return None
    reading = Reading(*values)
    reading = reading._replace(
        arms=[ReadArm(*arm) for arm in reading.arms],
        findings=[ReadFinding(*finding) for finding in reading.findings],
        labels=[Labels(polarity, tuple(shares), *flags) for polarity, shares, *flags in reading.labels],
    )
    return reading if fingerprint == _fingerprint(record) else None


def _fingerprint(record: Record) -> int:
    return zlib.crc32(ascii((record.title, [span[:2] for span in split_sentences(record.abstract)])).encode())
