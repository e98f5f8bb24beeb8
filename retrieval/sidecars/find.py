"""Which files beside a video belong to it."""

import os
import re
import time
import unicodedata
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

SUBTITLE_SUFFIXES = (".vtt", ".ttml", ".dfxp", ".ass", ".ssa", ".srt", ".scc", ".xml")
# What may follow the video's name, as in news.en-GB.sdh.srt or news.mp4.srt.
_QUALIFIER = re.compile(r"[a-z]{2,3}([-_][a-z0-9]{2,4})*|[a-z]+(ish|ese|an|ch)|forced|default|captions")
# Some file systems record a folder's time of change no more finely than this.
_TIME_GRAIN_SECONDS = 2.0


def sidecars_of(video: Path, speakers: Path | None) -> list[Path]:
    """Every file, apart from the video, whose content can change what is found in it."""
    return [path for path in (speakers or rttm_of(video), *subtitles_of(video)) if path]


def rttm_of(video: Path) -> Path | None:
    return next((path for path in _beside(video) if path.suffix.lower() == ".rttm"), None)


def subtitles_of(video: Path) -> list[Path]:
    return [path for path in _beside(video) if is_subtitles(path)]


def is_subtitles(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() in SUBTITLE_SUFFIXES


def file_key(name: str) -> str:
    """Equal for file names that differ only in case or in how accents are stored."""
    return unicodedata.normalize("NFC", name).casefold()


def _beside(video: Path) -> list[Path]:
    folder = video.absolute().parent
    try:
        changed = folder.stat().st_mtime
        settled = abs(time.time() - changed) > _TIME_GRAIN_SECONDS
        owned = _list(folder, changed) if settled else _list.__wrapped__(folder, changed)
    except OSError:
        return []
    names = sorted({*owned.get(file_key(video.stem), ()), *owned.get(file_key(video.name), ())})
    return [path for name in names if (path := video.with_name(name)).is_file()]


@lru_cache(maxsize=16)
def _list(folder: Path, changed: float) -> dict[str, list[str]]:
    """A folder's sidecars, by the name of the file that they belong to. `changed` keeps the cache fresh."""
    sidecars = []
    others: set[str] = set()
    for name in os.listdir(folder):  # noqa: PTH208 - a Path for each of thousands of names is slow
        stem, _, suffix = file_key(name).rpartition(".")
        if f".{suffix}" in (".rttm", *SUBTITLE_SUFFIXES):
            sidecars.append((stem, name))
        else:
            others.update((stem, file_key(name)))
    owned = defaultdict(list)
    for stem, name in sidecars:
        while stem not in others and "." in stem and _QUALIFIER.fullmatch(stem.rpartition(".")[2]):
            stem = stem.rpartition(".")[0]
        owned[stem].append(name)
    return dict(owned)
