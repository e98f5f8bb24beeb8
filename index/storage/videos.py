"""Which videos the library holds, where their files are, and which files failed."""

import datetime
import json
import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from index.errors import RetrieveError
from index.records.answers import Broadcast, Failure, Video
from index.records.spans import Span
from index.records.stages import outdated
from index.storage.database import IN_LIST, Database, listed


@dataclass(frozen=True)
class File:
    path: Path
    stamp: str
    content: str


def absolute(path: Path) -> Path:
    """The path by which the library knows a file. A link keeps its own name, since sidecars lie beside it."""
    return Path(os.path.realpath(path.parent), path.name)


def as_path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))


def _video(row: sqlite3.Row) -> Video:
    date = datetime.date.fromisoformat(row["date"]) if row["date"] else None
    return Video(
        **{
            key: row[key]
            for key in ("id", "content", "kit", "recipe", "seconds", "width", "height", "timecode")
        },
        path=as_path(row["path"]),
        frame_rate=(row["rate_frames"], row["rate_seconds"]),
        lost=tuple(Span(*span) for span in json.loads(row["lost"])),
        broadcast=Broadcast(date, row["channel"], row["programme"]),
        outdated=outdated(json.loads(row["stages"])),
    )


def video_by_id(db: Database, video: int) -> Video:
    if rows := db.rows("SELECT * FROM videos WHERE id = ?", video):
        return _video(rows[0])
    raise RetrieveError(f"There is no video {video} in the library.")


def videos_by_id(db: Database, videos: list[int], limit: int | None, offset: int) -> list[Video]:
    """In the order of their paths."""
    sql = f"SELECT * FROM videos WHERE id {IN_LIST} ORDER BY path LIMIT ? OFFSET ?"
    return [_video(row) for row in db.rows(sql, listed(videos), limit or -1, offset)]


def video_by_content(db: Database, content: str) -> Video | None:
    return next(map(_video, db.rows("SELECT * FROM videos WHERE content = ?", content)), None)


def video_at(db: Database, path: Path) -> Video | None:
    video = db.value("SELECT video FROM files WHERE path = ?", bytes(path))
    return video_by_id(db, video) if video else None


def find_video(db: Database, path: Path) -> Video:
    """The video at `path`, or the only one with that file name. The file need not exist any more."""
    if video := video_at(db, absolute(path)):
        return video
    files = db.rows("SELECT path, video FROM files")
    found = {video for stored, video in files if str(path) in (as_path(stored).name, as_path(stored).stem)}
    if len(found) > 1:
        raise RetrieveError(f"{path}: {len(found)} indexed videos have this name. Give the whole path.")
    if not found:
        raise RetrieveError(f"{path}: this video is not in the library. `retrieve videos` lists what is.")
    return video_by_id(db, found.pop())


def known_content(db: Database, path: Path, stamp: str) -> str | None:
    """The content of a file that has not changed since it was seen, here or in a place that it has left."""
    sql = "SELECT files.path, content FROM files JOIN videos ON id = video WHERE stamp = ?"
    if same := db.rows(f"{sql} AND files.path = ?", stamp, bytes(path)):
        return str(same[0]["content"])
    others = [(as_path(stored), content) for stored, content in db.rows(sql, stamp)]
    left = {content for other, content in others if other.name == path.name and not os.path.lexists(other)}
    return left.pop() if len(left) == 1 else None


def set_broadcast(db: Database, video: int, broadcast: Broadcast) -> None:
    date = broadcast.date.isoformat() if broadcast.date else None
    sql = "UPDATE videos SET date = ?, channel = ?, programme = ? WHERE id = ?"
    db.run(sql, date, broadcast.channel, broadcast.programme, video)


def record_failure(db: Database, failure: Failure, stamp: str | None) -> None:
    reason = failure.reason.encode(errors="replace").decode()
    db.run("INSERT OR REPLACE INTO failures VALUES (?, ?, ?)", bytes(failure.path), reason, stamp)


def lasting_failure(db: Database, path: Path, stamp: str) -> str | None:
    reason: str | None = db.value(
        "SELECT reason FROM failures WHERE path = ? AND stamp = ?", bytes(path), stamp
    )
    return reason


def clear_failure(db: Database, path: Path) -> bool:
    return db.execute("DELETE FROM failures WHERE path = ?", [bytes(path)]).rowcount > 0


def list_failures(db: Database) -> list[Failure]:
    return [Failure(as_path(path), reason) for path, reason in db.rows("SELECT path, reason FROM failures")]
