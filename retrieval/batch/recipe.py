"""What a video was analysed with, apart from its own content: when that changes, it is analysed again."""

import hashlib
import json
import os
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from stat import S_ISREG
from typing import Any

from index.errors import RetrieveError
from retrieval.options import Options
from retrieval.sidecars.find import sidecars_of
from retrieval.sidecars.text import read_bytes

_SETTINGS = ("diarizer", "audio_track", "captions", "gait")
# Options that are paths, and what a recipe calls them.
_PATHS = {"pipeline": "pipeline", "speakers": "speakers", "sidecars": "folder", "rig": "rig"}


def stamp_of(path: Path) -> tuple[int, str]:
    """A file's size, and a stamp that changes when the file does."""
    try:
        status = path.stat()
    except FileNotFoundError as error:
        raise RetrieveError(f"{path}: no such file or folder.") from error
    except OSError as error:
        raise RetrieveError(f"{path}: cannot be read: {error.strerror}.") from error
    if not S_ISREG(status.st_mode):
        raise RetrieveError(f"{path}: this is a pipe or a device, not a file.")
    return status.st_size, f"{status.st_size}:{status.st_mtime_ns}"


# One speaker file may serve a whole archive.
@lru_cache(maxsize=16)
def content_of(path: Path, stamp: str) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise RetrieveError(f"{path}: cannot be read: {error.strerror}.") from error


def write_recipe(video: Path, options: Options, earlier: str = "{}", was_at: Path | None = None) -> str:
    """A sidecar of the `earlier` recipe that went missing when something moved counts as left behind."""
    sidecars = sorted({_fingerprint(path, options.encoding) for path in sidecars_of(video, options)})
    before = _read(earlier)
    places = before["places"] or filter(None, [was_at, before["speakers"]])
    missed = before["left"] if all(map(os.path.lexists, places)) else _all_sidecars(before)
    settings = {name: getattr(options, name) for name in (*_SETTINGS, "encoding", "pipeline", "speakers")}
    recipe = {
        **before,
        "sidecars": sidecars,
        "left": sorted(set(missed) - set(sidecars)),
        "places": [video, *options.copies, *filter(None, [options.sidecars, options.speakers])],
        **settings,
        "diarizer": options.diarizer or "builtin",
        "speakers": options.speakers or before["speakers"],
        "folder": options.sidecars or before["folder"],
        "rig": options.rig or before["rig"],
        "cameras": _rig_fingerprint(options.rig) if options.rig else before["cameras"],
    }
    return json.dumps(recipe, default=str)


def remembered(options: Options, recipe: str) -> Options:
    """Options left at their default stay as the video was indexed, so a plain rerun undoes no choice."""
    stored = _read(recipe)
    earlier = {name: stored[name] for name in (*_SETTINGS, "encoding")}
    paths = {name: stored[key] for name, key in _PATHS.items()}
    earlier |= {name: Path(path) for name, path in paths.items() if path and Path(path).exists()}
    if options.diarizer == "builtin":
        earlier.pop("pipeline", None)
    unset = {
        name: value for name, value in earlier.items() if getattr(options, name) == getattr(Options, name)
    }
    return replace(options, **unset)


def same_recipe(first: str, second: str) -> bool:
    """Where the sidecars are kept does not matter."""
    ours, theirs = _read(first), _read(second)
    same = all(ours[name] == theirs[name] for name in (*_SETTINGS, "pipeline", "cameras"))
    return same and _all_sidecars(ours) == _all_sidecars(theirs)


def has_left_sidecars(recipe: str) -> bool:
    return bool(_read(recipe)["left"])


def lost_speakers(recipe: str, options: Options) -> str | None:
    """The speaker file that a video was analysed with, if these options have none."""
    return None if options.speakers else _read(recipe)["speakers"]


def _all_sidecars(recipe: dict[str, Any]) -> set[str]:
    return {*recipe["sidecars"], *recipe["left"]}


def _fingerprint(sidecar: Path, encoding: str | None) -> str:
    """A code page changes only what is not Unicode, so giving one does not redo a whole archive."""
    try:
        content = content_of(sidecar, stamp_of(sidecar)[1])
        if encoding:
            read_bytes(sidecar).decode()
    except UnicodeError:
        return f"{content} {encoding}"
    except RetrieveError:
        return "unreadable"
    return content


def _rig_fingerprint(path: Path) -> list[str | int]:
    """Its videos count by their sizes, since they are too large to read at every run."""
    from retrieval.sidecars.rigs import read_rig

    rig = read_rig(path)
    texts = [path, *(camera.calibration for camera in rig.cameras)]
    return [_fingerprint(file, None) if file in texts else stamp_of(file)[0] for file in rig.files]


def _read(recipe: str) -> dict[str, Any]:
    """A setting that the recipe is too old to have was at its default."""
    defaults = {name: getattr(Options, name) for name in _SETTINGS} | {"diarizer": "builtin"}
    lists: dict[str, list[str]] = {"sidecars": [], "left": [], "places": []}
    return {
        **lists,
        **dict.fromkeys(("encoding", "cameras", *_PATHS.values())),
        **defaults,
        **json.loads(recipe),
    }
