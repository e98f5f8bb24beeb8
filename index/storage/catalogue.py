"""What the catalogue says of each file, and so how often each video was broadcast."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from index.records.answers import Broadcast, Video
from index.storage.database import Database
from index.storage.videos import as_broadcast, as_path, broadcast_columns, set_broadcast, video_at


def set_listings(db: Database, path: Path, rows: Sequence[Broadcast]) -> None:
    """Replace an indexed file's rows. Columns that they lack are kept, and an empty detail is taken out."""
    video = video_at(db, path)
    assert video
    listings = _listings(db, video)
    # A file of the same name that has gone is this one, before it was moved.
    own = {n: at for n, (at, _) in listings.items() if at == path or _has_gone(at, path.name)}
    if path in own.values():
        own = {n: at for n, at in own.items() if at == path}
    before = [listings[n][1] for n in own]
    rows = [
        _updated(before[n] if len(before) == len(rows) else Broadcast(), row) for n, row in enumerate(rows)
    ]
    if rows == before and path in own.values():
        return
    if not listings and path != video.path and all(_differ(row, video.broadcast) for row in rows):
        _add(db, video, video.path, video.broadcast)
    for number in own:
        db.run("DELETE FROM listings WHERE id = ?", number)
    for row in rows:
        _add(db, video, path, row)
    _count_broadcasts(db, video)


def move_listings(db: Database, video: int, old: Path, new: Path) -> None:
    """A renamed file keeps its rows. A copy that stands in for a deleted file may have its own."""
    db.run(
        """UPDATE listings SET path = ?1 WHERE video = ?2 AND path = ?3
           AND NOT EXISTS (SELECT 1 FROM listings WHERE video = ?2 AND path = ?1)""",
        *(bytes(new), video, bytes(old)),
    )


def _count_broadcasts(db: Database, video: Video) -> None:
    """The row of the file that hits point at describes the video. Rows that differ from it are repeats."""
    counted: list[Broadcast] = []
    for number, (_, row) in sorted(_listings(db, video).items(), key=lambda item: item[1][0] != video.path):
        new = all(_differ(row, other) for other in counted)
        db.run("UPDATE listings SET repeat = ? WHERE id = ?", bool(counted) and new, number)
        if not counted:
            counted.append(replace(row.over(video.broadcast), details=row.details))
        elif new:
            counted.append(row)
        elif not _differ(row, counted[0]):
            counted[0] = counted[0].over(row)
    set_broadcast(db, video.id, counted[0])


def _listings(db: Database, video: Video) -> dict[int, tuple[Path, Broadcast]]:
    rows = db.rows("SELECT * FROM listings WHERE video = ? ORDER BY id", video.id)
    return {row["id"]: (as_path(row["path"]), as_broadcast(row)) for row in rows}


def _add(db: Database, video: Video, path: Path, row: Broadcast) -> None:
    db.insert("listings", video=video.id, path=bytes(path), **broadcast_columns(row))


def _has_gone(path: Path, name: str) -> bool:
    return path.name == name and not os.path.lexists(path)


def _updated(old: Broadcast, new: Broadcast) -> Broadcast:
    details = {heading: cell for heading, cell in {**old.details, **new.details}.items() if cell}
    return replace(new.over(old), details=details)


def _differ(one: Broadcast, other: Broadcast) -> bool:
    """Whether they are known to be two broadcasts."""
    pairs = (one.date, other.date), (one.channel, other.channel)
    return any(a and b and str(a).casefold() != str(b).casefold() for a, b in pairs)
