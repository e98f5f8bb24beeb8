"""What their names say about whether two groups of figures are one person."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from index.identity.candidates import SURE, Reading, credited, is_misreading, weigh_names
from index.identity.naming import ENROLMENT, reading_of
from index.records.mentions import NAMING_CONFIDENCE
from index.records.names import fits, identity_key, is_full, name_key
from index.storage.database import IN_LIST, Database, listed

# The log-odds that two people with the same full name are one, before their faces are compared.
SAME_NAME = 5.5
# A user may well call someone other than the caption does, but it counts against a link.
OTHER_NAME = -4.0


@dataclass(frozen=True)
class Names:
    """What a group of figures is called: in videos, and by a user."""

    read: tuple[Reading, ...] = ()
    given: frozenset[str] = frozenset()
    # Whether the user's names have replaced those that were read.
    replaced: bool = False

    def __or__(self, other: "Names") -> "Names":
        return Names(self.read + other.read, self.given | other.given, self.replaced or other.replaced)

    def pinned(self, given: Iterable[str]) -> "Names":
        """For figures that an edit has tied to a person, to whom the user gave these names, if any."""
        names = frozenset(given) or self.given
        return Names(self.read, names, bool(names))

    @cached_property
    def written(self) -> dict[str, float]:
        """The probability of each name from the videos that is likelier than not."""
        likely = (each for each in weigh_names(self.read) if each.probability >= NAMING_CONFIDENCE)
        return {form: candidate.probability for candidate in likely for form in candidate.forms}

    @cached_property
    def all(self) -> frozenset[str]:
        return self.given if self.replaced else self.given.union(self.written)

    @property
    def keys(self) -> set[str]:
        """By which to look for namesakes in the library."""
        return set(map(name_key, self.all))


def names_of(db: Database, figures: Iterable[int]) -> Names:
    return _load(db, f"id {IN_LIST}", listed(figures))


def names_of_person(db: Database, person: int) -> Names:
    return _load(db, "person = ?", person)


def among_lookalikes(own: Names, lookalikes: Iterable[Names]) -> Names:
    """A group's names, less those that prove to be credits beside the names of groups with its face."""
    false = credited([*own.read, *(reading for names in lookalikes for reading in names.read)])
    return replace(own, read=tuple(reading for reading in own.read if reading.name not in false))


def name_log_odds(first: Names, second: Names, together: bool) -> float:
    """Above 0 they share a name, and this takes the place of the prior. Otherwise it adds to the evidence.

    `together` says that one video has both, where even a first name is enough.
    """
    if not (first.all or first.written) or not (second.all or second.written):
        return 0.0
    shared = _shared(first.all, second.all)
    if any(together or is_full(name_key(name)) for name in shared) or _shared(first.given, second.given):
        return SAME_NAME
    if _differ(first.given, second.given):
        return -math.inf
    if _shared(first.written, second.written):
        return 0.0
    if _differ(first.written, second.written):
        ours, theirs = max(first.written.values()), max(second.written.values())
        return -math.inf if min(ours, theirs) >= SURE else math.log(1 - ours * theirs)
    return OTHER_NAME if _differ(first.all, second.all) else 0.0


def _load(db: Database, test: str, value: object) -> Names:
    sql = f"SELECT name, confidence, video, spelling, source FROM figures WHERE {test} AND name_key NOT NULL"
    rows = db.rows(sql, value)
    return Names(
        tuple(reading_of(row) for row in rows if row["source"] != ENROLMENT and row["spelling"] >= SURE),
        frozenset(row["name"] for row in rows if row["source"] == ENROLMENT),
    )


def _shared(ours: Iterable[str], theirs: Iterable[str]) -> list[str]:
    keys = set(map(identity_key, theirs))
    return [name for name in ours if identity_key(name) in keys]


def _differ(ours: Iterable[str], theirs: Iterable[str]) -> bool:
    """Whether both have names, and no name of one could be a form of the other's fullest."""
    ours, theirs = ([n for n in names if is_full(name_key(n))] or list(names) for names in (ours, theirs))
    alike = (fits(one, other) or is_misreading(one, other) for one in ours for other in theirs)
    return bool(ours and theirs) and not any(alike)
