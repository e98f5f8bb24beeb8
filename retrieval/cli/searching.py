"""The commands that read the library."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from index.records.timecode import source_timecode
from retrieval.api import Broadcast, Hit, Library, Options, Order, Query, RetrieveError, Role, Scope
from retrieval.cli.export import ForceFlag, check_suffix, writing
from retrieval.cli.flags import (
    ChannelFlag,
    CsvFlag,
    FromFlag,
    JsonFlag,
    LibraryFlag,
    LimitFlag,
    ModelsFlag,
    ProgrammeFlag,
    ToFlag,
    VideoFlag,
    scope_of,
)
from retrieval.cli.output import Form, clock, counted, damage, form_of, label, person_row, say, show
from retrieval.exports.fields import failure_fields, hit_fields, person_fields, video_fields
from retrieval.exports.formats import HIT_SUFFIXES

# Each suggestion takes a search of the library, so only the people at the top of the list get them.
MOST_SUGGESTED = 50


def query(
    who: Annotated[list[str] | None, Argument(metavar="NAME|ID", help="Whom to find.")] = None,
    role: Annotated[
        list[Role] | None, Option("--role", metavar="ROLE", help="speaking, silent or offscreen. Repeatable.")
    ] = None,
    together_with: Annotated[
        list[str] | None, Option("--with", metavar="NAME", help="Only shots shared with them. Repeatable.")
    ] = None,
    says: Annotated[
        str | None, Option(metavar="TEXT", help="Only where the subtitles have this phrase.")
    ] = None,
    face: Annotated[Path | None, Option(metavar="PHOTO", help="Search for the person in this photo.")] = None,
    voice: Annotated[Path | None, Option(metavar="CLIP", help="Search for the person in this clip.")] = None,
    video: VideoFlag = None,
    since: FromFlag = None,
    until: ToFlag = None,
    channel: ChannelFlag = None,
    programme: ProgrammeFlag = None,
    min_seconds: Annotated[float, Option(metavar="S", min=0, help="Only hits at least this long.")] = 0,
    min_score: Annotated[float, Option(metavar="X", min=0, max=1, help="Only hits at least this sure.")] = 0,
    sort: Annotated[Order, Option(help="Best first, or oldest first.")] = Order.SCORE,
    limit: LimitFlag = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
    export: Annotated[
        Path | None, Option(metavar="FILE", help=f"Also write the hits as one of {' '.join(HIT_SUFFIXES)}")
    ] = None,
    force: ForceFlag = False,
    models: ModelsFlag = None,
    library: LibraryFlag = None,
) -> None:
    """Find the shots in which someone speaks, is seen or is heard."""
    form, scope = form_of(as_json, as_csv), scope_of(video, since, until, channel, programme)
    if who and (face or voice):
        raise typer.BadParameter("Give a name or an example, not both.")
    if not (who or face or voice or together_with or says is not None or scope != Scope()):
        raise typer.BadParameter("Give a name, an id, --face, --voice, --says or --video.")
    if export:
        check_suffix(export, HIT_SUFFIXES)
    wanted = Query(
        tuple(role or ()), tuple(together_with or ()), says, scope, min_seconds, min_score, sort, limit
    )
    with Library(library) as opened:
        try:
            _require(opened)
            if face or voice:
                hits = opened.query_by_example(face, voice, wanted, Options(models=models))
            else:
                hits = opened.query(" ".join(who) if who else None, wanted)
        except RetrieveError:
            show(form, [], [])
            raise
    show(form, map(hit_fields, hits), _hit_rows(hits))
    if not hits:
        raise RetrieveError("No hits.")
    if form is Form.TABLE:
        found = f"{counted(len(hits), 'hit')} in {counted(len({hit.video.id for hit in hits}), 'video')}"
        say(f"{found}{', cut off by --limit' if len(hits) == limit else ''}.")
    if export:
        with Library(library) as opened, writing(export) as progress:
            opened.export_hits(hits, export, force, progress)


def people(
    unnamed: Annotated[
        bool, Option("--unnamed", help="Only the unnamed, with suggested names and merges.")
    ] = False,
    named: Annotated[bool, Option("--named", help="Only those with a name.")] = False,
    video: VideoFlag = None,
    since: FromFlag = None,
    until: ToFlag = None,
    channel: ChannelFlag = None,
    programme: ProgrammeFlag = None,
    limit: LimitFlag = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
    library: LibraryFlag = None,
) -> None:
    """List who is in the library, longest on screen first."""
    form, scope = form_of(as_json, as_csv), scope_of(video, since, until, channel, programme)
    with Library(library) as opened:
        found = opened.people(scope, None if named == unnamed else named, limit)
        records, rows = [person_fields(person) for person in found], [person_row(person) for person in found]
        for n, person in enumerate(found if unnamed else ()):
            hints = opened.suggestions(person.id) if n < MOST_SUGGESTED else None
            names, merges = (hints.names, hints.merges) if hints else ((), ())
            records[n] |= {"suggested_names": list(names), "suggested_merges": [other.id for other in merges]}
            rows[n] |= {
                "Perhaps called": ", ".join(names),
                "Perhaps the same as": ", ".join(map(label, merges)),
            }
        show(form, records, rows)
        if unnamed and len(found) > MOST_SUGGESTED:
            say(f"Suggestions are for the first {MOST_SUGGESTED} people only.")
        if not found:
            _require(opened)
            raise RetrieveError("Nobody found.")


def videos(
    video: VideoFlag = None,
    since: FromFlag = None,
    until: ToFlag = None,
    channel: ChannelFlag = None,
    programme: ProgrammeFlag = None,
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
    library: LibraryFlag = None,
) -> None:
    """List what is indexed, with which kit, and what failed and why."""
    form, scope = form_of(as_json, as_csv), scope_of(video, since, until, channel, programme)
    with Library(library) as opened:
        found, failed = opened.videos(scope), opened.failures() if scope == Scope() else []
        rows = [
            {"Video": each.path, "Length": clock(each.seconds), "Kit": each.kit}
            | _broadcast_cells(each.broadcast)
            | {"Outdated": ", ".join(each.outdated), "Note": damage(each)}
            for each in found
        ] + [
            {"Video": each.path, "Length": None, "Kit": None}
            | _broadcast_cells(Broadcast())
            | {"Outdated": None, "Note": f"failed: {each.reason.removeprefix(f'{each.path}: ')}"}
            for each in failed
        ]
        show(form, [*map(video_fields, found), *map(failure_fields, failed)], rows)
        if behind := sum(bool(each.outdated) for each in found):
            say(f"{counted(behind, 'video')} would gain from `retrieve index --upgrade`.")
        if not rows:
            _require(opened)
            raise RetrieveError("No videos found.")


def _require(library: Library) -> None:
    if not library.exists:
        raise RetrieveError(f"{library.folder}: there is no library here yet. Start with `retrieve index`.")


def _broadcast_cells(broadcast: Broadcast) -> dict[str, object]:
    return {"Date": broadcast.date, "Channel": broadcast.channel, "Programme": broadcast.programme}


def _hit_rows(hits: list[Hit]) -> Iterator[dict[str, object]]:
    names = Counter(path.name for path in {hit.video.path for hit in hits})
    for hit in hits:
        path = hit.video.path
        yield {
            "Person": hit.person,
            "Name": hit.name,
            "Video": path.name if names[path.name] == 1 else path,
            "Shot": hit.shot,
            "Start": clock(hit.span.start),
            "End": clock(hit.span.end),
            "Timecode": hit.video.timecode and source_timecode(hit.video, hit.span.start),
            "Role": hit.role,
            "Score": f"{hit.score:.2f}",
            **_broadcast_cells(hit.video.broadcast),
            "Says": hit.says and " ".join(hit.says.split()),
        }


COMMANDS: tuple[Callable[..., None], ...] = (query, people, videos)
