"""A video's evidence and programme as compact bytes that are safe to read back."""

import json
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from index.errors import RetrieveError
from index.records.answers import Video
from index.records.evidence import Evidence
from index.records.programme import Programme
from index.storage.arrays import pack_array, unpack_array
from index.storage.database import Database
from index.storage.formats import FORMAT, STEPS


class Packed(NamedTuple):
    """An analysis as it is stored, which another process can unpack."""

    data: bytes
    format: int
    stages: str


def save_analysis(db: Database, video: int, evidence: Evidence, programme: Programme) -> None:
    """Thumbnails and stages go in columns of their own, so that they are read without unpacking the rest."""
    db.run("DELETE FROM shots WHERE video = ?", video)
    db.executemany(
        "INSERT INTO shots VALUES (?, ?, ?, ?, ?)",
        ((video, n, shot.span.start, shot.span.end, shot.thumbnail) for n, shot in enumerate(evidence.shots)),
    )
    db.run("UPDATE videos SET stages = ? WHERE id = ?", json.dumps(evidence.stages), video)
    save_packed(db, video, pack(evidence, programme))


def pack(evidence: Evidence, programme: Programme) -> bytes:
    bare = replace(evidence, shots=tuple(replace(shot, thumbnail=b"") for shot in evidence.shots), stages={})
    return zlib.compress(encode((bare, programme)))


def save_packed(db: Database, video: int, data: bytes) -> None:
    db.run("DELETE FROM inferred WHERE video = ?", video)
    db.run("INSERT OR REPLACE INTO analyses (video, packed, format) VALUES (?, ?, ?)", video, data, FORMAT)


def load_packed(db: Database, video: int) -> Packed:
    sql = "SELECT packed, format, stages FROM analyses JOIN videos ON id = video WHERE id = ?"
    return Packed(*next(iter(db.rows(sql, video)), (b"", FORMAT, "{}")))


def unpack(packed: Packed, path: Path) -> tuple[Evidence, Programme]:
    """Without the thumbnails. `path` is the video's, for messages."""
    if packed.format > FORMAT:
        raise RetrieveError(f"{path}: a newer version of retrieve analysed it. Upgrade retrieve.")
    try:
        data = zlib.decompress(packed.data)
        for step in STEPS[packed.format - 1 :]:
            data = encode(step(*msgspec.msgpack.decode(data)))
        evidence, programme = msgspec.msgpack.decode(data, type=tuple[Evidence, Programme], dec_hook=_array)
    except (zlib.error, msgspec.DecodeError) as error:
        raise RetrieveError(f"{path}: its stored analysis is damaged. Index it with --force.") from error
    return replace(evidence, stages=json.loads(packed.stages)), programme


def load_analysis(db: Database, video: Video) -> tuple[Evidence, Programme]:
    evidence, programme = unpack(load_packed(db, video.id), video.path)
    thumbnails = db.column("SELECT thumbnail FROM shots WHERE video = ? ORDER BY number", video.id)
    shots = tuple(
        replace(shot, thumbnail=jpeg) for shot, jpeg in zip(evidence.shots, thumbnails, strict=False)
    )
    return replace(evidence, shots=shots), programme


def as_stored(evidence: Evidence) -> Evidence:
    """Rounded as the library rounds it, so that inference gives the same now and from the library."""
    return msgspec.msgpack.decode(encode(evidence), type=Evidence, dec_hook=_array)


def encode(record: object) -> bytes:
    return msgspec.msgpack.encode(record, enc_hook=_builtin)


def _builtin(value: Any) -> object:
    return value.item() if isinstance(value, np.generic) else pack_array(value)


def _array(_: type, packed: Any) -> object:
    return unpack_array(packed)
