"""What is kept of someone forgotten, to keep them out of later analyses: places, and hashes of names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec

from index.corrections.erasing.spellings import Spelling
from index.corrections.erasing.writings import Writing
from index.records.spans import Span
from index.storage.database import Database
from index.storage.spots import Spot


@dataclass(frozen=True)
class Erasure:
    """Where someone was seen, heard or named in one video. It says nothing of who they were."""

    spots: Sequence[Spot] = ()
    writings: Sequence[Writing] = ()
    # When they spoke, by which a new encoding of the programme is known.
    speech: Sequence[Span] = ()


def save_erasure(db: Database, content: str, edit: int, erasure: Erasure) -> None:
    db.insert("erasures", content=content, edit=edit, places=msgspec.json.encode(erasure))


def load_erasures(db: Database, content: str) -> list[tuple[int, Erasure]]:
    """Each with the edit that made it."""
    rows = db.rows("SELECT edit, places FROM erasures WHERE content = ? ORDER BY rowid", content)
    return [(edit, msgspec.json.decode(places, type=Erasure)) for edit, places in rows]


def salt_of(db: Database) -> bytes:
    return bytes(db.value("SELECT salt FROM salt"))


def save_spelling(db: Database, edit: int, spelling: Spelling, always: bool) -> None:
    newest = db.value("SELECT max(id) FROM videos") or 0
    db.insert("forgotten", edit=edit, hashes=msgspec.msgpack.encode(spelling), newest=newest, always=always)


def load_spellings(db: Database, video: int) -> dict[int, Spelling]:
    """By edit, the names that are to be kept out of a video."""
    spellings = {}
    for edit, hashes, is_later in db.rows(
        """SELECT edit, hashes, always AND ?1 > newest FROM forgotten WHERE always OR ?1 <= newest
           OR edit IN (SELECT edit FROM erasures JOIN videos USING (content) WHERE id = ?1)""",
        video,
    ):
        spelling = msgspec.msgpack.decode(hashes, type=Spelling)
        spellings[edit] = replace(spelling, has_namesake=False) if is_later else spelling
    return spellings
