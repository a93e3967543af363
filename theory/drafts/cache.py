"""Outcomes that earlier runs decided, in the user's cache folder."""

import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from theory.drafts.tasks import Outcome, Task

LARGEST = 64_000_000  # Bytes. Past them the older half of the outcomes goes.
_SOLVERS = ("lark", "mpmath", "numpy", "python-flint", "scipy", "sympy", "z3-solver")
_PATIENCE = 2  # Seconds to wait for another run.
_TABLE = "CREATE TABLE IF NOT EXISTS outcomes (task BLOB PRIMARY KEY, outcome BLOB, seal BLOB)"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


@cache
def checker_version() -> bytes:
    """A hash of all that an outcome may depend on, other than its task."""
    return _source_hash(Path(__file__).parents[1]) + _hash([sys.version, *map(version, _SOLVERS)])


def _source_hash(package: Path) -> bytes:
    digest = sha256()
    for path in sorted([*package.rglob("*.py"), *package.rglob("*.lark")], key=str):
        digest.update(path.name.encode() + sha256(path.read_bytes()).digest())
    return digest.digest()


def _hash(content: object) -> bytes:
    return sha256(json.dumps(content).encode()).digest()


def _key(task: Task) -> bytes:
    return sha256(checker_version() + _hash(task.as_json())).digest()


def _seal(key: bytes, content: bytes) -> bytes:
    """SQLite notices damage to its trees, but not to the values in them."""
    return sha256(key + content).digest()


class Cache:
    """No method fails: a cache that cannot be used is an empty one."""

    def __init__(self) -> None:
        self.path = user_cache_path("fracbound", appauthor=False) / "outcomes.sqlite"
        self._database: sqlite3.Connection | None = None
        self._is_writable = True
        self._is_repaired = False
        # A relative path would lead into the folder of the draft.
        if self.path.is_absolute():
            self._open()

    def get(self, task: Task) -> Outcome | None:
        if self._database is None:
            return None
        key = _key(task)
        with self._forgiving():
            query = "SELECT CAST(outcome AS BLOB), CAST(seal AS BLOB) FROM outcomes WHERE task = ?"
            for content, seal in self._database.execute(query, [key]).fetchall():
                if content and seal == _seal(key, content):
                    return Outcome.from_json(json.loads(content))
        return None

    def put(self, task: Task, outcome: Outcome) -> None:
        """Each is a transaction of its own, so a run that is killed keeps what it decided."""
        if self._database is None or outcome.is_late or not self._is_writable:
            return
        key = _key(task)
        content = json.dumps(outcome.as_json()).encode()
        self._is_writable = False  # A full disk or a lock is met only once.
        with self._forgiving():
            _make_room(self._database)
            row = [key, content, _seal(key, content)]
            self._database.execute("REPLACE INTO outcomes VALUES (?, ?, ?)", row)
            self._is_writable = True

    def close(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    def _open(self) -> None:
        with self._forgiving():
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._database = sqlite3.connect(self.path, _PATIENCE, isolation_level=None)
            # The journal still guards against a kill. After a power cut we may start again.
            self._database.execute("PRAGMA synchronous = OFF")
            self._database.execute(_TABLE)
            self._is_writable = True

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, sqlite3.Error) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _DAMAGE or isinstance(error, ValueError):
                self._start_again()
            elif code != sqlite3.SQLITE_READONLY:
                self.close()

    def _start_again(self) -> None:
        self.close()
        if not self._is_repaired:
            self._is_repaired = True
            with suppress(OSError):
                self.path.unlink()
            self._open()


def _make_room(database: sqlite3.Connection) -> None:
    pages, free, size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    if (pages - free) * size > LARGEST:
        database.execute("DELETE FROM outcomes WHERE rowid <= (SELECT avg(rowid) FROM outcomes)")
