"""A video's evidence and programme as compact bytes that are safe to read back."""

import zlib
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from index.database import Database
from index.errors import RetrieveError
from index.evidence import Evidence
from index.programme import Programme
from index.records import Video

# Half precision is right to 0.001 up to here: enough for vectors, boxes and lips, but not for times.
HALF_PRECISION_LIMIT = 4.0


def save_analysis(db: Database, video: int, evidence: Evidence, programme: Programme) -> None:
    """Thumbnails go in rows of their own, so that one can be shown without unpacking the rest."""
    db.run("DELETE FROM shots WHERE video = ?", video)
    db.executemany(
        "INSERT INTO shots VALUES (?, ?, ?, ?, ?)",
        ((video, n, shot.span.start, shot.span.end, shot.thumbnail) for n, shot in enumerate(evidence.shots)),
    )
    bare = replace(evidence, shots=tuple(replace(shot, thumbnail=b"") for shot in evidence.shots))
    packed = zlib.compress(msgspec.msgpack.encode((bare, programme), enc_hook=_pack_array))
    db.run("INSERT OR REPLACE INTO analyses VALUES (?, ?)", video, packed)


def load_analysis(db: Database, video: Video) -> tuple[Evidence, Programme]:
    packed = db.value("SELECT packed FROM analyses WHERE video = ?", video.id) or b""
    try:
        evidence, programme = msgspec.msgpack.decode(
            zlib.decompress(packed), type=tuple[Evidence, Programme], dec_hook=_unpack_array
        )
    except (zlib.error, msgspec.DecodeError) as error:
        raise RetrieveError(
            f"{video.path}: its stored analysis is damaged. Index it with --force."
        ) from error
    thumbnails = db.column("SELECT thumbnail FROM shots WHERE video = ? ORDER BY number", video.id)
    shots = tuple(
        replace(shot, thumbnail=jpeg) for shot, jpeg in zip(evidence.shots, thumbnails, strict=False)
    )
    return replace(evidence, shots=shots), programme


def _pack_array(array: Any) -> object:
    if isinstance(array, np.generic):
        return array.item()
    kind = "<f2" if np.abs(array).max(initial=0) < HALF_PRECISION_LIMIT else "<f4"
    return kind, array.shape, array.astype(kind).tobytes()


def _unpack_array(_: type, packed: Any) -> object:
    kind, shape, data = packed
    return np.frombuffer(data, kind).astype(np.float32).reshape(shape)
