"""The library's SQLite file: its format, its transactions, and what its failures mean to a user."""

import os
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from evidenceqa.errors import EvidenceError

FORMAT = 1
# Seconds to wait for another process's write. One batch takes about a second.
PATIENCE = 120.0
_APPLICATION = int.from_bytes(b"EvQA")
_DAMAGED = "is damaged. Restore it from a copy, or add its sources to a new library"
_FAILURES = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Try again when that has finished",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists, and that you may write there",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. It is whole. Free some space, and run this again",
    sqlite3.SQLITE_IOERR: "met a disk error. The disk may be full. Free some space, and run this again",
    sqlite3.SQLITE_NOTADB: "is not a library, or is damaged. To load a file of records, add it to a library",
    sqlite3.SQLITE_READONLY: "is read-only. Copy it to a place where you may write",
}


class Damaged(Exception):
    """Stored bytes are not those that were written."""


def is_library(path: str | os.PathLike[str]) -> bool:
    """Whether a path names an SQLite file, and so is no file of records."""
    try:
        file = Path(path).expanduser()
        if not file.is_file():
            return False
        # Closing a descriptor drops every lock that this process holds on the file, unless SQLite closes it.
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?immutable=1", uri=True)) as connection:
            return connection.execute("PRAGMA page_count").fetchone()[0] > 0
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT
    except (OSError, ValueError):
        return False


def create_if_absent(path: Path) -> None:
    """Lay out an empty library, unless the file holds something already."""
    with _opened(path, "mode=rwc") as connection:
        if _is_blank(connection):
            connection.execute("PRAGMA page_size = 8192")
            # With a write-ahead log, readers and the writer never wait for each other.
            _patiently(connection, "PRAGMA journal_mode = WAL", PATIENCE)
            with writing(connection):
                if _is_blank(connection):
                    for statement in (Path(__file__).parent / "schema.sql").read_text("utf-8").split(";"):
                        connection.execute(statement)
                    connection.execute(f"PRAGMA application_id = {_APPLICATION}")
                    connection.execute(f"PRAGMA user_version = {FORMAT}")


def remove_if_unused(path: Path) -> None:
    """Delete a library that holds nothing, unless another program has it open."""
    with suppress(EvidenceError, OSError):
        with connect(path) as connection:
            if connection.execute("SELECT 1 FROM records UNION ALL SELECT 1 FROM files LIMIT 1").fetchall():
                return
            # This fails while there is any other connection.
            connection.execute("PRAGMA journal_mode = DELETE")
        path.resolve().unlink()


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection to an existing library, for one piece of work. Its failures become EvidenceError."""
    if not os.path.lexists(path):
        raise EvidenceError(f"There is no library at {path}. Check the path, or add records to make one.")
    # SQLite can read such a file on a read-only disk only if told that it will not change.
    frozen = not os.access(path.parent, os.W_OK) and not os.path.lexists(f"{path}-wal")
    with _opened(path, "immutable=1" if frozen else "mode=rw") as connection:
        if _patiently(connection, "PRAGMA application_id", PATIENCE).fetchone()[0] != _APPLICATION:
            raise EvidenceError(f"{path} is not an evidenceqa library. Check the path, or choose a new name.")
        if (version := connection.execute("PRAGMA user_version").fetchone()[0]) != FORMAT:
            raise EvidenceError(
                f"The library {path} has format {version}, and this evidenceqa reads format {FORMAT}. "
                "Upgrade evidenceqa."
            )
        connection.execute("PRAGMA cache_size = -65536")
        yield connection


@contextmanager
def snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection that sees the library as it is now, whatever is written meanwhile."""
    with connect(path) as connection:
        connection.execute("BEGIN")
        yield connection


@contextmanager
def writing(connection: sqlite3.Connection, *, wait: bool = True) -> Iterator[None]:
    """A transaction: all of it is kept, or none."""
    if not wait:
        connection.execute("PRAGMA busy_timeout = 50")
    _patiently(connection, "BEGIN IMMEDIATE", PATIENCE if wait else 0)
    with connection:
        yield


@contextmanager
def _opened(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    try:
        uri = f"{path.as_uri()}?{mode}"
        with closing(sqlite3.connect(uri, uri=True, timeout=2, isolation_level=None)) as connection:
            yield connection
    except (sqlite3.DatabaseError, zlib.error, Damaged) as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        raise EvidenceError(f"The library {path} {_FAILURES.get(code, _DAMAGED)}.") from error


def _is_blank(connection: sqlite3.Connection) -> bool:
    return not _patiently(connection, "SELECT 1 FROM sqlite_master LIMIT 1", PATIENCE).fetchall()


def _patiently(connection: sqlite3.Connection, statement: str, seconds: float) -> sqlite3.Cursor:
    """Wait for a lock in short spells, since SQLite's own waiting is deaf to Ctrl-C."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return connection.execute(statement)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() >= deadline:
                raise
            time.sleep(0.02)
