"""Infer videos' programmes again from their stored evidence, in steps that outlast an interruption."""

from collections.abc import Callable
from pathlib import Path

from index.corrections.replacing import replace_programme
from index.identity.linking import regroup
from index.records.evidence import Evidence
from index.records.programme import Programme
from index.storage.database import Database
from index.storage.serialisation import Packed, encode, pack, unpack
from index.storage.vectors import update_files

# A changed programme, and the whole analysis packed with it.
Inferred = tuple[bytes, Programme] | None


def inferred_otherwise(db: Database, fingerprint: str) -> list[int]:
    """The videos whose programmes are not known to be what this code makes of their evidence."""
    sql = (
        "SELECT id FROM videos WHERE id NOT IN (SELECT video FROM inferred WHERE fingerprint = ?) ORDER BY id"
    )
    return db.column(sql, fingerprint)


def note_inferred(db: Database, video: int, fingerprint: str) -> None:
    db.run("INSERT OR REPLACE INTO inferred VALUES (?, ?)", video, fingerprint)


def infer_again(associate: Callable[[Evidence], Programme], packed: Packed, path: Path) -> Inferred:
    """This needs no library. Stored evidence holds nothing of anyone who was forgotten."""
    evidence, before = unpack(packed, path)
    programme = associate(evidence)
    return None if encode(programme) == encode(before) else (pack(evidence, programme), programme)


def save_inferred(db: Database, video: int, inferred: Inferred, fingerprint: str) -> None:
    if inferred:
        replace_programme(db, video, *inferred)
    note_inferred(db, video, fingerprint)


def finish_relinking(db: Database) -> None:
    update_files(db)
    regroup(db)
