"""What a report can group by: people and what a table says of them, or broadcasts and their columns."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from index.errors import RetrieveError
from index.query.finding import people_known_as
from index.records.names import plain_words
from index.records.reports import MEASURES
from index.storage.database import Database

PERSON, ROLE = "person", "role"
Details = Mapping[str, str]
# How to read each group from a broadcast.
_OF_BROADCAST: dict[str, Callable[[sqlite3.Row], str | None]] = {
    "channel": lambda row: row["channel"],
    "programme": lambda row: row["programme"],
    "year": lambda row: row["date"] and row["date"][:4],
    "month": lambda row: row["date"] and row["date"][:7],
    "day": lambda row: row["date"],
    "video": lambda row: os.fsdecode(row["path"]).encode(errors="replace").decode(),
}
_SYNONYMS = {"date": "day", "program": "programme", "people": PERSON, "speaker": PERSON}
GROUPS = (PERSON, ROLE, *_OF_BROADCAST)


@dataclass(frozen=True)
class Entry:
    """What a table of people says of one of them."""

    name: str | None
    # A person's id or an authority id, which goes before the name.
    id: str | None
    details: Details


@dataclass(frozen=True)
class Group:
    """A person or a role, unless it has labels."""

    field: str
    of_broadcasts: list[str | None] | None = None
    of_people: dict[int, str] | None = None


def match_entries(db: Database, entries: Iterable[Entry]) -> tuple[list[tuple[int, Entry]], list[str]]:
    """Each person with each of their entries, and the entries that are nobody's."""
    matched, unmatched = [], []
    for entry in entries:
        people = people_known_as(db, entry.id or "") or people_known_as(db, entry.name or "")
        matched += [(person, entry) for person in people]
        unmatched += [] if people else [entry.name or entry.id or ""]
    return matched, unmatched


def groups_of(
    by: Sequence[str],
    broadcasts: Sequence[sqlite3.Row],
    entries: Sequence[Entry],
    matched: Sequence[tuple[int, Entry]],
    catalogued: Callable[[], Iterable[str]],
) -> list[Group]:
    """`catalogued` gives the headings of the whole library, since the broadcasts may have none of them."""
    groups: dict[str, Group] = {}
    listed = list(dict.fromkeys(heading for entry in entries for heading in entry.details))
    for typed in filter(None, map(str.strip, by)):
        key = _key(typed)
        # A column's field must not take the place of one that rows have anyway.
        field = f"{typed} (column)" if typed in ("name", "authority", *MEASURES) else typed
        if (own := _SYNONYMS.get(key, key)) in GROUPS:
            labels = list(map(_OF_BROADCAST[own], broadcasts)) if own in _OF_BROADCAST else None
            groups[own] = Group(own, labels)
        elif key in map(_key, listed):
            groups[key] = Group(field, of_people=_labels(matched, typed))
        elif key in map(_key, headings := list(catalogued())):
            groups[key] = Group(field, [_cell(json.loads(row["details"]), key) for row in broadcasts])
        else:
            raise RetrieveError(
                f'There is no "{typed}" to group by. Choose from {", ".join([*GROUPS, *listed, *headings])}.'
                + ("" if entries else " The columns of a table of people come with --people FILE.")
            )
    return list(groups.values()) or [Group(PERSON)]


def _labels(matched: Sequence[tuple[int, Entry]], typed: str) -> dict[int, str]:
    labels: dict[int, str] = {}
    for person, entry in matched:
        label = _cell(entry.details, _key(typed))
        if label and labels.setdefault(person, label).casefold() != label.casefold():
            raise RetrieveError(
                f"The table of people gives {entry.name or entry.id} both {labels[person]} and {label} as "
                f"{typed}. Keep one row, or tell namesakes apart with a column of ids."
            )
    return labels


def _cell(details: Details, key: str) -> str | None:
    return next((cell for heading, cell in details.items() if _key(heading) == key), None)


@cache
def _key(heading: str) -> str:
    return "".join(plain_words(heading))
