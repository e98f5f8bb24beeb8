"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from index.errors import RetrieveError
from index.query.scope import Scope, period

LibraryFlag = Annotated[
    Path | None,
    typer.Option(
        "--library", metavar="DIR", help="The library. Default: $RETRIEVE_LIBRARY, else your data folder."
    ),
]
ModelsFlag = Annotated[
    Path | None,
    typer.Option("--models", metavar="DIR", help="Model files. Default: $RETRIEVE_MODELS, else the hub's."),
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
    try:
        return Scope(video, *period(since, until), channel, programme)
    except RetrieveError as error:
        raise typer.BadParameter(str(error)) from error
