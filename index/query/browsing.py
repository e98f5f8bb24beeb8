"""What someone who browses the library needs besides hits: totals, completions and the sources of names."""

from dataclasses import dataclass

from index.identity.naming import given_names
from index.identity.people import ID, current, person_by_id
from index.records.answers import Person, Video
from index.records.names import name_key
from index.storage.database import IN_LIST, Database, listed
from index.storage.videos import video_by_id

# No name has more words than this, and each word is a test on every name.
MOST_WORDS = 8


@dataclass(frozen=True)
class Overview:
    videos: int
    seconds: float
    people: int
    unnamed: int
    channels: tuple[str, ...]


@dataclass(frozen=True)
class NameSource:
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


def readings(db: Database, person: int, limit: int) -> list[NameSource]:
    """Why a person carries their names: what a user said, then the surest readings."""
    keys = listed(db.column("SELECT key FROM names WHERE person = ?", person))
    rows = db.rows(
        f"""SELECT name, source, video, named_at, confidence FROM figures WHERE id IN (
                SELECT id FROM figures WHERE person = ? AND name_key {IN_LIST}
                ORDER BY confidence DESC LIMIT ?)
            ORDER BY confidence DESC""",
        *(person, keys, limit),
    )
    return [NameSource(name, "user") for name in given_names(db, person)[:1]] + [
        NameSource(name, source, video_by_id(db, video), time, confidence)
        if video
        else NameSource(name, source)
        for name, source, video, time, confidence in rows
    ]
