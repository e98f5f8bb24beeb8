"""When and where a file was broadcast, as its recorder put that in its name, its folders or its tags."""

import datetime
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from index.records.answers import Broadcast

_YEAR = r"(?:19[3-9]\d|20\d\d)"
_TIME = r"[-_T ]?[0-2]\d[0-5]\d(?:[0-5]\d)?(?!\d)"
# Straight after letters, eight digits are more often a serial number, unless a time follows.
_YEAR_FIRST = re.compile(
    rf"(?:(?<![^\W_])|(?<!\d)(?=\d{{8}}{_TIME}|\d{{4}}-))({_YEAR})([-_. ]?)(\d\d)\2(\d\d)"
    rf"(?=T|{_TIME}|\d\d-\d\d|[\W_]|$)"
)
_YEAR_LAST = re.compile(rf"(?<![^\W_])(\d\d)([-_.])(\d\d)\2({_YEAR})(?![^\W_])")
_LATER_WORK = re.compile(r"digiti[sz]|ingest|transcod|backup", re.IGNORECASE)
# VDR's folders end in .rec.
_ONLY_NUMBERS = re.compile(r"[\d\W_]+(rec)?")
_NAMES = (
    # The Internet Archive: CNNW_20190305_230000_The_Situation_Room.
    re.compile(r"(?P<channel>[A-Z][A-Z0-9]{2,})_\d{8}_\d{6}_(?P<programme>.+)"),
    # Enigma2 receivers: 20190305 2200 - BBC One - News at Ten.
    re.compile(r"\d{8} \d{4} - (?P<channel>.+?) - (?P<programme>.+)"),
    # Windows Media Center: News at Ten_BBC One_2019_03_05_22_00_00.
    re.compile(r"(?P<programme>[^_]+)_(?P<channel>[^_]+)_\d{4}(_\d\d){5}"),
)
# What FFmpeg calls a transport stream's service when it is told nothing.
_NO_SERVICE = "Service01"


def from_name(path: Path) -> Broadcast:
    for pattern in _NAMES:
        if named := pattern.fullmatch(path.stem):
            return Broadcast(_only_date(path.stem), named["channel"], named["programme"].replace("_", " "))
    return Broadcast(_only_date(path.stem))


def from_folders(path: Path) -> Broadcast:
    """A folder that is called by a date, or has one in its name while its files have just numbers."""
    folders = path.parent.parts
    names = [name for name in reversed(folders[-2:]) if _ONLY_NUMBERS.fullmatch(name)]
    if _ONLY_NUMBERS.fullmatch(path.stem):
        names.insert(0, path.parent.name)
    if _ONLY_NUMBERS.fullmatch(nested := "-".join(folders[-3:])):
        names.append(nested)
    of_later_work = _LATER_WORK.search("/".join(folders[-3:]))
    return Broadcast(None if of_later_work else next(filter(None, map(_only_date, names)), None))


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
    return dates.pop() if len(dates) == 1 and not _LATER_WORK.search(text) else None
