"""Which videos the library holds, where their files are, and which files failed."""

import datetime
import json
import os
import sqlite3
from collections import defaultdict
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


def as_broadcast(row: sqlite3.Row) -> Broadcast:
    date = datetime.date.fromisoformat(row["date"]) if row["date"] else None
    return Broadcast(date, row["channel"], row["programme"], json.loads(row["details"]))


def broadcast_columns(broadcast: Broadcast) -> dict[str, str | None]:
    return {
        "date": broadcast.date.isoformat() if broadcast.date else None,
        "channel": broadcast.channel,
        "programme": broadcast.programme,
        "details": json.dumps(dict(broadcast.details), ensure_ascii=False),
    }


def _videos(db: Database, rows: list[sqlite3.Row]) -> list[Video]:
    repeats = defaultdict(list)
    sql = f"SELECT * FROM repeats WHERE video {IN_LIST} ORDER BY date, channel"
    for row in db.rows(sql, listed(row["id"] for row in rows)):
        repeats[row["video"]].append(as_broadcast(row))
    return [_video(row, tuple(repeats[row["id"]])) for row in rows]


def _video(row: sqlite3.Row, repeats: tuple[Broadcast, ...]) -> Video:
    return Video(
        **{
            key: row[key]
            for key in ("id", "content", "kit", "recipe", "seconds", "width", "height", "timecode")
        },
        path=as_path(row["path"]),
        frame_rate=(row["rate_frames"], row["rate_seconds"]),
        lost=tuple(Span(*span) for span in json.loads(row["lost"])),
        broadcast=as_broadcast(row),
        outdated=outdated(json.loads(row["stages"])),
        repeats=repeats,
    )


def video_by_id(db: Database, video: int) -> Video:
    if rows := db.rows("SELECT * FROM videos WHERE id = ?", video):
        return _videos(db, rows)[0]
    raise RetrieveError(f"There is no video {video} in the library.")


def videos_by_id(db: Database, videos: list[int], limit: int | None, offset: int) -> list[Video]:
    """In the order of their paths."""
    sql = f"SELECT * FROM videos WHERE id {IN_LIST} ORDER BY path LIMIT ? OFFSET ?"
    return _videos(db, db.rows(sql, listed(videos), limit or -1, offset))


def video_by_content(db: Database, content: str) -> Video | None:
    return next(iter(_videos(db, db.rows("SELECT * FROM videos WHERE content = ?", content))), None)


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
    sql = "UPDATE videos SET date = ?, channel = ?, programme = ?, details = ? WHERE id = ?"
    db.run(sql, *broadcast_columns(broadcast).values(), video)


def set_recipe(db: Database, video: int, recipe: str) -> None:
    db.run("UPDATE videos SET recipe = ? WHERE id = ? AND recipe != ?", recipe, video, recipe)


def all_files(db: Database) -> list[Path]:
    return [as_path(path) for path in db.column("SELECT path FROM files")]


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
