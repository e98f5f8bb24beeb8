"""From a question to hits."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache
from typing import Any

from index.identity.people import shown_id
from index.query.finding import find_people
from index.query.scope import Scope, narrowed
from index.records.answers import Hit, Reason, Role
from index.records.box import Box
from index.records.spans import Span
from index.storage.database import IN_LIST, Database, listed
from index.storage.speech import find_sayings
from index.storage.videos import video_by_id

# A subtitle belongs to each hit that holds this much of it, or half of it if that is less.
SHARED_SECONDS = 0.5
# Reading all of a person's hits in this many videos is quicker than sifting their best hits for them.
FEW_VIDEOS = 500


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
    says: str | None = None
    scope: Scope = field(default_factory=Scope)
    min_seconds: float = 0.0
    min_score: float = 0.0
    order: Order = Order.SCORE
    limit: int | None = None
    offset: int = 0


@dataclass(frozen=True)
class _Test:
    """A condition in SQL on the hit `h`."""

    sql: str
    values: tuple[object, ...]


def search(db: Database, people: Mapping[int, Reason | None] | None, query: Query) -> list[Hit]:
    """The hits of these people, or of anybody. A reason says how surely a person is the one who is meant."""
    videos = narrowed(db, query.scope)
    company = [find_people(db, who) for who in query.together_with]
    for group in company + ([list(people)] if people is not None and query.says is not None else []):
        present = db.column(f"SELECT DISTINCT video FROM figures WHERE person {IN_LIST}", listed(group))
        videos = present if videos is None else list(set(videos) & set(present))
    tests = _tests(query, company)
    said: dict[tuple[int, int], str] = {}
    if query.says is not None:
        said = _hits_saying(db, query.says, videos)
        videos = sorted({video for video, _ in said})
        pairs = "SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(?)"
        tests.append(_Test(f"(+h.video, +h.number) IN ({pairs})", (listed(said),)))

    found: list[tuple[sqlite3.Row, Reason | None]] = []
    wanted: Iterable[tuple[int | None, Reason | None]] = [(None, None)] if people is None else people.items()
    for person, reason in wanted:
        weight = reason.confidence if reason and reason.confidence else 1.0
        found += [(row, reason) for row in _select(db, person, weight, videos, tests, query)]
    if query.order is Order.DATE:
        found.sort(key=lambda pair: (pair[0]["date"] or "none", pair[0]["video"], pair[0]["start"]))
    else:
        found.sort(key=lambda pair: (-pair[0]["weighted"], pair[0]["video"], pair[0]["start"]))
    page = found[query.offset : query.offset + query.limit if query.limit else None]
    return _hits(db, page, said)


def video_hits(db: Database, video: int) -> list[Hit]:
    rows = sorted(_select(db, None, 1.0, [video], [], Query()), key=lambda row: (row["start"], row["number"]))
    return _hits(db, [(row, None) for row in rows], {})


def _tests(query: Query, company: list[list[int]]) -> list[_Test]:
    tests = []
    if query.roles:
        tests.append(_Test(f"h.role {IN_LIST}", (listed(query.roles),)))
    if query.min_seconds:
        tests.append(_Test("round(h.end - h.start, 3) >= ?", (query.min_seconds,)))
    shares_shot = f"""EXISTS (SELECT 1 FROM figures g CROSS JOIN hits other ON other.figure = g.id
        WHERE g.person {IN_LIST} AND g.video = h.video AND g.person != h.person AND other.shot = h.shot)"""
    return tests + [_Test(shares_shot, (listed(group),)) for group in company]


def _select(
    db: Database,
    person: int | None,
    weight: float,
    videos: list[int] | None,
    tests: list[_Test],
    query: Query,
) -> list[sqlite3.Row]:
    """Read hits in the order that is wanted, so that a limit ends the work early."""
    by_score = query.order is Order.SCORE
    if by_score and person is not None and (videos is None or len(videos) > FEW_VIDEOS):
        source, owner, video = "hits h INDEXED BY hits_by_person", "h", "+h.video"
    else:
        videos_table = "videos v" if by_score else "videos v INDEXED BY videos_by_date"
        source = f"{videos_table} CROSS JOIN figures f ON f.video = v.id CROSS JOIN hits h ON h.figure = f.id"
        owner, video = "f", "v.id" if by_score else "+v.id"
    first = [] if person is None else [_Test(f"{owner}.person = ?", (person,))]
    if videos is not None:
        first.append(_Test(f"{video} {IN_LIST}", (listed(videos),)))
    tests = [*first, _Test("h.score >= ?", (query.min_score / weight,)), *tests]
    order = "h.score DESC, h.video, h.start" if by_score else "v.date IS NULL, v.date, v.id, h.start"
    # The inner query needs nothing but the index. Whole rows are read only for the hits that it chooses.
    return db.rows(
        f"""SELECT hits.*, round(hits.score * ?, 3) AS weighted, date FROM (
                SELECT h.figure, h.number, {"NULL" if by_score else "v.date"} AS date FROM {source}
                WHERE {" AND ".join(test.sql for test in tests)} ORDER BY {order} LIMIT ?
            ) CROSS JOIN hits USING (figure, number)""",
        weight,
        *(value for test in tests for value in test.values),
        query.offset + query.limit if query.limit else -1,
    )


def _hits_saying(db: Database, phrase: str, videos: list[int] | None) -> dict[tuple[int, int], str]:
    """The words said, by video and hit number."""
    texts: dict[tuple[int, int], list[str]] = defaultdict(list)
    for saying in find_sayings(db, phrase, videos):
        heard = db.rows(
            """SELECT number, start, end FROM figures f CROSS JOIN hits ON figure = f.id
               WHERE f.video = ? AND position = coalesce(?, position) AND role != ?""",
            *(saying.video, saying.figure, Role.SILENT),
        )
        # Without overlap this is negative, and greatest for the nearest hit.
        shared = {number: saying.span.within(Span(start, end)).seconds for number, start, end in heard}
        numbers = [n for n in shared if shared[n] >= min(SHARED_SECONDS, saying.span.seconds / 2)]
        if not numbers and shared and saying.figure is not None:
            numbers = [max(shared, key=shared.__getitem__)]
        for number in numbers:
            texts[saying.video, number].append(saying.text)
    return {hit: " … ".join(dict.fromkeys(lines)) for hit, lines in texts.items()}


def _hits(
    db: Database, found: list[tuple[sqlite3.Row, Reason | None]], said: dict[tuple[int, int], str]
) -> list[Hit]:
    video_of = cache(lambda video: video_by_id(db, video))

    @cache
    def figure_of(figure: int) -> tuple[Any, tuple[Reason, ...]]:
        """A figure, and why it is that person."""
        (row,) = db.rows(
            """SELECT f.*, p.name AS shown, named_by,
                      EXISTS (SELECT 1 FROM names WHERE key = name_key AND person = p.id) AS self_named
               FROM figures f JOIN people p ON p.id = f.person WHERE f.id = ?""",
            figure,
        )
        reasons = []
        if namer := figure if row["self_named"] else row["named_by"]:
            sql = "SELECT source, video, named_at, confidence FROM figures WHERE id = ?"
            ((source, video, time, confidence),) = db.rows(sql, namer)
            reasons.append(
                Reason(source, video_of(video).path, time, confidence) if video else Reason(source)
            )
        if row["pinned"] or (row["shown"] and not namer):
            reasons.append(Reason("user"))
        if row["link"] and not row["pinned"]:
            reasons.append(Reason(row["link"], video_of(row["video"]).path, None, row["trust"]))
        return row, tuple(reasons)

    hits = []
    for row, example in found:
        video, (figure, reasons) = video_of(row["video"]), figure_of(row["figure"])
        cues = (Reason(cue, video.path, row["start"]) for cue in row["cues"].split(",") if cue)
        hits.append(
            Hit(
                person=shown_id(row["person"]),
                name=figure["shown"],
                video=video,
                number=row["number"],
                figure=figure["position"],
                shot=row["shot"],
                span=Span(row["start"], row["end"]),
                role=Role(row["role"]),
                score=row["weighted"],
                box=Box(*json.loads(row["box"])) if row["box"] else None,
                evidence=(*([example] if example else []), *reasons, *cues),
                says=said.get((row["video"], row["number"])),
            )
        )
    return hits
