"""Which videos the library holds, where their files are, and which files failed."""

import datetime
import json
import os
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from index.database import IN_LIST, Database, listed
from index.errors import RetrieveError
from index.names import plain_words
from index.records import Broadcast, Failure, Video
from index.spans import Span


@dataclass(frozen=True)
class Scope:
    """Which videos to look in. Both dates are inclusive, and leave out videos with no date."""

    video: str | None = None
    since: datetime.date | None = None
    until: datetime.date | None = None
    channel: str | None = None
    programme: str | None = None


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
    )


def video_by_id(db: Database, video: int) -> Video:
    if rows := db.rows("SELECT * FROM videos WHERE id = ?", video):
        return _video(rows[0])
    raise RetrieveError(f"There is no video {video} in the library.")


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


def list_videos(db: Database, scope: Scope, limit: int | None = None, offset: int = 0) -> list[Video]:
    sql = f"SELECT * FROM videos WHERE id {IN_LIST} ORDER BY path LIMIT ? OFFSET ?"
    return [_video(row) for row in db.rows(sql, listed(videos_in(db, scope)), limit or -1, offset)]


def videos_in(db: Database, scope: Scope) -> list[int]:
    tests, values = ["1"], []
    for test, date in (("date >= ?", scope.since), ("date <= ?", scope.until)):
        if date:
            tests.append(test)
            values.append(date.isoformat())
    for column, wanted in (("channel", scope.channel), ("programme", scope.programme)):
        if wanted is not None:
            known = db.column(f"SELECT DISTINCT {column} FROM videos WHERE {column} IS NOT NULL")
            tests.append(f"{column} {IN_LIST}")
            values.append(listed(name for name in known if _plain(name) == _plain(wanted)))
    where = " AND ".join(tests)
    if scope.video is None:
        return db.column(f"SELECT id FROM videos WHERE {where}", *values)
    fits = _path_test(scope.video)
    files = db.rows(f"SELECT id, files.path FROM videos JOIN files ON video = id WHERE {where}", *values)
    return sorted({video for video, path in files if fits(os.fsdecode(path))})


def _plain(name: str) -> str:
    return "".join(plain_words(name))


def _path_test(pattern: str) -> Callable[[str], bool]:
    """Whether a path is, or lies in, or ends with something that matches `pattern`."""
    whole = str(absolute(Path(pattern)))
    endings = [f"*{os.sep}{pattern}{rest}".casefold() for rest in ("", ".*")]
    return lambda path: (
        f"{path}{os.sep}".startswith(f"{whole}{os.sep}")
        or path.endswith(f"{os.sep}{pattern}")
        or fnmatchcase(path, whole)
        or any(fnmatchcase(path.casefold(), ending) for ending in endings)
    )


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
