"""Give a changed file what was said of the file that it replaces, if it holds the same programme."""

import os
from collections.abc import Iterable
from dataclasses import replace

from index.corrections.erasing.traces import Erasure, load_erasures, save_erasure
from index.errors import RetrieveError
from index.identity.roles import unsettle
from index.records.evidence import Evidence
from index.storage.database import Database
from index.storage.serialisation import load_analysis
from index.storage.spots import Spot, read_spots, write_spots
from index.storage.videos import File, video_at
from index.upkeep.editions import later, shift_between


def inherit(db: Database, file: File, evidence: Evidence) -> None:
    """Unless a copy still holds the old content, the video itself goes on, with its id and its people."""
    old = video_at(db, file.path)
    if not old or db.value("SELECT 1 FROM videos WHERE content = ?", file.content):
        return
    erasures, path = load_erasures(db, old.content), os.fsencode(file.path)
    is_last = not db.value("SELECT 1 FROM files WHERE video = ? AND path != ?", old.id, path)
    try:
        shift = shift_between(load_analysis(db, old)[0], [erasure for _, erasure in erasures], evidence)
    except RetrieveError:
        return
    if shift is None:
        return

    # The old content keeps its own, in case it comes back.
    _copy(db, "marks", old.content, file.content, shift)
    _copy(db, "roles", old.content, file.content, shift)
    known = dict(load_erasures(db, file.content))
    for edit, erasure in erasures:
        if edit not in known:
            save_erasure(db, file.content, edit, _later_erasure(erasure, shift))
    if is_last:
        db.run("UPDATE OR REPLACE unplaced SET content = ? WHERE content = ?", file.content, old.content)
        db.run("UPDATE videos SET content = ? WHERE id = ?", file.content, old.id)
        _move_hits(db, old.id, shift)


def _copy(db: Database, table: str, old: str, new: str, shift: float) -> None:
    sql = f"""SELECT * FROM {table} WHERE content = ?
              AND edit NOT IN (SELECT edit FROM {table} WHERE content = ?) ORDER BY rowid"""
    for row in map(dict, db.rows(sql, old, new)):
        row |= {"content": new, "spots": write_spots(_later_spots(read_spots(row["spots"]), shift))}
        row |= {side: round(row[side] + shift, 3) for side in ("start", "end") if side in row}
        # No figure of the new analysis is the one that was marked.
        db.insert(table, **row | ({"figure": 0} if "figure" in row else {}))


def _move_hits(db: Database, video: int, shift: float) -> None:
    """The old hits say which person each new figure used to be."""
    if shift:
        unsettle(db, video)
        db.run(
            """UPDATE hits SET start = round(start + ?1, 3), end = round(end + ?1, 3)
               WHERE figure IN (SELECT id FROM figures WHERE video = ?2)""",
            *(shift, video),
        )


def _later_spots(spots: Iterable[Spot], shift: float) -> list[Spot]:
    return [spot._replace(span=later(spot.span, shift)) for spot in spots]


def _later_erasure(erasure: Erasure, shift: float) -> Erasure:
    return Erasure(
        _later_spots(erasure.spots, shift),
        [replace(writing, span=later(writing.span, shift)) for writing in erasure.writings],
        [later(span, shift) for span in erasure.speech],
    )
