"""What a video was analysed with, apart from its own content: when that changes, it is analysed again."""

import hashlib
import json
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from stat import S_ISREG
from typing import Any

from index.errors import RetrieveError
from retrieval.options import Options
from retrieval.sidecars.find import sidecars_of

_SETTINGS = ("diarizer", "audio_track", "captions")
_PATHS = ("pipeline", "speakers")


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


def write_recipe(video: Path, options: Options) -> str:
    sidecars = sorted(content_of(path, stamp_of(path)[1]) for path in sidecars_of(video, options.speakers))
    settings = {name: getattr(options, name) for name in (*_SETTINGS, *_PATHS)}
    settings["diarizer"] = options.diarizer or "builtin"
    return json.dumps({"sidecars": sidecars, **settings}, default=str)


def remembered(options: Options, recipe: str) -> Options:
    """Options left at their default stay as the video was indexed, so a plain rerun undoes no choice."""
    stored = _read(recipe)
    earlier = {name: stored[name] for name in _SETTINGS}
    earlier |= {name: Path(stored[name]) for name in _PATHS if stored[name] and Path(stored[name]).exists()}
    if options.diarizer == "builtin":
        earlier.pop("pipeline", None)
    unset = {
        name: value for name, value in earlier.items() if getattr(options, name) == getattr(Options, name)
    }
    return replace(options, **unset)


def same_recipe(first: str, second: str) -> bool:
    """Where a speaker file is kept does not matter, nor does it if one that was given has since gone."""
    ours, theirs = _read(first), _read(second)
    lost = ours["speakers"] and not theirs["speakers"]
    return all(
        ours[name] == theirs[name] for name in (*_SETTINGS, "pipeline", *([] if lost else ["sidecars"]))
    )


def lost_speakers(recipe: str, options: Options) -> str | None:
    """The speaker file that a video was analysed with, if these options have none."""
    return None if options.speakers else _read(recipe)["speakers"]


def _read(recipe: str) -> dict[str, Any]:
    """A setting that the recipe is too old to have was at its default."""
    defaults = {name: getattr(Options, name) for name in (*_SETTINGS, *_PATHS)}
    return {"sidecars": [], **defaults, "diarizer": "builtin", **json.loads(recipe)}
