"""Which file a catalogue or a speaker file means by a name or a path, often one from another machine."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from retrieval.sidecars.find import file_key
from retrieval.sidecars.text import quoted

_log = logging.getLogger(__name__)

_ABSOLUTE = re.compile(r"[\\/~]|[a-z]+:", re.IGNORECASE)

# Higher is better.
Fit = tuple[float, ...]
# A file's name, and some of its folders from the inside out.
Ending = tuple[str, ...]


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
    called = {video: [_key(name) for name in names(video)] for video in videos}
    written = _References(source, references, {name for own in called.values() for name in own})
    fits: dict[str, dict[Path, Fit]] = defaultdict(dict)
    for video, own in called.items():
        found = [
            ((*fit, -rank), each)
            for rank, name in enumerate(own)
            for fit, each in written.fitting(video, name)
        ]
        best = max((fit for fit, _ in found), default=None)
        for fit, reference in found:
            if fit == best:
                fits[reference][video] = fit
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


class _References:
    """Kept by their endings, since a recorder calls thousands of files 00001.ts."""

    def __init__(self, source: Path, references: Iterable[str], names: set[str]) -> None:
        self._real = cache(os.path.realpath)
        self._here: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._whole: dict[Ending, list[str]] = defaultdict(list)
        self._foreign: dict[Ending, dict[Ending, list[str]]] = defaultdict(lambda: defaultdict(list))
        for reference in dict.fromkeys(references):
            parts = tuple(_key(part) for part in reversed(_parts(reference)))
            if not parts or parts[0] not in names or "\0" in reference:
                continue
            path = source.parent / reference.replace("\\", "/")
            self._here[self._real(path.parent), parts[0]].append(reference)
            self._whole[parts].append(reference)
            if _ABSOLUTE.match(reference) and not os.path.lexists(path):
                for length in range(1, len(parts)):
                    self._foreign[parts[:length]][parts].append(reference)

    def fitting(self, video: Path, name: str) -> Iterator[tuple[Fit, str]]:
        """Best is a path that leads to the video's very folder, and then one that shares more folders."""
        ours = (name, *(_key(part) for part in reversed(video.absolute().parent.parts)))
        yield from (((1, 0), reference) for reference in self._here.get((self._real(video.parent), name), ()))
        for length in range(1, len(ours) + 1):
            yield from (((0, length), reference) for reference in self._whole.get(ours[:length], ()))
            # Another machine has the archive under other top folders. Its neighbours here are not those.
            if len(foreign := self._foreign.get(ours[:length], {})) == 1:
                ((theirs, references),) = foreign.items()
                if not _are_neighbours(theirs[length:], ours[length:]):
                    yield from (((0, length - 0.5), reference) for reference in references)


def _parts(reference: str) -> list[str]:
    path = unquote(reference) if reference.startswith("file:") else reference.strip('"')
    return [part for part in re.split(r"[\\/]", path) if part.strip(".")]


def _key(name: str) -> str:
    """RTTM has no room for spaces."""
    return "_".join(file_key(name).split(" "))


def _are_neighbours(one: Ending, other: Ending) -> bool:
    """Whether two folders, given from the inside out, have one parent or differ only in a number."""
    shapes = {re.sub(r"\d+", "0", folders[0]) for folders in (one, other) if folders}
    return len(shapes) == 1 or (len(one) > 1 and one[1:2] == other[1:2])
