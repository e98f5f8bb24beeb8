"""When and where a file was broadcast, from a catalogue, the file's name or its tags."""

import datetime
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from index.errors import RetrieveError
from index.records.answers import Broadcast
from retrieval.sidecars.catalogues.dates import DateReader
from retrieval.sidecars.find import file_key
from retrieval.sidecars.table import read_table
from retrieval.sidecars.text import line_error, quoted

COLUMNS = {
    "file": ("filename", "file name", "path", "file path", "filepath", "video", "video file", "media"),
    "date": ("broadcast date", "air date", "airdate", "tx date", "transmission date", "aired", "broadcast"),
    "channel": ("network", "station", "broadcaster", "service"),
    "programme": ("program", "programme name", "program name", "programme title", "show", "series", "title"),
}

_YEAR = r"(?:19[3-9]\d|20\d\d)"
_YEAR_FIRST = re.compile(rf"(?<![^\W_])({_YEAR})([-_. ]?)(\d\d)\2(\d\d)(?=T|\d{{4}}\b|\d{{6}}\b|[\W_]|$)")
_YEAR_LAST = re.compile(rf"(?<![^\W_])(\d\d)([-_.])(\d\d)\2({_YEAR})(?![^\W_])")
# The Internet Archive's way of naming television: CNNW_20190305_230000_The_Situation_Room.
_ARCHIVE_NAME = re.compile(r"([A-Z][A-Z0-9]{2,})_\d{8}_\d{6}_(.+)")
# What FFmpeg calls a transport stream's service when it is told nothing.
_NO_SERVICE = "Service01"


class Catalogue:
    """A row names a file by the end of its path: as little as its name, with or without the suffix."""

    def __init__(self, path: Path) -> None:
        rows = [row for row in read_table(path, COLUMNS, required=("file",)) if row.cells["file"]]
        if not any(cell for row in rows for column, cell in row.cells.items() if column != "file"):
            raise RetrieveError(f"{path}: has nothing in a column headed date, channel or programme.")
        dates = DateReader(path, {row.line: row.cells["date"] for row in rows})
        self._rows: dict[tuple[str, ...], Broadcast] = {}
        self._by_name: dict[str, list[tuple[str, ...]]] = defaultdict(list)
        for row in rows:
            parts = tuple(part for part in re.split(r"[\\/]", file_key(row.cells["file"])) if part.strip("."))
            channel, programme = (
                " ".join(row.cells[key].split()) or None for key in ("channel", "programme")
            )
            broadcast = Broadcast(dates.read(row.line), channel, programme)
            if self._rows.setdefault(parts, broadcast) != broadcast:
                raise line_error(path, row.line, f"{quoted(row.cells['file'])} is listed twice, differently.")
            self._by_name[parts[-1] if parts else ""].append(parts)

    def of(self, video: Path) -> Broadcast | None:
        """The row whose path ends most like the file's, unless several do equally."""
        folders = [file_key(part) for part in reversed(video.parent.parts)]
        rows = self._by_name.get(file_key(video.name)) or self._by_name.get(file_key(video.stem), [])
        agreeing = defaultdict(set)
        for parts in rows:
            same = [ours == theirs for ours, theirs in zip(folders, reversed(parts[:-1]), strict=False)]
            shared = same.index(False) if False in same else len(same)
            # A row for news.mp4 in another folder is not about this news.mp4.
            if shared or not same:
                agreeing[shared].add(self._rows[parts])
        best = agreeing[max(agreeing, default=0)]
        return best.pop() if len(best) == 1 else None


def from_name(path: Path) -> Broadcast:
    if archived := _ARCHIVE_NAME.fullmatch(path.stem):
        return Broadcast(_only_date(path.stem), archived[1], archived[2].replace("_", " "))
    return Broadcast(_only_date(path.stem))


def from_tags(tags: Mapping[str, str]) -> Broadcast:
    """`creation_time` is left alone: it says when the file was encoded."""
    plain = {key.lower(): value.strip() for key, value in tags.items() if value.strip() != _NO_SERVICE}

    def first(*keys: str) -> str | None:
        return next((plain[key] for key in keys if plain.get(key)), None)

    date = _only_date(first("wm/mediaoriginalbroadcastdatetime", "date_released", "date") or "")
    return Broadcast(date, first("network", "wm/mediastationname", "service_name"), first("show"))


def _only_date(text: str) -> datetime.date | None:
    """The date in a text, if there is just one way to read one."""
    readings = [(year, month, day) for year, _, month, day in _YEAR_FIRST.findall(text)]
    for first, _, second, year in _YEAR_LAST.findall(text):
        readings += [(year, first, second), (year, second, first)]
    dates = set()
    for reading in readings:
        with suppress(ValueError):
            dates.add(datetime.date(*map(int, reading)))
    return dates.pop() if len(dates) == 1 else None
