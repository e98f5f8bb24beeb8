"""Which of the library's videos a question is about."""

import calendar
import datetime
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from index.errors import RetrieveError
from index.records.answers import Video
from index.records.names import plain_words
from index.storage.database import IN_LIST, Database, listed
from index.storage.videos import absolute, videos_by_id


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
    tests, values = ["1"], []
    for test, date in (("date >= ?", scope.since), ("date <= ?", scope.until)):
        if date:
            tests.append(test)
            values.append(date.isoformat())
    for column, wanted in (("channel", scope.channel), ("programme", scope.programme)):
        if wanted is not None:
            known = db.column(f"SELECT DISTINCT {column} FROM videos WHERE {column} IS NOT NULL")
            tests.append(f"{column} {IN_LIST}")
            values.append(listed(name for name in known if _plain(name) == _plain(wanted)))
    where = " AND ".join(tests)
    if scope.video is None:
        return db.column(f"SELECT id FROM videos WHERE {where}", *values)
    fits = _path_test(scope.video)
    files = db.rows(f"SELECT id, files.path FROM videos JOIN files ON video = id WHERE {where}", *values)
    return sorted({video for video, path in files if fits(os.fsdecode(path))})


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
