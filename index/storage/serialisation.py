"""A video's evidence and programme as compact bytes that are safe to read back."""

import json
import zlib
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from index.errors import RetrieveError
from index.records.answers import Video
from index.records.evidence import Evidence
from index.records.programme import Programme
from index.storage.arrays import pack_array, unpack_array
from index.storage.database import Database
from index.storage.formats import FORMAT, STEPS


def save_analysis(db: Database, video: int, evidence: Evidence, programme: Programme) -> None:
    """Thumbnails and stages go in columns of their own, so that they are read without unpacking the rest."""
    db.run("DELETE FROM shots WHERE video = ?", video)
    db.executemany(
        "INSERT INTO shots VALUES (?, ?, ?, ?, ?)",
        ((video, n, shot.span.start, shot.span.end, shot.thumbnail) for n, shot in enumerate(evidence.shots)),
    )
    db.run("UPDATE videos SET stages = ? WHERE id = ?", json.dumps(evidence.stages), video)
    bare = replace(evidence, shots=tuple(replace(shot, thumbnail=b"") for shot in evidence.shots), stages={})
    packed = zlib.compress(encode((bare, programme)))
    db.run("INSERT OR REPLACE INTO analyses (video, packed, format) VALUES (?, ?, ?)", video, packed, FORMAT)


def load_analysis(db: Database, video: Video) -> tuple[Evidence, Programme]:
    sql = "SELECT packed, format, stages FROM analyses JOIN videos ON id = video WHERE id = ?"
    packed, version, stages = next(iter(db.rows(sql, video.id)), (b"", FORMAT, "{}"))
    if version > FORMAT:
        raise RetrieveError(f"{video.path}: a newer version of retrieve analysed it. Upgrade retrieve.")
    try:
        data = zlib.decompress(packed)
        for step in STEPS[version - 1 :]:
            data = encode(step(*msgspec.msgpack.decode(data)))
        evidence, programme = msgspec.msgpack.decode(data, type=tuple[Evidence, Programme], dec_hook=_array)
    except (zlib.error, msgspec.DecodeError) as error:
        raise RetrieveError(
            f"{video.path}: its stored analysis is damaged. Index it with --force."
        ) from error
    thumbnails = db.column("SELECT thumbnail FROM shots WHERE video = ? ORDER BY number", video.id)
    shots = tuple(
        replace(shot, thumbnail=jpeg) for shot, jpeg in zip(evidence.shots, thumbnails, strict=False)
    )
    return replace(evidence, shots=shots, stages=json.loads(stages)), programme


def as_stored(evidence: Evidence) -> Evidence:
    """Rounded as the library rounds it, so that inference gives the same now and from the library."""
    return msgspec.msgpack.decode(encode(evidence), type=Evidence, dec_hook=_array)


def encode(record: object) -> bytes:
    return msgspec.msgpack.encode(record, enc_hook=_builtin)


def _builtin(value: Any) -> object:
    return value.item() if isinstance(value, np.generic) else pack_array(value)


def _array(_: type, packed: Any) -> object:
    return unpack_array(packed)
