"""The library's SQLite file: reading it, and changing it all or nothing."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from index.errors import RetrieveError
from index.storage import disk
from index.storage.tallies import save_tallies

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
    is_stand_in = False
    # For a library that can only be read: why, and the state of its files when it was opened.
    refusal: str | None = None
    state: object = None

    @property
    def size(self) -> int:
        """In bytes."""
        return int(self.value("PRAGMA page_count") * self.value("PRAGMA page_size"))

    @property
    def is_stale(self) -> bool:
        """Whether it has to be opened again to show what the library now holds."""
        file = self.folder / FILE_NAME
        return file.exists() if self.is_stand_in else bool(self.refusal) and self.state != disk.state_of(file)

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
        if self.refusal:
            raise RetrieveError(self.refusal)
        with explained(self.folder), self:
            self.run_in_turn("BEGIN IMMEDIATE")
            yield
            save_tallies(self)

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
        code = disk.error_code(error)
        if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            advice = "Restore it from a backup, or index into a new library."
        elif code.startswith(disk.FULL):
            advice = "Nothing is lost. If the disk is full, make room and run the same command again."
        elif code.startswith((*disk.BARRED, "SQLITE_BUSY")):
            advice = "Check that you may write there and that no other program holds it."
        else:
            raise
        raise RetrieveError(f"{folder / FILE_NAME}: {error}. {advice}") from error
    except OSError as error:
        raise RetrieveError(f"{error.filename or folder}: {error.strerror}.") from error
