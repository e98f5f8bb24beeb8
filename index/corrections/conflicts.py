"""Refuse an edit whose author has not seen what a colleague, or indexing, has changed since."""

from dataclasses import dataclass

from index.corrections.log import find_edit
from index.errors import RetrieveError
from index.identity.people import ID, current, person_by_id, shown_id
from index.records.answers import Edit, Role
from index.storage.database import Database


class Conflict(RetrieveError):
    """The library is no longer as it was seen. The message says what has changed."""


@dataclass(frozen=True)
class SeenPerson:
    person: str
    name: str | None
    # Their `revision`. Without it, only their id and name are compared.
    revision: int | None = None

    def check(self, db: Database) -> None:
        label = self.name or f"Unnamed {self.person}"
        number = int(match[1]) if (match := ID.fullmatch(self.person)) else 0
        if not db.value("SELECT figures FROM people WHERE id = ?", current(db, number)):
            raise Conflict(f"{label} is no longer in the library.")
        now = person_by_id(db, current(db, number))
        if now.number != number:
            raise Conflict(f"{label} has since been merged into {now.name or f'Unnamed {now.id}'}.")
        if now.name != self.name:
            change = f"been named {now.name}" if now.name else "lost that name"
            raise Conflict(f"{label} has since {change}.")
        if self.revision is not None and (latest := revision(db, number)) != self.revision:
            change = in_words(find_edit(db, latest)) if latest > self.revision else "an edit was undone"
            raise Conflict(f"{label} has since been changed: {change}.")


@dataclass(frozen=True)
class SeenHit:
    """A hit's number passes to another when its video is analysed again, so the rest is compared too."""

    person: str
    video_id: int
    number: int
    start: float
    end: float
    role: Role

    def check(self, db: Database) -> None:
        rows = db.rows(
            """SELECT f.person, role FROM figures f JOIN hits ON figure = f.id
               WHERE f.video = ? AND number = ? AND start = ? AND end = ?""",
            *(self.video_id, self.number, self.start, self.end),
        )
        if not rows:
            raise Conflict("That hit has since changed or gone: its video was indexed again, or corrected.")
        if shown_id(rows[0]["person"]) != self.person:
            owner = person_by_id(db, rows[0]["person"])
            raise Conflict(f"That hit now belongs to {owner.name or f'Unnamed {owner.id}'}.")
        if rows[0]["role"] != self.role:
            raise Conflict(f"That hit's role has since become {rows[0]['role']}.")


@dataclass(frozen=True)
class SeenEdit:
    """An edit that is to be undone, as the last word on its people."""

    edit: int
    # As in `edits --json`. A restored library gives the same number to another edit.
    made: str

    def check(self, db: Database) -> None:
        exists = db.value("SELECT 1 FROM edits WHERE id = ?", self.edit)
        if not exists or find_edit(db, self.edit).made.isoformat() != self.made:
            raise Conflict("That edit has already been undone.")
        later = db.value(
            """SELECT max(edit) FROM (
                   SELECT edit FROM statements WHERE person IN (
                       SELECT person FROM statements WHERE edit = ?1)
                   UNION ALL SELECT edit FROM marks WHERE edit > ?1 AND was != person AND was IN (
                       SELECT person FROM statements WHERE edit = ?1)
                       AND edit IN (SELECT edit FROM statements WHERE edit > ?1)
                   UNION ALL SELECT theirs.edit FROM roles ours JOIN roles theirs USING (content, spots)
                       WHERE ours.edit = ?1
               ) WHERE edit > ?1""",
            self.edit,
        )
        if later:
            raise Conflict(f"Another edit has since built on that one: {in_words(find_edit(db, later))}.")


Seen = SeenPerson | SeenHit | SeenEdit


def revision(db: Database, person: int) -> int:
    """The number of the latest edit that says who this is, or 0."""
    return db.value("SELECT max(edit) FROM statements WHERE person = ?", person) or 0


def in_words(edit: Edit) -> str:
    names, were = ", ".join(edit.names), f"{edit.detail} were" if edit.detail else "was"
    return {
        "name": f"{edit.person} was called {names}" if names else f"the details of {edit.person} were edited",
        "unname": f"the name {names} was taken off {edit.person}",
        "merge": f"someone was merged into {edit.names[0] if names else edit.person}",
        "ignore": f"{edit.person} {were} ignored",
        "unignore": f"{edit.person} {were} shown again",
        "role": f"{edit.person} was marked as {edit.detail}",
    }.get(edit.kind, edit.kind)
