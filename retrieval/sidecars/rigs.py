"""Read a rig file: synchronised videos of one scene, each with its camera's calibration."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec

from index.errors import RetrieveError
from retrieval.sidecars.text import read_text

METRES = {"mm": 0.001, "cm": 0.01, "m": 1.0}
LEAST_CAMERAS, MOST_CAMERAS = 2, 16


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    calibration: str
    video: str | None = None
    background: str | None = None
    masks: str | None = None
    name: str | None = None


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    camera: list[dict[str, Any]] = []
    unit: Literal["mm", "cm", "m"] = "mm"


@dataclass(frozen=True)
class RigCamera:
    # How a message about it begins.
    label: str
    calibration: Path
    # The masks stand in for it if there is none.
    video: Path
    background: Path | None
    masks: Path | None


@dataclass(frozen=True)
class Rig:
    path: Path
    cameras: tuple[RigCamera, ...]
    # Metres in the calibrations' unit of length.
    unit: float

    @property
    def files(self) -> list[Path]:
        named = ((each.calibration, each.video, each.background, each.masks) for each in self.cameras)
        return [self.path, *(path for own in named for path in own if path)]


def read_rig(path: Path) -> Rig:
    try:
        table = msgspec.convert(tomllib.loads(read_text(path)), _Table)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise RetrieveError(f"{path}: not a rig file: {error}. See docs/gait.md for one.") from error
    if not LEAST_CAMERAS <= len(table.camera) <= MOST_CAMERAS:
        raise RetrieveError(
            f"{path}: a rig has {LEAST_CAMERAS} to {MOST_CAMERAS} [[camera]] tables, not {len(table.camera)}."
        )
    cameras = tuple(_camera(path, number, fields) for number, fields in enumerate(table.camera, 1))
    for number, camera in enumerate(cameras):
        for part in ("video", "masks", "calibration"):
            if (file := getattr(camera, part)) and file in (getattr(c, part) for c in cameras[:number]):
                raise RetrieveError(f"{camera.label}: {file.name} is an earlier camera's. Give it its own.")
    return Rig(path, cameras, METRES[table.unit])


def _camera(rig: Path, number: int, fields: dict[str, Any]) -> RigCamera:
    label = f"{rig}, camera {number}" + (f" ({fields['name']})" if fields.get("name") else "")
    try:
        entry = msgspec.convert(fields, _Entry)
    except msgspec.ValidationError as error:
        raise RetrieveError(f"{label}: {error}.") from error

    def found(name: str) -> Path:
        if not (path := rig.parent / name).is_file():
            raise RetrieveError(f"{label}: {path}: no such file. Paths start from the rig file's folder.")
        return path

    if not (video := entry.video or entry.masks):
        raise RetrieveError(f"{label}: give it a `video`, `masks` or both.")
    background, masks = (found(name) if name else None for name in (entry.background, entry.masks))
    return RigCamera(label, found(entry.calibration), found(video), background, masks)
