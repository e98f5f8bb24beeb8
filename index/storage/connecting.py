"""Open the library: creating it, upgrading it, or only reading it where nothing can be written."""

import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

from index.errors import RetrieveError
from index.storage import disk
from index.storage.database import FILE_NAME, WAIT_STEP_SECONDS, Database, explained
from index.storage.migrations import MIGRATIONS

# An old library that can't be upgraded in place is copied: to memory up to this size, else to a file.
MOST_BYTES_IN_MEMORY = 2**30


def connect(folder: Path, create: bool) -> Database:
    """Open the library in `folder`. Unless told to create it, a missing one reads as empty."""
    file = folder / FILE_NAME
    with explained(folder):
        if create and not file.exists():
            with disk.new_file(file) as draft, closing(_open(folder, draft.absolute().as_uri())) as db:
                _migrate(db)
        if not file.exists():
            _migrate(db := _open(folder, ":memory:"))
            db.is_stand_in = True
            return db
        # SQLite would take an empty file for a new library, and delete the log beside it.
        if not file.stat().st_size:
            raise _emptied(folder)
        if not disk.is_writable(file):
            return _open_to_read(
                folder, f"{file}: the library is read-only. Work on a copy, or ask its owner."
            )
        try:
            with explained(folder), ExitStack() as failure:
                db = failure.enter_context(closing(_open(folder, file.absolute().as_uri())))
                if _is_old(db):
                    _migrate(db)
                failure.pop_all()
                return db
        except RetrieveError as error:
            if not disk.error_code(error.__cause__).startswith((*disk.FULL, *disk.BARRED)):
                raise
            return _open_to_read(folder, str(error))


def _open(folder: Path, uri: str, locking: str = "NORMAL") -> Database:
    db = sqlite3.connect(uri, WAIT_STEP_SECONDS, isolation_level=None, factory=Database, uri=True)
    db.folder, db.row_factory = folder, sqlite3.Row
    try:
        db.run(f"PRAGMA locking_mode = {locking}")
        db.run_in_turn("PRAGMA synchronous = NORMAL")
    except sqlite3.Error:
        db.close()
        raise
    db.run("PRAGMA foreign_keys = ON")
    return db


def _open_to_read(folder: Path, refusal: str) -> Database:
    state = disk.state_of(folder / FILE_NAME)
    ways = list(disk.ways_to_read(folder / FILE_NAME))
    try:
        db = _open(folder, *ways[0])
    except sqlite3.OperationalError:
        db = _open(folder, *ways[-1])
    if _is_old(db):
        with closing(db) as original:
            db = _open(folder, ":memory:" if original.size <= MOST_BYTES_IN_MEMORY else "")
            original.backup(db)
        _migrate(db)
    db.refusal, db.state = refusal, state
    return db


def _is_old(db: Database) -> bool:
    if not (version := db.value("PRAGMA user_version")):
        raise _emptied(db.folder)
    return bool(version != len(MIGRATIONS))


def _emptied(folder: Path) -> RetrieveError:
    return RetrieveError(
        f"{folder / FILE_NAME}: the file has been emptied, or is not a library. "
        "Restore it from a backup, or delete it to start again."
    )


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
