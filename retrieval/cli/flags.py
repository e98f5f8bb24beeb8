"""Options that several commands share."""

import calendar
import datetime
import re
from pathlib import Path
from typing import Annotated

import typer

from index.videos import Scope

LibraryFlag = Annotated[
    Path | None,
    typer.Option(
        "--library", metavar="DIR", help="The library. Default: $RETRIEVE_LIBRARY, else your data folder."
    ),
]
ModelsFlag = Annotated[
    Path | None,
    typer.Option(
        "--models", metavar="DIR", envvar="RETRIEVE_MODELS", help="Model files to use, not the hub's."
    ),
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON array.")]
CsvFlag = Annotated[bool, typer.Option("--csv", help="Print CSV for a spreadsheet.")]
LimitFlag = Annotated[
    int | None, typer.Option("--limit", metavar="N", min=1, max=2**31, help="At most this many.")
]
VideoFlag = Annotated[
    str | None, typer.Option("--video", metavar="GLOB", help="Only these videos: a name, folder or pattern.")
]
FromFlag = Annotated[
    str | None,
    typer.Option("--from", metavar="DATE", help="Broadcast in or after YYYY, YYYY-MM or YYYY-MM-DD."),
]
ToFlag = Annotated[str | None, typer.Option("--to", metavar="DATE", help="Broadcast in or before this.")]
ChannelFlag = Annotated[str | None, typer.Option("--channel", metavar="NAME", help="Only this channel.")]
ProgrammeFlag = Annotated[
    str | None, typer.Option("--programme", metavar="NAME", help="Only this programme.")
]
Who = Annotated[str, typer.Argument(metavar="PERSON", help="An id such as p7, or a name.")]


def scope_of(
    video: str | None, since: str | None, until: str | None, channel: str | None, programme: str | None
) -> Scope:
    first = _days(since)[0] if since is not None else None
    last = _days(until)[1] if until is not None else None
    if first and last and first > last:
        raise typer.BadParameter(f"--from {since} is after --to {until}.")
    return Scope(video, first, last, channel, programme)


def _days(period: str) -> tuple[datetime.date, datetime.date]:
    """The first and last day of a year, a month or a day."""
    try:
        if not (match := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", period.strip())):
            raise ValueError(period)
        year, month, day = match.groups()
        first = datetime.date(int(year), int(month or 1), int(day or 1))
    except ValueError:
        raise typer.BadParameter(f"{period!r} is not a date. Write YYYY, YYYY-MM or YYYY-MM-DD.") from None
    last = first.replace(month=int(month or 12))
    return first, last if day else last.replace(day=calendar.monthrange(last.year, last.month)[1])
