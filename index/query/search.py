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
    return hits_of(db, (Found.of(row, 1.0) for row in rows), Scope())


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
    by_score, owned = query.order is Order.SCORE, "CROSS JOIN hits h ON h.figure = f.id"
    first: list[Condition] = []
    source_values: tuple[str, ...] = ()
    if by_score and person is not None and (videos is None or len(videos) > FEW_VIDEOS):
        source, owner, order = "hits h INDEXED BY hits_by_person", "h", "h.score DESC, h.video, h.start"
        first += [] if videos is None else [Condition(f"+h.video {IN_LIST}", (listed(videos),))]
    elif videos is None:
        table = "videos v" if by_score else "videos v INDEXED BY videos_by_date"
        source, owner = f"{table} CROSS JOIN figures f ON f.video = v.id {owned}", "f"
        order = "h.score DESC, h.video, h.start" if by_score else "v.date IS NULL, v.date, v.id, h.start"
    else:
        # A video's date is that of its first broadcast in the scope, which no index holds.
        dates = {} if by_score else first_dates(db, query.scope, videos)
        source_values = (listed(sorted(videos, key=lambda video: (dates.get(video, ""), video))),)
        source, owner = f"json_each(?) v CROSS JOIN figures f ON f.video = v.value {owned}", "f"
        order = "h.score DESC, h.video, h.start" if by_score else "v.rowid, h.start"
    first += [] if person is None else [Condition(f"{owner}.person = ?", (person,))]
    if query.min_score:
        first.append(Condition("round(h.score * ?, 3) >= ?", (weight, query.min_score)))
    where = all_of([*first, *conditions])
    # The inner query needs nothing but the index. Whole rows are read only for the hits that it chooses.
    return db.rows(
        f"""SELECT hits.*, round(hits.score * ?, 3) AS weighted FROM (
                SELECT h.figure, h.number FROM {source} WHERE {where.sql} ORDER BY {order} LIMIT ?
            ) CROSS JOIN hits USING (figure, number)""",
        *(weight, *source_values, *where.values, query.end or -1),
    )
