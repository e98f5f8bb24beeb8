"""Decide what a person is called, from all of their videos and what users have said."""

import json

from index.records.names import fullest, name_key
from index.storage.database import Database

# The source of a name that came with enrolled photos or clips.
ENROLMENT = "enrolment"


def given_names(db: Database, person: int) -> list[str]:
    """The name and aliases that a user last gave, which replace all others."""
    names = db.value("SELECT names FROM edits WHERE person = ? AND names NOT NULL ORDER BY id DESC", person)
    return list(json.loads(names or "[]"))


def choose_names(db: Database, person: int) -> None:
    # For each name its surest reading. Enrolled names lead, then the most often read.
    readings = db.rows(
        """SELECT id, name, description, source FROM figures JOIN (
               SELECT id AS best, max(confidence), count(*) AS readings FROM figures
               WHERE person = ? AND name_key NOT NULL GROUP BY name_key, source) ON id = best
           ORDER BY source != ?, readings DESC, confidence DESC, name_key""",
        person,
        ENROLMENT,
    )
    present = db.value("SELECT figures FROM people WHERE id = ?", person)
    given = given_names(db, person) if present else []
    read = {reading["name"]: reading["id"] for reading in readings[::-1]}
    names = given or [reading["name"] for reading in readings]
    if names and not given and readings[0]["source"] != ENROLMENT:
        names.insert(0, fullest(names[0], names))
    keys = [name_key(name) for name in names]
    fitting = (reading for reading in readings if name_key(reading["name"]) in keys)
    db.run(
        "UPDATE people SET name = ?, description = ?, named_by = ? WHERE id = ?",
        names[0] if names else None,
        next((reading["description"] for reading in fitting if reading["description"]), None),
        read[names[0]] if names and not given else None,
        person,
    )
    db.run("DELETE FROM names WHERE person = ?", person)
    rows = [(key, person, name) for key, name in zip(keys, names, strict=True)]
    db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", rows)
