"""List people by their time on screen, in the whole library or in some of its videos."""

import sqlite3
from dataclasses import replace

from index.identity.people import person_by_id, person_of
from index.records.answers import Person
from index.storage.database import IN_LIST, Database, listed

# Adding up everybody in fewer videos than this takes under 0.1 s.
MANY_VIDEOS = 2000


def list_people(
    db: Database,
    videos: list[int] | None,
    named: bool | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[Person]:
    """Longest on screen first. With `videos`, only their time counts."""
    if limit and videos and len(videos) >= MANY_VIDEOS:
        return _leaders(db, videos, named, limit, offset)
    source = "people WHERE figures > 0"
    if videos is not None:
        source = f"""(SELECT people.id, people.name, people.description, count(DISTINCT video) AS videos,
                             total(figures.screen_seconds) AS screen_seconds,
                             total(figures.speaking_seconds) AS speaking_seconds
                      FROM figures JOIN people ON people.id = person WHERE video {IN_LIST} GROUP BY person)
                     WHERE 1"""
    test = {None: "1", True: "name NOT NULL", False: "name IS NULL"}[named]
    sql = f"SELECT * FROM {source} AND {test} ORDER BY screen_seconds DESC, speaking_seconds DESC, id"
    values = [] if videos is None else [listed(videos)]
    return [person_of(db, row) for row in db.rows(f"{sql} LIMIT ? OFFSET ?", *values, limit or -1, offset)]


def _leaders(db: Database, videos: list[int], named: bool | None, limit: int, offset: int) -> list[Person]:
    """One page of the list, without adding up everybody in many videos.

    Nobody has more time in these videos than in all. So people are taken in order of their whole time, until
    the next one's is less than the page's last has in these.
    """
    ranked = db.execute(
        """SELECT id, screen_seconds FROM people WHERE figures > 0
           AND (name NOT NULL) = coalesce(?, name NOT NULL) ORDER BY screen_seconds DESC""",
        [named],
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
            screen_seconds=round(seen, 2),
            speaking_seconds=round(heard, 2),
        )
        for person, count, seen, heard in leaders[offset:]
    ]
