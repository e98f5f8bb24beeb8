"""Follow a video's files as they are copied, moved and overwritten, and take a video out."""

import os

from index.database import Database
from index.people import refresh
from index.videos import File, as_path, clear_failure


def add_file(db: Database, file: File, video: int) -> None:
    """Note that a file holds this video. If the video's own file has gone, this one takes its place."""
    path = os.fsencode(file.path)
    overwritten = db.value("SELECT video FROM files WHERE path = ? AND video != ?", path, video)
    db.run(
        """INSERT INTO files VALUES (?, ?, ?)
           ON CONFLICT DO UPDATE SET video = excluded.video, stamp = excluded.stamp""",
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


def remove_overwritten(db: Database) -> None:
    """Take out videos whose every file now holds something else."""
    for video in db.column("SELECT id FROM videos WHERE id NOT IN (SELECT video FROM files)"):
        remove_video(db, video)


def remove_video(db: Database, video: int) -> None:
    """Edits stay in the log, and apply again if the video comes back."""
    people = db.column("SELECT person FROM figures WHERE video = ?", video)
    db.run("DELETE FROM videos WHERE id = ?", video)
    refresh(db, people)
