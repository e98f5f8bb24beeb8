"""Face and voice vectors: stored in SQLite, and searched through FAISS files that are only a cache.

A file holds one expert's vectors up to some id; newer ones are searched exactly. Ids are never reused, SQLite
has the file's checksum, and whatever is found is looked up there. So a file can't disagree with it.
"""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import faiss
import numpy as np

from index.experts.calibration import LINKING
from index.records.answers import GAIT
from index.records.evidence import Embedding, Floats
from index.storage.database import IN_LIST, Database, listed

# Below this, exact search is as quick as any.
APPROXIMATE_FROM = 20_000
# The files are written again once this many vectors are newer: reading that many takes about 10 ms.
MOST_UNFILED = 4_000
# A compressed vector's similarity is off by about 0.01, so more are taken than are wanted.
NEIGHBOURS = 32
# Plenty for choosing the 16 values that each number is rounded to.
TRAINING_VECTORS = 2_000


def save_embeddings(db: Database, figure: int, embeddings: Iterable[Embedding]) -> None:
    for embedding in embeddings:
        searched = embedding.expert in LINKING or embedding.expert == GAIT
        if searched and embedding.reliability > 0 and np.isfinite(embedding.vector).all():
            stored, reliability = embedding.vector.astype("<f2").tobytes(), float(embedding.reliability)
            db.insert(
                "vectors", figure=figure, expert=embedding.expert, reliability=reliability, vector=stored
            )


def unpack(stored: bytes) -> Floats:
    return np.frombuffer(stored, "<f2").astype(np.float32)


def build(vectors: Floats, ids: Iterable[int]) -> Any:
    """A FAISS index of the type that suits this many vectors."""
    count, size = vectors.shape
    # Partitioned indexes miss matches as faint as ours, so scan everything, at four bits for each number.
    kind = "Flat" if count < APPROXIMATE_FROM else f"PQ{size}x4fs"
    index = faiss.index_factory(size, f"IDMap,{kind}", faiss.METRIC_INNER_PRODUCT)
    index.train(vectors[:: max(1, count // TRAINING_VECTORS)])
    index.add_with_ids(vectors, np.fromiter(ids, np.int64))
    return index


def neighbours(index: Any, queries: Floats, least: float, count: int = NEIGHBOURS) -> list[list[int]]:
    """For each query, the ids of the nearest vectors that are at least this similar."""
    similarities, ids = index.search(queries, min(count, index.ntotal))
    return [found[near >= least].tolist() for near, found in zip(similarities, ids, strict=True)]


def similar_figures(db: Database, expert: str, queries: Floats) -> list[list[int]]:
    """For each query, the figures that may be the same person."""
    filed, index = _read(db, expert)
    indexes = [index for index in (index, _index_after(db, expert, filed)) if index is not None]
    found = [neighbours(index, queries, LINKING[expert].faintest) for index in indexes]
    ids = (listed(vector for each in found for vector in each[n]) for n in range(len(queries)))
    return [db.column(f"SELECT figure FROM vectors WHERE id {IN_LIST}", near) for near in ids]


def update_files(db: Database) -> None:
    """Write the files again if they are behind or damaged. Call it in a transaction, before adding any."""
    filed = db.value("SELECT min(newest) FROM vector_files") or 0
    if _newest(db) - filed >= MOST_UNFILED or damaged_files(db):
        rebuild_files(db)


def rebuild_files(db: Database) -> None:
    delete_files(db)
    for expert in LINKING:
        if (index := _index_after(db, expert, 0)) is not None:
            file, data = _file_of(db, expert), faiss.serialize_index(index).data
            file.touch(mode=0o600)
            file.write_bytes(data)
            db.insert("vector_files", expert=expert, newest=_newest(db), checksum=zlib.crc32(data))


def delete_files(db: Database) -> None:
    db.run("DELETE FROM vector_files")
    _loaded.cache_clear()
    for expert in LINKING:
        for file in db.folder.glob(f"{expert}*.faiss*"):
            file.unlink()


def damaged_files(db: Database) -> list[Path]:
    """Those that are missing, or are not as they were written."""
    files = {
        _file_of(db, expert): checksum
        for expert, checksum in db.rows("SELECT expert, checksum FROM vector_files")
    }
    return [file for file, checksum in files.items() if not _checked(file, checksum)]


def load_files(db: Database) -> None:
    """Have the files ready for the next search."""
    for expert in LINKING:
        _read(db, expert)


def _newest(db: Database) -> int:
    return int(db.value("SELECT seq FROM sqlite_sequence WHERE name = 'vectors'") or 0)


def _file_of(db: Database, expert: str) -> Path:
    return db.folder / f"{expert}.faiss"


def _checked(file: Path, checksum: int) -> bytes:
    """Nothing if the file is damaged, or is just being replaced."""
    with suppress(OSError):
        if zlib.crc32(data := file.read_bytes()) == checksum:
            return data
    return b""


def _read(db: Database, expert: str) -> tuple[int, Any]:
    """The newest id in an expert's file, and its index."""
    for newest, checksum in db.rows("SELECT newest, checksum FROM vector_files WHERE expert = ?", expert):
        with suppress(FileNotFoundError):
            return newest, _loaded(_file_of(db, expert), checksum)
    return 0, None


@lru_cache(maxsize=len(LINKING))
def _loaded(file: Path, checksum: int) -> Any:
    if not (data := _checked(file, checksum)):
        raise FileNotFoundError(file)
    return faiss.deserialize_index(np.frombuffer(data, np.uint8))


def _index_after(db: Database, expert: str, filed: int) -> Any:
    rows = db.rows("SELECT id, vector FROM vectors WHERE id > ? AND expert = ?", filed, expert)
    if not rows:
        return None
    vectors = unpack(b"".join(row["vector"] for row in rows)).reshape(len(rows), -1)
    return build(vectors, (row["id"] for row in rows))
