"""From a question to hits."""

import sqlite3
from collections.abc import Iterator

from index.query.hits import Found, hits_of
from index.query.question import Condition, Order, Query, Sought, all_of, ignored_people, narrow, weight_of
from index.query.scope import Scope, first_dates
from index.records.answers import Hit
from index.storage.database import IN_LIST, Database, listed

# Reading all of a person's hits in this many videos is quicker than sifting their best hits for them.
FEW_VIDEOS = 500
# Sorting anyone's hits in this many videos takes a few milliseconds.
VIDEOS_AT_ONCE = 100


def search(db: Database, people: Sought | None, query: Query) -> list[Hit]:
    """The hits of these people, or of anybody who is not ignored."""
    found = list(find(db, people, query))
    if query.order is Order.DATE:
        dates = first_dates(db, query.scope, {each.video for each in found})
        found.sort(key=lambda each: (dates[each.video], each.video, each.span.start))
    else:
        found.sort(key=lambda each: (-each.score, each.video, each.span.start))
    return hits_of(db, found[query.offset : query.end], query.scope)


def video_hits(db: Database, video: int) -> list[Hit]:
    rows = _select(db, None, 1.0, [video], [_not_ignored(db)], Query())
    rows.sort(key=lambda row: (row["start"], row["number"]))
    return hits_of(db, [Found.of(row, 1.0) for row in rows], Scope())


def find(db: Database, people: Sought | None, query: Query) -> Iterator[Found]:
    """At least the first `query.end` hits, in no order."""
    if query.has_words:
        from index.query.quoting import find_quoted

        yield from find_quoted(db, people, query)
        return
    videos, conditions = narrow(db, query)
    if people is None:
        yield from (
            Found.of(r, 1.0) for r in _select(db, None, 1.0, videos, [*conditions, _not_ignored(db)], query)
        )
    for person, match in (people or {}).items():
        rows = _select(db, person, weight_of(match), videos, conditions, query)
        yield from (Found.of(row, match) for row in rows)


def _not_ignored(db: Database) -> Condition:
    return Condition(f"+h.person NOT {IN_LIST}", (listed(ignored_people(db)),))


def _select(
    db: Database,
    person: int | None,
    weight: float,
    videos: list[int] | None,
    conditions: list[Condition],
    query: Query,
) -> list[sqlite3.Row]:
    """Read hits in the order that is wanted, so that a limit ends the work early."""
    if query.min_score:
        # The first test lets the index end the work, and the second is of the score as it is shown.
        values = (query.min_score - 0.001) / weight, weight, query.min_score
        conditions = [Condition("h.score >= ? AND round(h.score * ?, 3) >= ?", values), *conditions]

    def read(source: str, order: str, *values: object) -> list[sqlite3.Row]:
        """The inner query needs nothing but the index. Whole rows are read only for the hits it chooses."""
        where = all_of(conditions)
        return db.rows(
            f"""SELECT hits.*, round(hits.score * ?, 3) AS weighted FROM (
                    SELECT h.figure, h.number FROM {source} AND {where.sql} ORDER BY {order} LIMIT ?
                ) CROSS JOIN hits USING (figure, number)""",
            *(weight, *values, *where.values, query.end or -1),
        )

    by_score, best_first = query.order is Order.SCORE, "h.score DESC, h.video, h.start"
    if by_score and person is not None and (videos is None or len(videos) > FEW_VIDEOS):
        own = "hits h INDEXED BY hits_by_person WHERE h.person = ?"
        if videos is None:
            return read(own, best_first, person)
        return read(f"{own} AND +h.video {IN_LIST}", best_first, person, listed(videos))

    whose, who = ("1", ()) if person is None else ("f.person = ?", (person,))
    hits = f"CROSS JOIN hits h ON h.figure = f.id WHERE {whose}"
    if videos is None:
        every = f"videos v INDEXED BY videos_by_date CROSS JOIN figures f ON f.video = v.id {hits}"
        return read(every, best_first if by_score else "v.date IS NULL, v.date, v.id, h.start", *who)
    some = f"json_each(?) v CROSS JOIN figures f ON f.video = v.value {hits}"
    if by_score:
        return read(some, best_first, listed(videos), *who)
    # A video's date is that of its first broadcast in the scope, which no index holds.
    dates = first_dates(db, query.scope, videos)
    ordered, rows = sorted(videos, key=lambda video: (dates[video], video)), list[sqlite3.Row]()
    for first in range(0, len(ordered), VIDEOS_AT_ONCE):
        if not query.end or len(rows) < query.end:
            rows += read(some, "v.key, h.start", listed(ordered[first : first + VIDEOS_AT_ONCE]), *who)
    return rows
