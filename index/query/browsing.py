"""What someone who browses the library needs besides hits: totals, completions and the sources of names."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import islice

from index.identity.naming import given_names
from index.identity.people import ID, current, person_by_id, shown_id
from index.query.ranking import Listed, fleeting_people
from index.records.answers import Person, Role, Sighting, Video
from index.records.names import name_key, plain_words
from index.storage.database import IN_LIST, Database, listed
from index.storage.videos import video_by_id

# No name has more words than this, and each word is a test on every name.
MOST_WORDS = 8
# From this length a word is also found inside another, as Callaghan is in O'Callaghan.
INNER_LETTERS = 4


@dataclass(frozen=True)
class Overview:
    videos: int
    seconds: float
    people: int
    unnamed: int
    channels: tuple[str, ...]
    # They are not among the `people`.
    fleeting: int = 0
    ignored: int = 0
    # Files that could not be indexed.
    failed: int = 0
    last_date: str | None = None


@dataclass(frozen=True)
class NameSource:
    """A place where a person's name was read. What a user said or enrolled has no video or time."""

    name: str
    source: str
    video: Video | None = None
    time: float | None = None
    confidence: float | None = None


def overview(db: Database) -> Overview:
    channels = db.column("SELECT DISTINCT channel FROM broadcasts WHERE channel != '' ORDER BY channel")
    ((videos, seconds),) = db.rows("SELECT count(*), total(seconds) FROM videos")
    shown = Listed(fleeting=False).sql
    ((people, named),) = db.rows(f"SELECT count(*), count(name) FROM people NOT INDEXED WHERE {shown}")
    return Overview(
        *(videos, seconds, people, people - named, tuple(channels)),
        fleeting=len(fleeting_people(db, None)),
        ignored=db.value("SELECT count(*) FROM people WHERE ignored AND +figures"),
        failed=db.value("SELECT count(*) FROM failures"),
        last_date=db.value("SELECT max(date) FROM videos"),
    )


def sightings(db: Database, people: Iterable[int], videos: list[int] | None) -> dict[str, Sighting]:
    """By id, the middle of a long, sure hit of each person, in which they are seen if they ever are."""
    video_of, wanted = cache(lambda video: video_by_id(db, video)), None if videos is None else set(videos)
    found = {}
    for person in people:
        figures = db.execute(
            "SELECT id, video FROM figures WHERE person = ? AND video NOT NULL "
            "ORDER BY screen_seconds DESC, speaking_seconds DESC",
            [person],
        )
        for figure, video in islice((row for row in figures if wanted is None or row[1] in wanted), 1):
            sql = """SELECT round((start + end) / 2, 1) FROM hits WHERE figure = ?
                     ORDER BY role = ?, (end - start) * score DESC"""
            found[shown_id(person)] = Sighting(video_of(video), db.value(sql, figure, Role.OFFSCREEN) or 0.0)
    return found


def complete(db: Database, typed: str, limit: int) -> list[Person]:
    """Whoever has this id, or a name with words that start as the typed ones do, and then that hold them."""
    if match := ID.fullmatch(typed.strip()):
        found = db.column("SELECT id FROM people WHERE id = ? AND figures", current(db, int(match[1])))
    else:
        words = name_key(typed).split()[:MOST_WORDS]
        starts = [f" {word}" for word in words]
        parts = [word if len(word) >= INNER_LETTERS or not word.isascii() else f" {word}" for word in words]
        tests = " AND ".join("instr(' ' || key, ?)" for _ in words) or "0"
        sql = f"""SELECT id FROM names CROSS JOIN people ON id = person WHERE {tests} AND NOT ignored
                  GROUP BY id ORDER BY max({tests}) DESC, screen_seconds DESC, speaking_seconds DESC
                  LIMIT ?"""
        found = db.column(sql, *parts, *starts, limit)
    return [person_by_id(db, person) for person in found]


def videos_called(db: Database, typed: str, among: list[int] | None) -> list[int]:
    """Those with a file whose name holds each typed word, whatever its case, accents and punctuation."""
    if not (words := plain_words(typed)):
        return []
    # Making a name plain is slow, so SQLite first sifts the paths that are ASCII.
    rows = db.rows(
        """SELECT video, path FROM (SELECT video, path, CAST(path AS TEXT) AS text FROM files)
           WHERE instr(lower(replace(text, '''', '')), ?) OR length(text) != length(path)""",
        max(words, key=len),
    )
    found = {video for video, path in rows if all(word in _plain_name(path) for word in words)}
    return list(found if among is None else found.intersection(among))


def _plain_name(path: bytes) -> str:
    name = os.fsdecode(path).rpartition(os.sep)[2]
    return name.lower().replace("'", "") if name.isascii() else " ".join(plain_words(name))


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
