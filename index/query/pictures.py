"""The JPEG pictures that the library keeps, which need no video file."""

import json
from contextlib import suppress

from index.errors import RetrieveError
from index.records.box import Box
from index.records.spans import Span
from index.storage.database import Database
from index.storage.videos import video_by_id

# A portrait is looked for in this many of a person's videos.
PORTRAIT_TRIES = 16


def portrait(db: Database, person: int) -> bytes | None:
    """Their face, from the video in which they are longest on screen."""
    for figure, video, jpeg, is_divided in db.execute(
        """SELECT f.id, video, jpeg, origin NOT NULL
                  OR EXISTS (SELECT 1 FROM figures WHERE video = f.video AND origin = f.id)
           FROM (SELECT id FROM figures WHERE person = ? ORDER BY screen_seconds DESC LIMIT ?) longest
           CROSS JOIN figures f USING (id) LEFT JOIN portraits ON figure = f.id""",
        (person, PORTRAIT_TRIES),
    ):
        # Once a user has divided a figure, its portrait may show the other person.
        if is_divided:
            sql = "SELECT number FROM hits WHERE figure = ? AND box NOT NULL ORDER BY end - start DESC"
            jpeg = closeup(db, video, db.value(sql, figure))
        if jpeg:
            return bytes(jpeg)
    return None


def closeup(db: Database, video: int, number: int | None) -> bytes | None:
    """The face in one hit."""
    # Imported here, since it needs numpy.
    from index.storage.serialisation import load_analysis

    sql = """SELECT coalesce(face, position), start, end, box FROM figures f JOIN hits ON figure = f.id
             WHERE f.video = ? AND number = ? AND box NOT NULL"""
    for position, start, end, stored in db.rows(sql, video, number):
        span, box = Span(start, end), Box(*json.loads(stored))
        with suppress(RetrieveError):
            evidence, programme = load_analysis(db, video_by_id(db, video))
            tracks = [evidence.tracks[track] for track in programme.figures[position].tracks]
            if seen := [track for track in tracks if track.portrait and track.span.overlap(span)]:
                return bytes(max(seen, key=lambda track: track.box_at(span.middle).iou(box)).portrait)
    return None


def thumbnail(db: Database, video: int, shot: int) -> bytes | None:
    return db.value("SELECT thumbnail FROM shots WHERE video = ? AND number = ?", video, shot) or None


def poster(db: Database, video: int, time: float | None) -> bytes | None:
    """The thumbnail of the shot at `time`, or else of the middle shot, since the first is so often black."""
    if time is None:
        shot = db.value("SELECT max(number) / 2 FROM shots WHERE video = ?", video)
    else:
        shot = db.value("SELECT max(number) FROM shots WHERE video = ? AND start <= ?", video, time)
    return thumbnail(db, video, shot)
