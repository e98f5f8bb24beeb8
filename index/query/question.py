"""Which hits are wanted, and that as conditions in SQL."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from index.query.finding import find_people
from index.query.scope import Scope, narrowed
from index.records.answers import Reason, Role
from index.storage.database import IN_LIST, Database, listed

# Whose hits are wanted, each with the probability that they are the one meant, or with an example's reason.
Sought = Mapping[int, Reason | float]
Phrases = str | tuple[str, ...] | None


class Order(StrEnum):
    SCORE = "score"
    # Oldest first, then videos with no date; within a video, by time.
    DATE = "date"


@dataclass(frozen=True)
class Query:
    """Which hits are wanted, apart from whose."""

    roles: tuple[Role, ...] = ()
    # Names or ids of people who must be in the same shot.
    together_with: tuple[str, ...] = ()
    # A phrase that is said in the hit, or several that all are.
    says: Phrases = None
    scope: Scope = field(default_factory=Scope)
    min_seconds: float = 0.0
    min_score: float = 0.0
    order: Order = Order.SCORE
    limit: int | None = None
    offset: int = 0
    # The same, for text in the picture.
    shows: Phrases = None

    @property
    def has_words(self) -> bool:
        return bool(each_of(self.says) or each_of(self.shows))

    @property
    def end(self) -> int | None:
        """How many hits reach to the end of the page."""
        return self.offset + self.limit if self.limit else None


@dataclass(frozen=True)
class Condition:
    """A test in SQL of the hit `h`."""

    sql: str
    values: tuple[object, ...]


def each_of(phrases: Phrases) -> tuple[str, ...]:
    return (phrases,) if isinstance(phrases, str) else tuple(phrases or ())


def weight_of(match: Reason | float) -> float:
    return (match.confidence or 1.0) if isinstance(match, Reason) else match


def ignored_people(db: Database) -> list[int]:
    return db.column("SELECT id FROM people WHERE ignored")


def videos_with(db: Database, people: Iterable[int], among: list[int] | None) -> list[int]:
    sql = f"SELECT DISTINCT video FROM figures WHERE person {IN_LIST} AND video NOT NULL"
    present = db.column(sql, listed(people))
    return present if among is None else list(set(among) & set(present))


def narrow(db: Database, query: Query) -> tuple[list[int] | None, list[Condition]]:
    """The videos that can have hits, or None for all, and the conditions on role, length and company."""
    videos, conditions = narrowed(db, query.scope), []
    if query.roles:
        conditions.append(Condition(f"h.role {IN_LIST}", (listed(query.roles),)))
    if query.min_seconds:
        conditions.append(Condition("round(h.end - h.start, 3) >= ?", (query.min_seconds,)))
    shares_shot = f"""EXISTS (SELECT 1 FROM figures g CROSS JOIN hits other
        INDEXED BY hits_by_shot ON other.video = h.video AND other.shot = h.shot AND other.figure = g.id
        WHERE g.person {IN_LIST} AND g.video = h.video AND g.person != h.person)"""
    for who in query.together_with:
        company = find_people(db, who)
        videos = videos_with(db, company, videos)
        conditions.append(Condition(shares_shot, (listed(company),)))
    return videos, conditions


def all_of(conditions: Iterable[Condition]) -> Condition:
    own = list(conditions)
    return Condition(" AND ".join(c.sql for c in own) or "1", tuple(value for c in own for value in c.values))
