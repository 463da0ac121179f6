"""PubMed's recent replies, kept on disk with their dates."""

import hashlib
import json
import logging
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from evidenceqa.errors import EvidenceError
from evidenceqa.writing import write_whole

_FORMAT = 1
_PREFIX = "reply-"
# Any paper may be retracted tomorrow, so nothing is kept for long.
LIFETIME = timedelta(hours=24)

_log = logging.getLogger(__name__)


class Cache:
    """A folder of replies, or None to keep nothing. A cache that cannot be used costs only time."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def get(self, request: object) -> tuple[str, datetime] | None:
        if self._folder:
            with suppress(OSError, ValueError, LookupError, TypeError):
                entry = json.loads((self._folder / _name(request)).read_bytes())
                date = datetime.fromisoformat(entry["date"])
                if entry["format"] == _FORMAT and timedelta(0) <= now() - date < LIFETIME:
                    return str(entry["reply"]), date
        return None

    def put(self, request: object, reply: str) -> None:
        if not self._folder:
            return
        date = now()
        try:
            # What a clinician asks may be about a patient.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            entry = {"format": _FORMAT, "date": date.isoformat(), "reply": reply}
            write_whole(self._folder / _name(request), json.dumps(entry))
            for old in self._folder.glob(f"{_PREFIX}{'[0-9a-f]' * 32}.json"):
                if old.stat().st_mtime < (date - LIFETIME).timestamp():
                    old.unlink(missing_ok=True)
        except (OSError, EvidenceError) as error:
            _log.info("PubMed's reply was not cached: %s", error)


def now() -> datetime:
    return datetime.now().astimezone()


def _name(request: object) -> str:
    return f"{_PREFIX}{hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()[:32]}.json"
