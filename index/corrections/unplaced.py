"""Record and report the edits that no longer fit anything in their video."""

import logging
from collections.abc import Collection, Sequence

from index.corrections.erasing.traces import load_erasures
from index.storage.database import Database
from index.storage.spots import Spot, matching, read_spots
from index.storage.videos import as_path

_log = logging.getLogger(__name__)

_MARKS = """SELECT edit, spots FROM marks WHERE content = ?1
            UNION ALL SELECT edit, spots FROM roles WHERE content = ?1"""


def note_unplaced(db: Database, video: int, spots: Sequence[Spot]) -> None:
    """Call this when a video has a new analysis, with these spots."""
    ((content, path),) = db.rows("SELECT content, path FROM videos WHERE id = ?", video)
    spots = [*spots, *(spot for _, erasure in load_erasures(db, content) for spot in erasure.spots)]
    marks = ((edit, read_spots(marked)) for edit, marked in db.rows(_MARKS, content))
    lost = {edit for edit, marked in marks if marked and not any(matching(marked, spots))}
    _record(db, content, path, lost, "Some of the hits that it concerned are no longer found")


def note_replaced(db: Database, video: int) -> None:
    """Call this when every file of a video holds something else. Edits that were carried over are placed."""
    ((content, path),) = db.rows("SELECT content, path FROM videos WHERE id = ?", video)
    now = db.value("SELECT content FROM files JOIN videos ON id = video WHERE files.path = ?", path)
    lost = _edits_of(db, content) - _edits_of(db, now)
    _record(db, content, path, lost, "The file now seems to hold another programme")


def _edits_of(db: Database, content: str) -> set[int]:
    return {edit for edit, _ in (*db.rows(_MARKS, content), *load_erasures(db, content))}


def _record(db: Database, content: str, path: bytes, edits: Collection[int], why: str) -> None:
    known = db.column("SELECT edit FROM unplaced WHERE content = ?", content)
    db.run("DELETE FROM unplaced WHERE content = ?", content)
    for edit in sorted(edits):
        db.insert("unplaced", content=content, edit=edit, path=path)
        if edit not in known:
            kind = db.value("SELECT kind FROM edits WHERE id = ?", edit)
            message = "%s: edit %d (%s) can no longer be placed. %s. Make it again if it still holds."
            _log.warning(message, as_path(path), edit, kind, why)
