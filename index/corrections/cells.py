"""Keep forgotten names out of the catalogue's cells, such as a list of contributors."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from index.corrections.erasing.prose import Lexicon
from index.corrections.erasing.recognising import holds_name
from index.corrections.erasing.spellings import Spelling
from index.corrections.erasing.traces import load_spellings, salt_of
from index.records.answers import Broadcast
from index.storage.database import Database


def screen_broadcast(db: Database, video: int, broadcast: Broadcast, lexicon: Lexicon) -> Broadcast:
    """A catalogue's row as it may be stored."""
    spellings = load_spellings(db, video).values()
    return replace(broadcast, details=_without(broadcast.details, spellings, salt_of(db), lexicon))


def erase_from_cells(db: Database, spelling: Spelling, lexicon: Lexicon) -> None:
    salt = salt_of(db)
    for table in ("videos", "listings"):
        for row, stored in db.rows(f"SELECT id, details FROM {table} WHERE details != '{{}}'"):
            if (kept := _without(details := json.loads(stored), [spelling], salt, lexicon)) != details:
                left = {heading: cell for heading, cell in kept.items() if cell}
                db.run(
                    f"UPDATE {table} SET details = ? WHERE id = ?", json.dumps(left, ensure_ascii=False), row
                )


def _without(
    details: Mapping[str, str], spellings: Collection[Spelling], salt: bytes, lexicon: Lexicon
) -> dict[str, str]:
    """The other items of a list stay."""

    def holds(text: str) -> bool:
        return any(holds_name(text, spelling, salt, lexicon) for spelling in spellings)

    return {
        heading: "; ".join(item.strip() for item in re.split(r"[;|\n]", cell) if not holds(item))
        if holds(cell)
        else cell
        for heading, cell in details.items()
    }
