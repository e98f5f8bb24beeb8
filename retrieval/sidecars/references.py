"""Which file a catalogue or a speaker file means by a name or a path, often one from another machine."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import takewhile
from operator import eq
from pathlib import Path
from urllib.parse import unquote

from retrieval.sidecars.find import file_key
from retrieval.sidecars.text import quoted

_log = logging.getLogger(__name__)

_ABSOLUTE = re.compile(r"[\\/~]|[a-z]+:", re.IGNORECASE)

# Higher is better.
Fit = tuple[int, ...]


def match_files(
    source: Path,
    references: Iterable[str],
    videos: Iterable[Path],
    content: Callable[[Path], str] = str,
    names: Callable[[Path], Iterable[str]] = lambda video: (video.name, video.stem),
) -> dict[Path, list[str]]:
    """For each video that is named, the ways in which `source` writes it. `names` are the best first.

    A reference that fits files in several folders equally is for none of them, unless they are copies.
    """
    by_name = defaultdict(list)
    for reference in dict.fromkeys(references):
        if parts := _parts(reference):
            by_name[_key(parts[-1])].append(reference)
    fits: dict[str, dict[Path, Fit]] = defaultdict(dict)
    for video in videos:
        found = {
            reference: (*fit, -rank)
            for rank, name in reversed(list(enumerate(names(video))))
            for reference in by_name.get(_key(name), ())
            if (fit := _fit(source, reference, video))
        }
        best = [reference for reference in found if found[reference] == max(found.values())]
        if len({_key("/".join(_parts(reference))) for reference in best}) == 1:
            for reference in best:
                fits[reference][video] = found[reference]
    matched = defaultdict(list)
    for reference, fitting in fits.items():
        top = max(fitting.values())
        named = [video for video in fitting if fitting[video] == top]
        if len({video.parent for video in named}) > 1 and len(set(map(content, named))) > 1:
            _log.warning(
                "%s: %s could be %s or %s, so it is used for neither. Add its folder.",
                *(source, quoted(reference), *named[:2]),
            )
        else:
            for video in named:
                matched[video].append(reference)
    return dict(matched)


def _parts(reference: str) -> list[str]:
    path = unquote(reference) if reference.startswith("file:") else reference.strip('"')
    return [part for part in re.split(r"[\\/]", path) if part.strip(".")]


def _key(name: str) -> str:
    """RTTM has no room for spaces."""
    return "_".join(file_key(name).split(" "))


def _fit(source: Path, reference: str, video: Path) -> Fit | None:
    """Whether the path leads to the video's very folder, and else how many folders the two share."""
    written = source.parent / reference.replace("\\", "/")
    theirs = [_key(part) for part in reversed(_parts(reference)[:-1])]
    ours = [_key(part) for part in reversed(video.absolute().parent.parts)]
    shared = len(list(takewhile(bool, map(eq, theirs, ours))))
    if "\0" not in reference and os.path.realpath(written.parent) == os.path.realpath(video.parent):
        return 1, shared
    if shared == len(theirs):
        return 0, shared
    # Another machine has the archive under other top folders. Its neighbours here are not those.
    moved = _ABSOLUTE.match(reference) and not os.path.lexists(written)
    return (0, shared) if moved and not _are_neighbours(theirs[shared:], ours[shared:]) else None


def _are_neighbours(one: list[str], other: list[str]) -> bool:
    """Whether two folders, given from the inside out, have one parent or differ only in a number."""
    shapes = {re.sub(r"\d+", "0", folders[0]) for folders in (one, other) if folders}
    return len(shapes) == 1 or (len(one) > 1 and one[1:2] == other[1:2])
