"""Find the media files among the paths that a user gave."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from index.records.answers import Failure
from index.storage.videos import absolute
from retrieval.media.suffixes import MEDIA_SUFFIXES

# Recordings whose suffix other files have too: VDR's, a Video CD's, and the later parts of a receiver's.
_RECORDINGS = re.compile(r"\d+\.vdr|avseq\d+\.dat|.+\.ts\.\d{3}", re.IGNORECASE)
# Hidden names, and where network disks and desktops keep previews, snapshots and what was deleted.
_CLUTTER = re.compile(
    r"\..*|@(eaDir|tmp|sharebin|Transcode|Recently-Snapshot)|[@#]recycle|[#~]snapshot|\$RECYCLE\.BIN|RECYCLE[RD]"
    r"|System Volume Information|Network Trash Folder|Temporary Items|lost\+found|__MACOSX|Plex Versions",
    re.IGNORECASE,
)
# A path keeps one of the two slashes.
_ADDRESS = re.compile(r"[a-z][a-z\d+]+:/", re.IGNORECASE)


def find_media(paths: Iterable[Path], suffixes: frozenset[str] = MEDIA_SUFFIXES) -> Iterator[Path | Failure]:
    """Files are taken whatever they are called. Folders are searched by suffix, past clutter."""
    seen: set[Path] = set()
    for path in paths:
        if _ADDRESS.match(path.as_posix()) and not os.path.lexists(path):
            address = path.as_posix().replace(":/", "://", 1)
            yield Failure(path, f"{address}: this is a URL, and only files are read. Download it first.")
        elif not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises for a name that is too long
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
        entries = sorted(entry for entry in folder.iterdir() if not _CLUTTER.fullmatch(entry.name))
    except OSError as error:
        yield Failure(folder, f"{folder}: cannot be read: {error.strerror}.")
        return
    for entry in entries:
        if os.path.isdir(entry):  # noqa: PTH112
            yield from _search(entry, suffixes, seen)
        elif entry.suffix.lower() in suffixes or _RECORDINGS.fullmatch(entry.name):
            yield entry
