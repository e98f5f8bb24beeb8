"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from index.errors import RetrieveError
from index.query.scope import Scope, period
from index.records.answers import Role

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
RoleFlag = Annotated[
    list[Role] | None,
    typer.Option("--role", metavar="ROLE", help="speaking, silent or offscreen. Repeatable."),
]
WithFlag = Annotated[
    list[str] | None, typer.Option("--with", metavar="NAME", help="Only shots shared with them. Repeatable.")
]
SaysFlag = Annotated[
    list[str] | None,
    typer.Option(
        "--says", metavar="TEXT", help='Only where this is said; "exactly so" in quotes. Repeatable.'
    ),
]
ShowsFlag = Annotated[
    list[str] | None,
    typer.Option("--shows", metavar="TEXT", help="Only where this is written in the picture. Repeatable."),
]
FaceFlag = Annotated[
    Path | None, typer.Option("--face", metavar="PHOTO", help="Search for the person in this photo.")
]
VoiceFlag = Annotated[
    Path | None, typer.Option("--voice", metavar="CLIP", help="Search for the person in this clip.")
]
MinSecondsFlag = Annotated[
    float, typer.Option("--min-seconds", metavar="S", min=0, help="Only hits at least this long.")
]
MinScoreFlag = Annotated[
    float, typer.Option("--min-score", metavar="X", min=0, max=1, help="Only hits at least this sure.")
]
AllFlag = Annotated[bool, typer.Option("--all", help="With the fleeting people who have no name.")]
Whom = Annotated[
    list[str] | None,
    typer.Argument(metavar="NAME|ID", help="Whom to find: a name, an id or an authority id."),
]
Who = Annotated[str, typer.Argument(metavar="PERSON", help="An id such as p7, or a name.")]


def name_of(words: list[str] | None, example: Path | None) -> str | None:
    if words and example:
        raise typer.BadParameter("Give a name or an example, not both.")
    return " ".join(words) if words else None


def scope_of(
    video: str | None, since: str | None, until: str | None, channel: str | None, programme: str | None
) -> Scope:
    try:
        return Scope(video, *period(since, until), channel, programme)
    except RetrieveError as error:
        raise typer.BadParameter(str(error)) from error
