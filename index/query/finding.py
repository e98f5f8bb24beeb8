"""Find people by id or by name, and say what else might have been meant."""

from collections.abc import Iterable
from typing import Any

from index.errors import RetrieveError
from index.identity.people import ID, current, shown_id
from index.records.names import name_key
from index.storage.database import Database

# How many names a message offers, and how alike (0..100) a spelling must be to be offered.
MOST_OFFERED = 10
NEAR_SPELLING = 70


class NobodyFound(RetrieveError):
    """No one person answers to what was asked for. `choices` are the names to try."""

    def __init__(self, message: str, choices: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)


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
