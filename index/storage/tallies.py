"""Each video's hits packed into one value, so that a report adds up ten million of them in half a second.

Triggers note the videos whose hits change, and every transaction ends by packing those again.
"""

import sqlite3
import struct
from collections import defaultdict

from index.records.answers import Role

ROLES = tuple(Role)
# A hit's fields, with their codes in `struct` and numpy. The score is in thousandths, the role a place in
# ROLES. Hits lie in order of person and role.
FIELDS = {"person": "I", "number": "I", "milliseconds": "I", "score": "H", "role": "B"}
_RECORD = struct.Struct("<" + "".join(FIELDS.values()))


def save_tallies(db: sqlite3.Connection) -> None:
    if videos := db.execute("SELECT video FROM untallied").fetchall():
        sql = "INSERT OR REPLACE INTO tallies SELECT id, ? FROM videos WHERE id = ?"
        for (video,) in videos:
            db.execute(sql, (_packed(db, video), video))
        db.execute("DELETE FROM untallied")


def _packed(db: sqlite3.Connection, video: int) -> bytes:
    hits = db.execute(
        """SELECT h.person, number, start, end, score, role, figure, shot
           FROM figures f CROSS JOIN hits h ON figure = f.id WHERE f.video = ? AND h.person NOT NULL
           ORDER BY h.person, role = ? DESC, role""",
        (video, Role.SPEAKING),
    )
    places = {str(role): place for place, role in enumerate(ROLES)}
    speaking: dict[tuple[int, int], list[tuple[float, float]]] = defaultdict(list)
    records = []
    for person, number, start, end, score, role, figure, shot in hits:
        # A corrected role may overlap the figure's other hits, and no moment counts twice.
        twice = sum(max(0, min(end, b) - max(start, a)) for a, b in speaking.get((figure, shot), ()))
        if role == Role.SPEAKING:
            speaking[figure, shot].append((start, end))
        length = max(0, round((end - start - twice) * 1000))
        records.append(_RECORD.pack(person, number, length, round((score or 0) * 1000), places[role]))
    return b"".join(records)
