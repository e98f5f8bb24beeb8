"""Find the media files among the paths that a user gave."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from index.records.answers import Failure
from index.storage.videos import absolute

MEDIA_SUFFIXES = frozenset(
    """.3gp .asf .avi .divx .dv .f4v .flv .gxf .lxf .m2t .m2ts .m2v .m4v .mkv .mod .mov .mp4 .mpeg .mpg .mts
    .mxf .ogm .ogv .qt .rm .rmvb .tod .trp .ts .vob .webm .wmv .wtv
    .aac .ac3 .aif .aiff .amr .bwf .caf .flac .m4a .mka .mp2 .mp3 .oga .ogg .opus .wav .wma""".split()  # noqa: SIM905
)


def find_media(paths: Iterable[Path], suffixes: frozenset[str] = MEDIA_SUFFIXES) -> Iterator[Path | Failure]:
    """Files are taken whatever they are called. Folders are searched by suffix, past hidden names."""
    seen: set[Path] = set()
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises for a name that is too long
            yield absolute(path)
        elif Path(os.path.realpath(path)) not in seen:
            found = list(_search(path, suffixes, seen))
            yield from found or [Failure(path, f"{path}: this folder holds no media files.")]


def _search(folder: Path, suffixes: frozenset[str], seen: set[Path]) -> Iterator[Path | Failure]:
    # Links to folders are followed, but no folder is entered twice.
    folder = Path(os.path.realpath(folder))
    if folder in seen:
        return
    seen.add(folder)
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    except OSError as error:
        yield Failure(folder, f"{folder}: cannot be read: {error.strerror}.")
        return
    for entry in entries:
        if os.path.isdir(entry):  # noqa: PTH112
            yield from _search(entry, suffixes, seen)
        elif entry.suffix.lower() in suffixes:
            yield entry
