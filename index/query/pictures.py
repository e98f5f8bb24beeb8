"""The JPEG pictures that the library keeps, which need no video file."""

from index.storage.database import Database

# A portrait is looked for in this many of a person's videos.
PORTRAIT_TRIES = 16


def portrait(db: Database, person: int) -> bytes | None:
    """Their face, from the video in which they are longest on screen."""
    sql = """SELECT jpeg FROM (SELECT id FROM figures WHERE person = ? ORDER BY screen_seconds DESC LIMIT ?)
             CROSS JOIN portraits ON figure = id LIMIT 1"""
    jpeg: bytes | None = db.value(sql, person, PORTRAIT_TRIES)
    return jpeg


def thumbnail(db: Database, video: int, shot: int) -> bytes | None:
    return db.value("SELECT thumbnail FROM shots WHERE video = ? AND number = ?", video, shot) or None


def poster(db: Database, video: int, time: float | None) -> bytes | None:
    """The thumbnail of the shot at `time`, or else of the middle shot, since the first is so often black."""
    if time is None:
        shot = db.value("SELECT max(number) / 2 FROM shots WHERE video = ?", video)
    else:
        shot = db.value("SELECT max(number) FROM shots WHERE video = ? AND start <= ?", video, time)
    return thumbnail(db, video, shot)
