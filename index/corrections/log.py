"""The log of edits."""

import datetime
import json
import sqlite3
from collections.abc import Sequence

from index.errors import RetrieveError
from index.identity.people import shown_id
from index.records.answers import Edit
from index.storage.database import Database, listed
from index.storage.videos import as_path


def log_edit(
    db: Database, kind: str, person: int | None, names: Sequence[str] = (), detail: str | None = None
) -> int:
    shown = listed(dict.fromkeys(names)) if names else None
    return db.insert("edits", kind=kind, person=person, names=shown, detail=detail)


def list_edits(db: Database) -> list[Edit]:
    """Latest first."""
    return [_edit(db, row) for row in db.rows("SELECT * FROM edits ORDER BY id DESC")]


def find_edit(db: Database, number: int | None = None) -> Edit:
    """The edit with this number, or else the latest."""
    if number is None:
        if rows := db.rows("SELECT * FROM edits ORDER BY id DESC LIMIT 1"):
            return _edit(db, rows[0])
        raise RetrieveError("There is nothing to undo.")
    # As text, since a number may be too large for SQLite.
    if rows := db.rows("SELECT * FROM edits WHERE id = ?", str(number)):
        return _edit(db, rows[0])
    raise RetrieveError(f"There is no edit {number}. `retrieve edits` lists them.")


def summary(edit: Edit) -> str:
    return " ".join(filter(None, (edit.kind, edit.person, ", ".join(edit.names), edit.detail)))


def _edit(db: Database, row: sqlite3.Row) -> Edit:
    number = row["id"]
    enrolled = db.column("SELECT name FROM figures WHERE enrolment = ?", number)
    return Edit(
        number,
        row["kind"],
        datetime.datetime.fromisoformat(row["made"]).replace(tzinfo=datetime.UTC),
        shown_id(row["person"]) if row["person"] else None,
        tuple(json.loads(row["names"]) if row["names"] else enrolled),
        detail=row["detail"],
        unplaced=tuple(map(as_path, db.column("SELECT DISTINCT path FROM unplaced WHERE edit = ?", number))),
    )
