"""People: their ids, the names that they carry, and their totals."""

import json
import re
from collections.abc import Iterable
from typing import Any

from index.errors import RetrieveError
from index.records.answers import Person
from index.records.names import fullest, name_key
from index.storage.database import Database

ID = re.compile(r"[pP]([0-9]{1,18})")
# The source of a name that came with enrolled photos or clips.
ENROLMENT = "enrolment"
# How many names a message offers, and how alike (0..100) a spelling must be to be offered.
MOST_OFFERED = 10
NEAR_SPELLING = 70


class NobodyFound(RetrieveError):
    """No one person answers to what was asked for. `choices` are the names to try."""

    def __init__(self, message: str, choices: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)


def shown_id(person: int) -> str:
    return f"p{person}"


def new_person(db: Database) -> int:
    return db.insert("people", figures=0)


def current(db: Database, person: int) -> int:
    """Who a person has become through merges."""
    while successor := db.value("SELECT successor FROM people WHERE id = ?", person):
        person = successor
    return person


def given_names(db: Database, person: int) -> list[str]:
    """The name and aliases that a user last gave, which replace all others."""
    names = db.value("SELECT names FROM edits WHERE person = ? AND names NOT NULL ORDER BY id DESC", person)
    return list(json.loads(names or "[]"))


def carried_names(db: Database, person: int) -> list[str]:
    sql = """SELECT names.name FROM names JOIN people ON id = person WHERE person = ?
             ORDER BY names.name != people.name, key"""
    return db.column(sql, person)


def refresh(db: Database, people: Iterable[int]) -> None:
    """Work out again the names and totals of people whose figures or edits have changed."""
    for person in set(people):
        db.run(
            """UPDATE people SET (figures, videos, screen_seconds, speaking_seconds) = (
                   SELECT count(*), count(DISTINCT video), total(screen_seconds), total(speaking_seconds)
                   FROM figures WHERE person = people.id)
               WHERE id = ?""",
            person,
        )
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


def find_people(db: Database, who: str) -> list[int]:
    """The person with this id, or everyone who carries this name."""
    if match := ID.fullmatch(who.strip()):
        person = current(db, int(match[1]))
        figures = db.value("SELECT figures FROM people WHERE id = ?", person)
        if not figures:
            raise NobodyFound(f"{who} is {'not' if figures is None else 'no longer'} in the library.")
        return [person]
    key = name_key(who)
    if exact := db.column("SELECT person FROM names WHERE key = ?", key):
        return exact
    fitting = _names_with(db, [f" {word} " for word in key.split()])
    people = sorted({person for person, _ in fitting})
    if len(people) == 1 or len({name_key(name) for _, name in fitting}) == 1:
        return people
    if fitting:
        names = sorted({name for _, name in fitting})
        raise NobodyFound(f'Several names fit "{who}". Choose one: {_offer(names)}.', names)
    near = _near_names(db, key)
    raise NobodyFound(f'Nobody is called "{who}".' + (f" Did you mean {_offer(near)}?" if near else ""), near)


def find_person(db: Database, who: str) -> int:
    people = find_people(db, who)
    if len(people) > 1:
        ids = [shown_id(person) for person in people]
        raise NobodyFound(f'{len(ids)} people are called "{who}". Choose one by id: {_offer(ids)}.', ids)
    return people[0]


def _names_with(db: Database, pieces: list[str]) -> list[Any]:
    tests = " AND ".join("instr(' ' || key || ' ', ?)" for _ in pieces[:MOST_OFFERED]) or "0"
    return db.rows(f"SELECT person, name FROM names WHERE {tests}", *pieces[:MOST_OFFERED])


def _near_names(db: Database, key: str) -> list[str]:
    from rapidfuzz import fuzz, process

    keys = db.column("SELECT DISTINCT key FROM names")
    # A lone word is compared with the parts of each name.
    scorer = fuzz.token_ratio if " " in key else fuzz.WRatio
    near = process.extract(key, keys, scorer=scorer, score_cutoff=NEAR_SPELLING)
    return [db.value("SELECT name FROM names WHERE key = ?", found) for found, _, _ in near]


def _offer(names: list[str]) -> str:
    more = len(names) - MOST_OFFERED
    return ", ".join(names[:MOST_OFFERED]) + (f" and {more} more" if more > 0 else "")


def person_of(db: Database, row: Any) -> Person:
    aliases = tuple(carried_names(db, row["id"])[1:]) if row["name"] else ()
    seconds = round(row["screen_seconds"], 2), round(row["speaking_seconds"], 2)
    return Person(shown_id(row["id"]), row["name"], aliases, row["description"], row["videos"], *seconds)


def person_by_id(db: Database, person: int) -> Person:
    return person_of(db, db.rows("SELECT * FROM people WHERE id = ?", person)[0])
