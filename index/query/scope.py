"""Which of the library's videos a question is about."""

import calendar
import datetime
import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from index.errors import RetrieveError
from index.records.answers import Video
from index.records.names import plain_words
from index.storage.database import IN_LIST, Database, listed
from index.storage.videos import absolute, videos_by_id

# How many names are offered for a mistyped one, and how far (of 100) they may fall behind the nearest.
MOST_NEAREST, NEARLY_AS_NEAR = 5, 15


@dataclass(frozen=True)
class Scope:
    """Which videos to look in. Both dates are inclusive, and leave out videos with no date."""

    video: str | None = None
    since: datetime.date | None = None
    until: datetime.date | None = None
    channel: str | None = None
    programme: str | None = None


def period(since: str | None, until: str | None) -> tuple[datetime.date | None, datetime.date | None]:
    """The first and last day of a period whose ends were each typed as a year, a month or a day."""
    first = _days(since)[0] if since is not None else None
    last = _days(until)[1] if until is not None else None
    if first and last and first > last:
        raise RetrieveError(f"From {since} to {until} ends before it starts.")
    return first, last


def list_videos(db: Database, scope: Scope, limit: int | None = None, offset: int = 0) -> list[Video]:
    return videos_by_id(db, videos_in(db, scope), limit, offset)


def narrowed(db: Database, scope: Scope) -> list[int] | None:
    """The videos in a scope, or None if it leaves none out."""
    return None if scope == Scope() else videos_in(db, scope)


def videos_in(db: Database, scope: Scope) -> list[int]:
    return sorted({row["video"] for row in broadcasts_in(db, scope, "video")})


def broadcasts_in(db: Database, scope: Scope, columns: str) -> list[sqlite3.Row]:
    """These columns, among them `video`, of each broadcast in a scope. A repeat is one of its own."""
    tests, values = ["1"], []
    for test, date in (("date >= ?", scope.since), ("date <= ?", scope.until)):
        if date:
            tests.append(test)
            values.append(date.isoformat())
    for column, wanted in (("channel", scope.channel), ("programme", scope.programme)):
        if wanted is not None:
            tests.append(f"{column} {IN_LIST}")
            values.append(listed(name for name in _known(db, column) if _plain(name) == _plain(wanted)))
    rows = db.rows(f"SELECT {columns} FROM broadcasts WHERE {' AND '.join(tests)}", *values)
    if scope.video is None:
        return rows
    fits, chosen = _path_test(scope.video), {row["video"] for row in rows}
    files = db.rows("SELECT video, path FROM files")
    chosen = {video for video, path in files if video in chosen and fits(os.fsdecode(path))}
    return [row for row in rows if row["video"] in chosen]


def first_dates(db: Database, scope: Scope, videos: Iterable[int]) -> dict[int, str]:
    """To sort by: the date of each video's first broadcast in the scope. Those with none come last."""
    dates = dict.fromkeys(videos, "none")
    if replace(scope, video=None) == Scope():
        rows = db.rows(f"SELECT id, date FROM videos WHERE id {IN_LIST}", listed(dates))
    else:
        rows = broadcasts_in(db, replace(scope, video=None), "video, date")
    for video, date in rows:
        if date and video in dates:
            dates[video] = min(date, dates[video])
    return dates


def as_broadcast_in(video: Video, scope: Scope) -> Video:
    """With the first of its broadcasts that is in the scope as its own, which may be a repeat."""
    broadcasts = [video.broadcast, *video.repeats]
    for number, each in enumerate(broadcasts if video.repeats else ()):
        names = (each.channel, scope.channel), (each.programme, scope.programme)
        if (
            all(wanted is None or _plain(name or "") == _plain(wanted) for name, wanted in names)
            and not (scope.since and (each.date or datetime.date.min) < scope.since)
            and not (scope.until and (each.date or datetime.date.max) > scope.until)
        ):
            return replace(video, broadcast=broadcasts.pop(number), repeats=tuple(broadcasts))
    return video


def scope_advice(db: Database, scope: Scope) -> Iterator[str]:
    """What may have been meant by a channel or a programme that the library does not have."""
    from rapidfuzz import fuzz, process

    for column, wanted in (("channel", scope.channel), ("programme", scope.programme)):
        known = _known(db, column)
        if wanted is None or _plain(wanted) in map(_plain, known):
            continue
        near = process.extract(wanted, known, scorer=fuzz.WRatio, processor=_plain, limit=MOST_NEAREST)
        names = ", ".join(name for name, likeness, _ in near if likeness >= near[0][1] - NEARLY_AS_NEAR)
        advice = f"Nearest: {names}." if names else "No video has one: index with --catalogue."
        yield f'No {column} is called "{wanted}". {advice}'


def _known(db: Database, column: str) -> list[str]:
    return db.column(f"SELECT DISTINCT {column} FROM broadcasts WHERE {column} NOT NULL ORDER BY 1")


def _plain(name: str) -> str:
    return "".join(plain_words(name))


def _path_test(pattern: str) -> Callable[[str], bool]:
    """Whether a path is, or lies in, or ends with something that matches `pattern`."""
    whole = str(absolute(Path(pattern)))
    endings = [f"*{os.sep}{pattern}{rest}".casefold() for rest in ("", ".*")]
    return lambda path: (
        f"{path}{os.sep}".startswith(f"{whole}{os.sep}")
        or path.endswith(f"{os.sep}{pattern}")
        or fnmatchcase(path, whole)
        or any(fnmatchcase(path.casefold(), ending) for ending in endings)
    )


def _days(period: str) -> tuple[datetime.date, datetime.date]:
    """The first and last day of a year, a month or a day."""
    try:
        if not (match := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", period.strip())):
            raise ValueError(period)
        year, month, day = match.groups()
        first = datetime.date(int(year), int(month or 1), int(day or 1))
    except ValueError:
        raise RetrieveError(f"{period!r} is not a date. Write YYYY, YYYY-MM or YYYY-MM-DD.") from None
    last = first.replace(month=int(month or 12))
    return first, last if day else last.replace(day=calendar.monthrange(last.year, last.month)[1])
