"""Give a name that was only heard the spelling that the library knows for it."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from index.records.names import name_key
from index.records.sounds import SAME, shelf_of, written_form
from index.storage.database import Database

# A spelling this likely gives way only to another spelling of the same sounds.
CLEAR = 0.5
# A doubtful one takes a known name from this likeness, which rises to the second figure as its shelf fills
# with so many names, since a large library is full of chance resemblances.
LEAST, LEAST_IN_CROWD, CROWD = 0.84, 0.94, 20
# How often another person's name, matched by sound, is the one that was said.
BORROWED = 0.9


def known_form(heard: str, spelling: float, known: Collection[str]) -> str | None:
    least = LEAST + (LEAST_IN_CROWD - LEAST) * min(1.0, (len(known) - 1) / CROWD)
    return written_form(heard, known, 1.0 if spelling >= CLEAR else least)


def respelt(
    db: Database, person: int, readings: Iterable[Any], given: Collection[str]
) -> list[dict[str, Any]]:
    """The person's readings, with each heard name as it is written for them, or else for anyone."""
    rows = [dict(row) for row in readings]
    own = {*given, *(row["name"] for row in rows if row["spelling"] == 1)}
    for row in filter(_is_heard, rows):
        form, share = written_form(row["name"], own, SAME), 1.0
        if not form:
            form, share = known_form(row["name"], row["spelling"], _shelf(db, person, row["name"])), BORROWED
        if form:
            row.update(name=form, name_key=name_key(form), spelling=1.0, confidence=row["confidence"] * share)
    return rows


def shelve(
    db: Database, person: int, readings: Iterable[Any], names: Iterable[str], given: Collection[str]
) -> list[int]:
    """Note what the person's names sound like. `readings` are as they were read, and `names` as chosen.

    Returns the other people whose heard names may now have another written form, or have lost theirs.
    """
    readings = list(readings)
    keys = {*map(name_key, given), *(row["name_key"] for row in readings if row["spelling"] == 1)}
    written = {(shelf_of(name), key) for name in names if " " in (key := name_key(name)) and key in keys}
    heard = {(shelf_of(row["name"]), "") for row in filter(_is_heard, readings)}
    before = {tuple(row) for row in db.rows("SELECT shelf, key FROM sounds WHERE person = ?", person)}
    if before != written | heard:
        db.run("DELETE FROM sounds WHERE person = ?", person)
        db.executemany("INSERT INTO sounds VALUES (?, ?, ?)", [(*each, person) for each in written | heard])
    changed = {shelf for shelf, key in before ^ written if key}
    sql = "SELECT person FROM sounds JOIN people ON id = person WHERE shelf = ? AND key = '' AND person != ?"
    return sorted({other for shelf in changed for other in db.column(sql, shelf, person)})


def _is_heard(reading: Mapping[str, Any]) -> bool:
    """A first name or a surname alone is too little to match."""
    return bool(reading["spelling"] < 1 and " " in reading["name_key"])


def _shelf(db: Database, person: int, heard: str) -> set[str]:
    sql = "SELECT name FROM sounds JOIN names USING (key, person) WHERE shelf = ? AND person != ?"
    return set(db.column(sql, shelf_of(heard), person))
