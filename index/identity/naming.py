"""Decide what a person is called, from all of their videos and what users have said."""

from typing import Any

from index.identity.candidates import Candidate, Reading, weigh_names
from index.identity.heard import respelt, shelve
from index.identity.statements import stated
from index.records.mentions import NAMING_CONFIDENCE
from index.records.names import fits, name_key
from index.storage.database import Database

# The source of a name that came with enrolled photos or clips.
ENROLMENT = "enrolment"


def given_names(db: Database, person: int) -> list[str]:
    """The name and aliases that a user last gave, which replace all others."""
    return list(stated(db, person).names)


def reading_of(row: Any) -> Reading:
    return Reading(*(row[field] for field in Reading._fields))


def choose_names(db: Database, person: int) -> None:
    """Store the names that a person carries, and the other candidates as suggestions."""
    read = db.rows("SELECT * FROM readings WHERE person = ? ORDER BY confidence DESC, figure", person)
    said = stated(db, person)
    read = [row for row in read if not said.refuses(row["name"])]
    readings = [row for row in respelt(db, person, read, said.names) if not said.refuses(row["name"])]
    ((present, videos),) = db.rows("SELECT figures, videos FROM people WHERE id = ?", person)
    candidates = weigh_names(map(reading_of, (row for row in readings if row["source"] != ENROLMENT)), videos)
    given = said.names if present else ()
    names = dict.fromkeys(given, 1.0) or _inferred(readings, candidates)

    name, keys = next(iter(names), None), set(map(name_key, names))
    fitting = [row for row in readings if name_key(row["name"]) in keys]
    fitting.sort(key=lambda row: (row["source"] != ENROLMENT, row["name"] != name))
    db.run(
        "UPDATE people SET name = ?, description = ?, named_by = ? WHERE id = ?",
        name,
        next((row["description"] for row in fitting if row["description"]), None),
        fitting[0]["figure"] if fitting and not given else None,
        person,
    )
    others = {each.forms[0]: each.probability for each in candidates if name_key(each.forms[0]) not in keys}
    for table, found in (("names", names), ("suggested_names", others)):
        db.run(f"DELETE FROM {table} WHERE person = ?", person)
        rows = [(name_key(name), person, name, round(probability, 3)) for name, probability in found.items()]
        db.executemany(f"INSERT OR IGNORE INTO {table} VALUES (?, ?, ?, ?)", rows)
    for other in shelve(db, person, read, names, given):
        choose_names(db, other)


def _inferred(readings: list[Any], candidates: list[Candidate]) -> dict[str, float]:
    """Enrolled names, then the likeliest that was read. Its shorter forms are aliases; misreadings aren't."""
    names = {row["name"]: 1.0 for row in readings if row["source"] == ENROLMENT}
    if candidates and (best := candidates[0]).probability >= NAMING_CONFIDENCE:
        names |= {
            form: best.probability for form in best.forms if form not in names and fits(form, best.forms[0])
        }
    return names
