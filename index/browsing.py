"""What someone who browses the library needs besides hits: totals, completions and the sources of names."""

import sqlite3
from dataclasses import dataclass, replace
from pathlib import Path

from index.database import IN_LIST, Database, listed
from index.names import name_key
from index.people import ID, current, given_names, list_people, narrowed, person_by_id
from index.records import Person, Video
from index.videos import Scope, as_path, video_by_id

# No name has more words than this, and each word is a test on every name.
MOST_WORDS = 8
# Adding up everybody in fewer videos than this takes under 0.1 s.
MANY_VIDEOS = 2000


@dataclass(frozen=True)
class Overview:
    videos: int
    seconds: float
    people: int
    unnamed: int
    channels: tuple[str, ...]


@dataclass(frozen=True)
class Reading:
    """A place where a person's name was read. What a user said or enrolled has no video or time."""

    name: str
    source: str
    video: Video | None = None
    time: float | None = None
    confidence: float | None = None


def overview(db: Database) -> Overview:
    channels = db.rows("SELECT channel, count(*), total(seconds) FROM videos GROUP BY channel")
    ((people, named),) = db.rows("SELECT count(*), count(name) FROM people NOT INDEXED WHERE figures > 0")
    return Overview(
        videos=sum(count for _, count, _ in channels),
        seconds=sum(seconds for _, _, seconds in channels),
        people=people,
        unnamed=people - named,
        channels=tuple(channel for channel, _, _ in channels if channel),
    )


def page_of_people(db: Database, scope: Scope, named: bool | None, limit: int, offset: int) -> list[Person]:
    """The same as `list_people`, without adding up everybody in a wide scope.

    Nobody has more time in a scope than in all. So people are taken in order of their whole time, until the
    next one's is less than the page's last has in the scope.
    """
    videos = narrowed(db, scope)
    if videos is None or len(videos) < MANY_VIDEOS:
        return list_people(db, videos, named, limit, offset)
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


def complete(db: Database, typed: str, limit: int) -> list[Person]:
    """Whoever has this id, or a name with words that start as the typed ones do. Longest on screen first."""
    if match := ID.fullmatch(typed.strip()):
        found = db.column("SELECT id FROM people WHERE id = ? AND figures", current(db, int(match[1])))
    else:
        starts = [f" {word}" for word in name_key(typed).split()[:MOST_WORDS]]
        tests = " AND ".join("instr(' ' || key, ?)" for _ in starts) or "0"
        sql = f"""SELECT id FROM people WHERE id IN (SELECT person FROM names WHERE {tests})
                  ORDER BY screen_seconds DESC, speaking_seconds DESC LIMIT ?"""
        found = db.column(sql, *starts, limit)
    return [person_by_id(db, person) for person in found]


def readings(db: Database, person: int, limit: int) -> list[Reading]:
    """Why a person carries their names: what a user said, then the surest readings."""
    keys = listed(db.column("SELECT key FROM names WHERE person = ?", person))
    rows = db.rows(
        f"""SELECT name, source, video, named_at, confidence FROM figures WHERE id IN (
                SELECT id FROM figures WHERE person = ? AND name_key {IN_LIST}
                ORDER BY confidence DESC LIMIT ?)
            ORDER BY confidence DESC""",
        *(person, keys, limit),
    )
    return [Reading(name, "user") for name in given_names(db, person)[:1]] + [
        Reading(name, source, video_by_id(db, video), time, confidence) if video else Reading(name, source)
        for name, source, video, time, confidence in rows
    ]


def poster(db: Database, video: int, time: float | None) -> bytes | None:
    """The thumbnail of the shot at `time`, or else of the middle shot, since the first is so often black."""
    if time is None:
        shot = db.value("SELECT max(number) / 2 FROM shots WHERE video = ?", video)
    else:
        shot = db.value("SELECT max(number) FROM shots WHERE video = ? AND start <= ?", video, time)
    return db.value("SELECT thumbnail FROM shots WHERE video = ? AND number = ?", video, shot) or None


def copies(db: Database, video: int) -> dict[Path, str]:
    """The files that held a video, each with its stamp at the time."""
    rows = db.rows("SELECT path, stamp FROM files WHERE video = ?", video)
    return {as_path(path): stamp for path, stamp in rows}
