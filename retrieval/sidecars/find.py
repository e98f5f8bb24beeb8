"""Which files belong to a video: beside it, beside a copy of it, or in a folder of sidecars."""

import os
import re
import time
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from retrieval.media.suffixes import MEDIA_SUFFIXES
from retrieval.options import Options

SUBTITLE_SUFFIXES = (".vtt", ".ttml", ".dfxp", ".itt", ".ass", ".ssa", ".srt", ".sbv", ".scc", ".stl", ".xml")
# What may follow the video's name: words, a region such as es-419, a caption channel or a teletext page.
# Other numbers make another video's name, as in news.part2.srt.
_QUALIFIER = re.compile(
    r"[^\W\d][^\d]*|[a-z]+[-_]\d{3}|(cc|sub|track)\d{1,2}|(p|ttx)?888|mp[234]|m4a|608|708"
)
# These say that the file does not hold the programme's speech.
_NOT_SPEECH = re.compile(
    r"chapters|thumb(nail)?s|storyboard|descriptions?|commentary|trailer|(live_)?chat|info"
)
# What Zoom and the Internet Archive add to the name of one version of a recording.
_VERSION = re.compile(r"(_(gallery|avo|gvo|as))?_\d+x\d+$|_512kb$|\.ia$")
_TRANSCRIPT = re.compile(rb'"(segments|transcription)"\s*:\s*\[')
# A recogniser writes the whole text first, and a day's is shorter than this.
_TRANSCRIPT_HEAD_BYTES = 10_000_000
# Some file systems record a folder's time of change no more finely than this.
_TIME_GRAIN_SECONDS = 2.0


def sidecars_of(video: Path, options: Options | None = None) -> list[Path]:
    """Every file, apart from the video, whose content can change what is found in it."""
    options = options or Options()
    speakers = options.speakers or rttm_of(video, options)
    return [*filter(None, [speakers]), *subtitles_of(video, options)]


def rttm_of(video: Path, options: Options) -> Path | None:
    return next((path for path in _all_of(video, options) if path.suffix.lower() == ".rttm"), None)


def subtitles_of(video: Path, options: Options) -> list[Path]:
    found = dict.fromkeys(_all_of(video, options))
    return [path for path in found if is_subtitles(path) or (is_json(path) and _is_transcript(path))]


def is_subtitles(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() in SUBTITLE_SUFFIXES


def is_json(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == ".json"


def file_key(name: str) -> str:
    """Equal for file names that differ only in case or in how accents are stored."""
    return unicodedata.normalize("NFC", name).casefold()


def in_folder(sidecars: Path, video: Path) -> list[Path]:
    """The folder may hold the sidecars themselves, or repeat the archive's folders from any level down."""
    folders = video.absolute().parent.parts[1:]
    mirrors = (sidecars.joinpath(*folders[level:]) for level in range(len(folders) + 1))
    return next(filter(None, (_named_for(video, mirror) for mirror in mirrors)), [])


def _all_of(video: Path, options: Options) -> Iterator[Path]:
    for file in video, *options.copies:
        yield from _named_for(file, file.parent)
        yield from in_folder(options.sidecars, file) if options.sidecars else ()


def _is_transcript(path: Path) -> bool:
    """Downloaders and cameras leave other JSON beside a video."""
    with suppress(OSError), path.open("rb") as file:
        return bool(_TRANSCRIPT.search(file.read(_TRANSCRIPT_HEAD_BYTES).replace(b"\0", b"")))
    return False


def _named_for(video: Path, folder: Path) -> list[Path]:
    try:
        changed = folder.stat().st_mtime
        settled = abs(time.time() - changed) > _TIME_GRAIN_SECONDS
        owned = (_list if settled else _list.__wrapped__)(folder.absolute(), changed)
    except OSError:
        return []
    stem = file_key(video.stem)
    names = {
        name for key in (stem, file_key(video.name), _VERSION.sub("", stem)) for name in owned.get(key, ())
    }
    return [path for name in sorted(names) if (path := folder / name).is_file()]


@lru_cache(maxsize=16)
def _list(folder: Path, changed: float) -> dict[str, list[str]]:
    """A folder's sidecars, by the names of files that they may belong to. `changed` keeps the cache fresh."""
    sidecars = []
    media: set[str] = set()
    for name in os.listdir(folder):  # noqa: PTH208 - a Path for each of thousands of names is slow
        stem, _, suffix = file_key(name).rpartition(".")
        if f".{suffix}" in (".rttm", ".json", *SUBTITLE_SUFFIXES):
            sidecars.append((stem, name))
        elif f".{suffix}" in MEDIA_SUFFIXES:
            media.update((stem, file_key(name)))
    owned = defaultdict(list)
    for stem, name in sidecars:
        owned[stem].append(name)
        while stem not in media and "." in stem:
            stem, _, qualifier = stem.rpartition(".")
            if not _QUALIFIER.fullmatch(qualifier) or _NOT_SPEECH.fullmatch(qualifier):
                break
            owned[stem].append(name)
    return dict(owned)
