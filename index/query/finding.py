"""Find people by id or by name, and say what else might have been meant."""

import re
from collections.abc import Iterable
from itertools import product
from typing import Any

from index.errors import RetrieveError
from index.identity.people import ID, current, shown_id
from index.records.names import closest, name_key
from index.storage.database import IN_LIST, Database, listed

# How many names a message offers, and how alike (0..100) a spelling must be to be offered.
MOST_OFFERED = 10
NEAR_SPELLING = 70
URI = re.compile(r"(https?://|(urn|ark|info):)\S+$", re.IGNORECASE)
# An item, alone or in the address of its page or of itself.
WIKIDATA = re.compile(r"(?://www\.wikidata\.org/\w+/)?(Q[0-9]+)")


class NobodyFound(RetrieveError):
    """No one person answers to what was asked for. `choices` are the names to try."""

    def __init__(self, message: str, choices: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)


class UnknownName(NobodyFound):
    """Nobody at all carries the name."""


def find_people(db: Database, who: str) -> list[int]:
    return list(match_people(db, who))


def match_people(db: Database, who: str) -> dict[int, float]:
    """Whoever has this id or authority id, or carries this name, with the probability that it is theirs."""
    if match := ID.fullmatch(who.strip()):
        person = current(db, int(match[1]))
        figures = db.value("SELECT figures FROM people WHERE id = ?", person)
        if not figures:
            raise NobodyFound(f"{who} is {'not' if figures is None else 'no longer'} in the library.")
        return {person: 1.0}
    if URI.match(who.strip()) or WIKIDATA.fullmatch(who.strip()):
        if people := _with_authority(db, who):
            return dict.fromkeys(people, 1.0)
        raise NobodyFound(f"Nobody has the id {who}. `retrieve name PERSON NAME --id URI` gives one.")
    key, exact = name_key(who), _carriers(db, who)
    fitting = _closest(who, exact) if exact else _names_with(db, [f" {word} " for word in key.split()])
    found = {row["person"]: row["probability"] for row in sorted(fitting, key=lambda row: row["probability"])}
    if len(found) == 1 or len({name_key(row["name"]) for row in fitting}) == 1:
        return dict(sorted(found.items()))
    if fitting:
        names = sorted({row["name"] for row in fitting})
        raise NobodyFound(f'Several names fit "{who}". Choose one: {_offer(names)}.', names)
    near = _near_names(db, key)
    raise UnknownName(f'Nobody is called "{who}".' + (f" Did you mean {_offer(near)}?" if near else ""), near)


def find_person(db: Database, who: str) -> int:
    people = find_people(db, who)
    if len(people) > 1:
        ids = [shown_id(person) for person in people]
        raise NobodyFound(f'{len(ids)} people are called "{who}". Choose one by id: {_offer(ids)}.', ids)
    return people[0]


def people_known_as(db: Database, who: str) -> list[int]:
    """By an id or a whole name, never by a part of one. Wikidata's ids may lack their address."""
    if match := ID.fullmatch(who):
        return db.column("SELECT id FROM people WHERE id = ? AND figures", current(db, int(match[1])))
    if URI.match(who) or WIKIDATA.fullmatch(who):
        return _with_authority(db, who)
    return [row["person"] for row in _closest(who, _carriers(db, who))]


def _carriers(db: Database, name: str) -> list[Any]:
    sql = "SELECT person, name, probability FROM names WHERE key = ?"
    # Captions leave the space out of a Chinese, Japanese or Korean name.
    return db.rows(sql, name_key(name)) or db.rows(sql, name_key(name.replace(" ", "")))


def _with_authority(db: Database, uri: str) -> list[int]:
    """An address is the same over http and https, and with or without a last slash."""
    bare = [re.sub("^https?:", "", uri.strip().rstrip("/"), flags=re.IGNORECASE)]
    if item := WIKIDATA.fullmatch(bare[0]):
        bare = [f"//www.wikidata.org/{place}/{item[1]}" for place in ("entity", "wiki")]
    forms = map("".join, product(("", "http:", "https:"), bare, ("", "/")))
    return db.column(f"SELECT id FROM people WHERE authority {IN_LIST} AND +figures", listed(forms))


def _closest(who: str, carried: list[Any]) -> list[Any]:
    people = closest(who, [(row["person"], row["name"]) for row in carried])
    return [row for row in carried if row["person"] in people]


def _names_with(db: Database, pieces: list[str]) -> list[Any]:
    tests = " AND ".join("instr(' ' || key || ' ', ?)" for _ in pieces[:MOST_OFFERED]) or "0"
    return db.rows(f"SELECT person, name, probability FROM names WHERE {tests}", *pieces[:MOST_OFFERED])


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
