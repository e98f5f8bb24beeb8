"""The library's SQLite file: opening it, upgrading it and changing it all or nothing."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from index.errors import RetrieveError
from index.storage.migrations import MIGRATIONS

FILE_NAME = "library.sqlite"
# A writer waits this long for another. Regrouping a very large library takes many minutes.
WAIT_SECONDS = 3600
# SQLite can't be interrupted while it waits, so it waits in short steps.
WAIT_STEP_SECONDS = 1

# Follows a column in SQL to test it against a parameter made by `listed`, of any length.
IN_LIST = "IN (SELECT value FROM json_each(?))"


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


class Database(sqlite3.Connection):
    folder: Path
    # Whether this is an empty database in memory, because the library does not exist yet.
    is_stand_in: bool

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(sql, parameters).fetchone()
        return row[0] if row else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.execute(sql, parameters)]

    def rows(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        return self.execute(sql, parameters).fetchall()

    def run(self, sql: str, *parameters: object) -> None:
        self.execute(sql, parameters)

    def run_script(self, script: str) -> None:
        """Run several statements within the transaction, which `executescript` would commit."""
        statement = ""
        for line in script.splitlines(keepends=True):
            statement += line
            if sqlite3.complete_statement(statement):
                self.run(statement)
                statement = ""

    def insert(self, table: str, **values: object) -> int:
        """Add a row and return its id. The table and column names come from code, never from input."""
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        return self.execute(sql, tuple(values.values())).lastrowid or 0

    def run_in_turn(self, sql: str) -> None:
        """Run a statement that has to wait for any other writer."""
        for _ in range(WAIT_SECONDS // WAIT_STEP_SECONDS):
            try:
                return self.run(sql)
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                    raise
        raise RetrieveError(f"{self.folder}: another command is still changing the library. Try again later.")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, during which nobody else writes and everybody may read."""
        with explained(self.folder), self:
            self.run_in_turn("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One view of the library, whatever is written meanwhile."""
        with explained(self.folder), self:
            self.run("BEGIN")
            yield


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Put trouble with the disk or the file into words."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            advice = "Restore it from a backup, or index into a new library."
        elif code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            advice = "Nothing is lost. If the disk is full, make room and run the same command again."
        elif code.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")):
            advice = "Check that you may write there and that no other program holds it."
        else:
            raise
        raise RetrieveError(f"{folder / FILE_NAME}: {error}. {advice}") from error
    except OSError as error:
        raise RetrieveError(f"{error.filename or folder}: {error.strerror}.") from error


def connect(folder: Path, create: bool) -> Database:
    """Open the library in `folder`. Unless told to create it, a missing one reads as empty."""
    file = folder / FILE_NAME
    with explained(folder):
        if create and not file.exists():
            # Faces and voices are biometric data. SQLite's side files take the main file's mode.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.touch(mode=0o600)
        place = file if file.exists() else ":memory:"
        db = sqlite3.connect(place, WAIT_STEP_SECONDS, isolation_level=None, factory=Database)
        db.folder, db.is_stand_in, db.row_factory = folder, place != file, sqlite3.Row
        db.run_in_turn("PRAGMA synchronous = NORMAL")
        db.run("PRAGMA foreign_keys = ON")
        if db.value("PRAGMA user_version") != len(MIGRATIONS):
            _migrate(db)
    return db


def _migrate(db: Database) -> None:
    """All steps are one transaction, so an interrupted upgrade leaves the library as it was."""
    _steps_left(db)
    db.run_in_turn("PRAGMA journal_mode = WAL")
    with db.writing():
        for step in _steps_left(db):
            if step.suffix == ".py":
                from runpy import run_path

                run_path(str(step))["migrate"](db)
            else:
                db.run_script(step.read_text(encoding="utf-8"))
        db.run(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _steps_left(db: Database) -> tuple[Path, ...]:
    if (version := db.value("PRAGMA user_version")) > len(MIGRATIONS):
        raise RetrieveError(
            f"{db.folder}: a newer version of retrieve made this library. It has format {version}, and this "
            f"version reads up to {len(MIGRATIONS)}. Upgrade retrieve to open it."
        )
    return MIGRATIONS[version:]
