"""Take back any one edit, and whatever was inferred from it since. Later edits stand."""

import sqlite3
from collections.abc import Sequence

from index.corrections.log import find_edit
from index.corrections.marks import apply_marks
from index.errors import RetrieveError
from index.identity.linking import link_figures
from index.identity.people import current, refresh
from index.identity.roles import unsettle
from index.records.answers import Edit
from index.storage.database import IN_LIST, Database, listed
from index.storage.spots import matching, read_spots

# The people whose figures an edit found.
_FORMER = "SELECT was FROM marks WHERE edit = ?1"


def undo_edit(db: Database, number: int | None) -> Edit:
    """The latest edit, unless a number is given. One step of the caller's transaction."""
    edit = find_edit(db, number)
    number, subject = edit.number, db.value("SELECT person FROM edits WHERE id = ?", edit.number)
    _check(db, edit, subject)
    people = set(db.column(f"SELECT person FROM marks WHERE edit = ?1 UNION {_FORMER}", number))
    people.update(db.column("SELECT person FROM figures WHERE enrolment = ?", number))
    people.update(db.column("SELECT person FROM statements WHERE edit = ?", number))
    people |= {current(db, person) for person in people}
    sql = f"SELECT id, person FROM figures WHERE person {IN_LIST} AND NOT pinned AND enrolment IS NOT ?"
    inferred = dict(map(tuple, db.rows(sql, listed(people), number)))

    _hand_over(db, number)
    if edit.kind == "merge":
        db.run(f"UPDATE people SET successor = NULL WHERE id IN ({_FORMER}) AND id != ?2", number, subject)
    marks = db.rows("SELECT rowid, * FROM marks WHERE edit = ? ORDER BY rowid DESC", number)
    # Marks whose figures are as they were are simply reversed. The others have to be matched again.
    changed = {mark["content"] for mark in marks if not _reverse(db, mark)}
    videos = db.column(f"SELECT id FROM videos WHERE content {IN_LIST}", listed(changed))
    db.run("UPDATE marks SET person = was WHERE edit = ?", number)
    for video in videos:
        people |= apply_marks(db, video)
    if edit.kind == "split" and marks:
        db.run("UPDATE people SET successor = ? WHERE id = ?", marks[0]["was"], subject)
    for video in db.column("SELECT id FROM roles JOIN videos USING (content) WHERE edit = ?", number):
        people.update(db.column("SELECT person FROM figures WHERE video = ?", video))
        unsettle(db, video)
    db.run("DELETE FROM edits WHERE id = ?", number)
    for video in videos:
        people |= apply_marks(db, video)

    db.run(f"UPDATE figures SET person = NULL WHERE id {IN_LIST} AND NOT pinned", listed(inferred))
    refresh(db, people)
    link_figures(db, list(inferred), {figure: current(db, person) for figure, person in inferred.items()})
    return edit


def _check(db: Database, edit: Edit, subject: int | None) -> None:
    if edit.kind == "forget":
        raise RetrieveError(
            f"Edit {edit.number} was `forget`, which can't be undone. For an earlier edit, give its number."
        )
    for person in db.column(f"{_FORMER} GROUP BY was", edit.number):
        if db.value("SELECT 1 FROM edits WHERE kind = 'forget' AND person = ?", current(db, person)):
            raise RetrieveError(f"Edit {edit.number} can't be undone, since it concerns someone forgotten.")
    if edit.kind == "split" and (later := _later_edits(db, edit.number, subject)):
        raise RetrieveError(
            f"Edit {edit.number} made {edit.person}, on whom other edits build. "
            f"First undo {', '.join(map(str, later[::-1]))}."
        )


def _later_edits(db: Database, edit: int, person: int | None) -> list[int]:
    """Those that rely on all of a person's figures being marked."""
    return db.column(
        """SELECT edit FROM statements WHERE person = ?1 AND edit > ?2
           UNION SELECT edit FROM marks WHERE was = ?1 AND edit > ?2 ORDER BY 1""",
        *(person, edit),
    )


def _hand_over(db: Database, edit: int) -> None:
    """An edit marks only what is not yet marked, so later ones take over the marks that moved nothing."""
    for person in db.column("SELECT DISTINCT was FROM marks WHERE edit = ? AND person = was", edit):
        if later := _later_edits(db, edit, person):
            db.run(
                "UPDATE marks SET edit = ? WHERE edit = ? AND person = ?3 AND was = ?3",
                later[0],
                edit,
                person,
            )


def _reverse(db: Database, mark: sqlite3.Row) -> bool:
    """Give a figure back to whom it was, and say whether that was all that it took."""
    later = db.rows(
        """SELECT marks.rowid, marks.*, kind FROM marks JOIN edits ON id = edit
           WHERE content IS ? AND edit > ? AND marks.rowid > ? AND (content NOT NULL OR figure = ?)""",
        *(mark["content"], mark["edit"], mark["rowid"], mark["figure"]),
    )
    if mark["person"] != mark["was"] and not _release(db, mark, later) and not mark["content"]:
        return True
    if not mark["whole"] or (later and mark["content"]):
        return False
    sql = "UPDATE figures SET person = ?, pinned = ? WHERE id = ?"
    return db.execute(sql, (current(db, mark["was"]), mark["was_pinned"], mark["figure"])).rowcount > 0


def _release(db: Database, mark: sqlite3.Row, later: Sequence[sqlite3.Row]) -> bool:
    """Later merges no longer take along what this mark moved. False if a later split has taken it."""
    moved = read_spots(mark["spots"])
    for each in later:
        if moved and not any(matching(moved, read_spots(each["spots"]))):
            continue
        if each["kind"] == "split" and each["person"] != each["was"]:
            sql = "UPDATE marks SET was = ?, was_pinned = ? WHERE rowid = ?"
            db.run(sql, mark["was"], mark["was_pinned"], each["rowid"])
            if each["whole"]:
                return False
        elif each["was"] != mark["was"]:
            db.run("DELETE FROM marks WHERE rowid = ?", each["rowid"])
    return True
