"""Face and voice vectors: stored in SQLite, and searched through FAISS files that are only a cache.

A file holds one expert's vectors up to the id in its name; newer ones are searched exactly. Ids are never
reused and whatever is found is looked up in SQLite, so a file can't disagree with it, even after a crash.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import faiss
import numpy as np

from index.experts.calibration import LINKING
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
        if embedding.expert in LINKING and embedding.reliability > 0 and np.isfinite(embedding.vector).all():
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
    """Write the files again if they have fallen behind. Call this in a transaction, before adding vectors."""
    filed = min((_filed(file) for file in db.folder.glob("*.faiss")), default=0)
    if not 0 <= _newest(db) - filed < MOST_UNFILED:
        rebuild_files(db)


def rebuild_files(db: Database) -> None:
    delete_files(db)
    for expert in LINKING:
        if (index := _index_after(db, expert, 0)) is not None:
            draft = db.folder / f"{expert}.faiss.part"
            draft.touch(mode=0o600)
            try:
                draft.write_bytes(faiss.serialize_index(index).data)
                draft.replace(db.folder / f"{expert}-{_newest(db)}.faiss")
            finally:
                draft.unlink(missing_ok=True)


def delete_files(db: Database) -> None:
    for expert in LINKING:
        for file in db.folder.glob(f"{expert}*.faiss*"):
            file.unlink()


def _newest(db: Database) -> int:
    return int(db.value("SELECT seq FROM sqlite_sequence WHERE name = 'vectors'") or 0)


def _filed(file: Path) -> int:
    number = file.stem.rpartition("-")[2]
    return int(number) if number.isdecimal() else 0


def _read(db: Database, expert: str) -> tuple[int, Any]:
    for file in db.folder.glob(f"{expert}-*.faiss"):
        if 0 < _filed(file) <= _newest(db):
            try:
                return _filed(file), faiss.deserialize_index(np.fromfile(file, np.uint8))
            except (OSError, RuntimeError, MemoryError):
                continue  # Damaged, or just replaced: SQLite has the same vectors.
    return 0, None


def _index_after(db: Database, expert: str, filed: int) -> Any:
    rows = db.rows("SELECT id, vector FROM vectors WHERE id > ? AND expert = ?", filed, expert)
    if not rows:
        return None
    vectors = unpack(b"".join(row["vector"] for row in rows)).reshape(len(rows), -1)
    return build(vectors, (row["id"] for row in rows))
