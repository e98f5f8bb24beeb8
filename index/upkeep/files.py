"""Follow a video's files as they are copied, moved and overwritten, and take a video out."""

import os
from collections.abc import Iterable
from pathlib import Path

from index.identity.people import refresh
from index.storage.database import Database
from index.storage.videos import File, absolute, as_path, clear_failure, find_video, video_at


def add_file(db: Database, file: File, video: int) -> None:
    """Note that a file holds this video. If the video's own file has gone, this one takes its place."""
    path = os.fsencode(file.path)
    overwritten = db.value("SELECT video FROM files WHERE path = ? AND video != ?", path, video)
    db.run(
        """INSERT INTO files VALUES (?, ?, ?)
           ON CONFLICT (path) DO UPDATE SET video = excluded.video, stamp = excluded.stamp""",
        *(path, video, file.stamp),
    )
    clear_failure(db, file.path)
    own = db.value("SELECT path FROM videos WHERE id = ?", video)
    if own != path and not os.path.lexists(as_path(own)):
        db.run("DELETE FROM files WHERE path = ?", own)
    for each in filter(None, (video, overwritten)):
        db.run(
            """UPDATE videos SET path = coalesce((SELECT min(path) FROM files WHERE video = id), path)
               WHERE id = ? AND path NOT IN (SELECT path FROM files WHERE video = id)""",
            each,
        )


def copies(db: Database, video: int) -> dict[Path, str]:
    """The files that held a video, each with its stamp at the time."""
    rows = db.rows("SELECT path, stamp FROM files WHERE video = ?", video)
    return {as_path(path): stamp for path, stamp in rows}


def remove_paths(db: Database, paths: Iterable[Path]) -> None:
    """Take out the videos at these paths or of these file names, or the records of their failure."""
    gone = set()
    for path in paths:
        failed = clear_failure(db, absolute(path))
        if not failed or video_at(db, absolute(path)):
            gone.add(find_video(db, path).id)
    for video in gone:
        remove_video(db, video)


def remove_overwritten(db: Database) -> None:
    """Take out videos whose every file now holds something else."""
    for video in db.column("SELECT id FROM videos WHERE id NOT IN (SELECT video FROM files)"):
        from index.corrections.unplaced import note_replaced  # It loads numpy, which a query must not.

        note_replaced(db, video)
        remove_video(db, video)


def remove_video(db: Database, video: int) -> None:
    """Edits stay in the log, and apply again if the video comes back."""
    people = db.column("SELECT person FROM figures WHERE video = ?", video)
    db.run("DELETE FROM videos WHERE id = ?", video)
    refresh(db, people)
