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


def videos_left(db: Database, release: str) -> list[int]:
    sql = "SELECT id FROM videos WHERE id NOT IN (SELECT video FROM relinked WHERE release = ?) ORDER BY id"
    return db.column(sql, release)


def infer_again(associate: Callable[[Evidence], Programme], packed: Packed, path: Path) -> Inferred:
    """This needs no library. Stored evidence holds nothing of anyone who was forgotten."""
    evidence, before = unpack(packed, path)
    programme = associate(evidence)
    return None if encode(programme) == encode(before) else (pack(evidence, programme), programme)


def save_inferred(db: Database, video: int, inferred: Inferred, release: str) -> None:
    if inferred:
        replace_programme(db, video, *inferred)
    db.run("INSERT OR REPLACE INTO relinked VALUES (?, ?)", video, release)


def finish_relinking(db: Database) -> None:
    update_files(db)
    regroup(db)
    db.run("DELETE FROM relinked")
