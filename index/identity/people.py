"""People: their ids, the names that they carry, and their totals."""

import re
from collections.abc import Iterable
from typing import Any

from index.identity.naming import choose_names
from index.identity.roles import settle_roles
from index.identity.statements import stated
from index.records.answers import Person
from index.records.reports import shown_seconds
from index.storage.database import Database

ID = re.compile(r"[pP]([0-9]{1,18})")


def shown_id(person: int) -> str:
    return f"p{person}"


def new_person(db: Database) -> int:
    return db.insert("people", figures=0)


def current(db: Database, person: int) -> int:
    """Who a person has become through merges."""
    while successor := db.value("SELECT successor FROM people WHERE id = ?", person):
        person = successor
    return person


def carried_names(db: Database, person: int) -> list[str]:
    sql = """SELECT names.name FROM names JOIN people ON id = person WHERE person = ?
             ORDER BY names.name != people.name, key"""
    return db.column(sql, person)


def refresh(db: Database, people: Iterable[int]) -> None:
    """Work out again the roles, names and totals of people whose figures or edits have changed."""
    for person in set(people) | settle_roles(db):
        db.run(
            """UPDATE people SET (figures, videos, screen_seconds, speaking_seconds) = (
                   SELECT count(*), count(DISTINCT video), total(screen_seconds), total(speaking_seconds)
                   FROM figures WHERE person = people.id)
               WHERE id = ?""",
            person,
        )
        choose_names(db, person)
        said = stated(db, person)
        db.run(
            """UPDATE people SET ignored = ?, authority = nullif(?, ''),
                                 description = nullif(coalesce(?, description), '') WHERE id = ?""",
            *(said.ignored, said.authority, said.description, person),
        )


def person_of(db: Database, row: Any) -> Person:
    aliases = tuple(carried_names(db, row["id"])[1:]) if row["name"] else ()
    seen, heard = (shown_seconds(round(row[time] * 1000)) for time in ("screen_seconds", "speaking_seconds"))
    ((authority, ignored),) = db.rows("SELECT authority, ignored FROM people WHERE id = ?", row["id"])
    facts = row["name"], aliases, row["description"], row["videos"], seen, heard
    return Person(shown_id(row["id"]), *facts, authority=authority, ignored=bool(ignored))


def person_by_id(db: Database, person: int) -> Person:
    return person_of(db, db.rows("SELECT * FROM people WHERE id = ?", person)[0])
