"""List people by their time on screen, in the whole library or in some of its videos."""

import sqlite3
from dataclasses import dataclass, replace

from index.identity.people import person_by_id, person_of
from index.records.answers import Person
from index.records.reports import shown_seconds
from index.storage.database import IN_LIST, Database, listed

# Adding up everybody in fewer videos than this takes under 0.1 s.
MANY_VIDEOS = 2000
# Someone with no name who is seen and heard for less than this in the whole library is a passer-by.
FLEETING_SECONDS = 3
# Of a row of `people`. Someone whom a user has edited matters, however briefly they appear.
IS_FLEETING = f"""(max(people.screen_seconds, people.speaking_seconds) < {FLEETING_SECONDS}
    AND people.name IS NULL AND NOT EXISTS (SELECT 1 FROM figures WHERE person = people.id AND pinned))"""


@dataclass(frozen=True)
class Listed:
    """Which people are listed."""

    named: bool | None = None
    fleeting: bool = True
    # The ignored in place of the others.
    ignored: bool = False

    @property
    def sql(self) -> str:
        name = {None: "1", True: "people.name NOT NULL", False: "people.name IS NULL"}[self.named]
        brief = "1" if self.fleeting or self.ignored else f"NOT {IS_FLEETING}"
        return f"people.figures > 0 AND {name} AND {brief} AND +people.ignored = {int(self.ignored)}"


def list_people(
    db: Database,
    videos: list[int] | None,
    which: Listed = Listed(),
    limit: int | None = None,
    offset: int = 0,
) -> list[Person]:
    """Longest on screen first. With `videos`, only their time counts."""
    if limit and videos and len(videos) >= MANY_VIDEOS:
        return _leaders(db, videos, which, limit, offset)
    source = f"people WHERE {which.sql}"
    if videos is not None:
        source = f"""(SELECT people.id, people.name, people.description, count(DISTINCT video) AS videos,
                             total(f.screen_seconds) AS screen_seconds,
                             total(f.speaking_seconds) AS speaking_seconds
                      FROM figures f CROSS JOIN people ON people.id = f.person
                      WHERE video {IN_LIST} AND {which.sql} GROUP BY f.person)"""
    sql = f"SELECT * FROM {source} ORDER BY screen_seconds DESC, speaking_seconds DESC, id"
    values = [] if videos is None else [listed(videos)]
    return [person_of(db, row) for row in db.rows(f"{sql} LIMIT ? OFFSET ?", *values, limit or -1, offset)]


def fleeting_people(db: Database, videos: list[int] | None) -> list[int]:
    sql = f"""SELECT id FROM people WHERE figures > 0 AND screen_seconds < {FLEETING_SECONDS}
              AND {IS_FLEETING} AND NOT ignored"""
    if videos is None:
        return db.column(sql)
    present = f"EXISTS (SELECT 1 FROM figures WHERE person = people.id AND +video {IN_LIST})"
    return db.column(f"{sql} AND {present}", listed(videos))


def _leaders(db: Database, videos: list[int], which: Listed, limit: int, offset: int) -> list[Person]:
    """One page of the list, without adding up everybody in many videos.

    Nobody has more time in these videos than in all. So people are taken in order of their whole time, until
    the next one's is less than the page's last has in these.
    """
    ranked = db.execute(
        f"SELECT id, screen_seconds FROM people WHERE {which.sql} ORDER BY screen_seconds DESC"
    )
    within = f"""SELECT person, count(DISTINCT video), total(screen_seconds), total(speaking_seconds)
                 FROM figures WHERE person {IN_LIST} AND +video {IN_LIST} GROUP BY person"""
    wanted, taken, in_scope = offset + limit, 0, listed(videos)
    leaders: list[sqlite3.Row] = []
    while batch := ranked.fetchmany(max(wanted, taken // 2)):
        if len(leaders) == wanted and batch[0]["screen_seconds"] < leaders[-1][2]:
            break
        taken += len(batch)
        leaders += db.rows(within, listed(row["id"] for row in batch), in_scope)
        leaders = sorted(leaders, key=lambda row: (-row[2], -row[3], row[0]))[:wanted]
    return [
        replace(
            person_by_id(db, person),
            videos=count,
            screen_seconds=shown_seconds(round(seen * 1000)),
            speaking_seconds=shown_seconds(round(heard * 1000)),
        )
        for person, count, seen, heard in leaders[offset:]
    ]
