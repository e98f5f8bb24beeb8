"""The command that finds hits."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from index.records.timecode import source_timecode
from retrieval.api import Cutting, Hit, Library, Options, Order, Query, RetrieveError, Scope
from retrieval.cli import flags
from retrieval.cli.export import ForceFlag, check_suffix, writing
from retrieval.cli.output import Form, broadcast_cells, clock, counted, form_of, nothing_found, say, show
from retrieval.exports.fields import hit_fields
from retrieval.exports.formats import CUT_SUFFIXES, HIT_SUFFIXES


def query(
    who: flags.Whom = None,
    role: flags.RoleFlag = None,
    together_with: flags.WithFlag = None,
    says: flags.SaysFlag = None,
    shows: flags.ShowsFlag = None,
    face: flags.FaceFlag = None,
    voice: flags.VoiceFlag = None,
    gait: Annotated[
        Path | None, Option(metavar="CLIP", help="Search for walks like the one in this clip.")
    ] = None,
    video: flags.VideoFlag = None,
    since: flags.FromFlag = None,
    until: flags.ToFlag = None,
    channel: flags.ChannelFlag = None,
    programme: flags.ProgrammeFlag = None,
    min_seconds: flags.MinSecondsFlag = 0,
    min_score: flags.MinScoreFlag = 0,
    sort: Annotated[
        Order | None, Option(help="Best first, or oldest first. Default: score, but a cut runs by date.")
    ] = None,
    limit: flags.LimitFlag = None,
    as_json: flags.JsonFlag = False,
    as_csv: flags.CsvFlag = False,
    export: Annotated[
        Path | None, Option(metavar="FILE", help=f"Also write the hits as one of {' '.join(HIT_SUFFIXES)}")
    ] = None,
    join: Annotated[bool, Option("--join", help="In a cut, make one clip of adjacent hits.")] = False,
    handles: Annotated[
        float, Option(metavar="S", min=0, help="In a cut, add this much before and after each clip.")
    ] = 0,
    force: ForceFlag = False,
    models: flags.ModelsFlag = None,
    library: flags.LibraryFlag = None,
) -> None:
    """Find the shots in which someone speaks, is seen or is heard."""
    form, scope = form_of(as_json, as_csv), flags.scope_of(video, since, until, channel, programme)
    name = flags.name_of(who, face or voice or gait)
    if gait and (face or voice):
        raise typer.BadParameter("Give --gait without --face or --voice.")
    if not (who or face or voice or gait or together_with or says or shows or scope != Scope()):
        raise typer.BadParameter("Give a name, an id, --face, --voice, --gait, --says, --shows or --video.")
    if export:
        check_suffix(export, HIT_SUFFIXES)
    if (join or handles) and not (export and export.suffix.lower() in CUT_SUFFIXES):
        raise typer.BadParameter(f"--join and --handles go with an --export of {', '.join(CUT_SUFFIXES)}.")
    cutting = Cutting(join, handles, keep_order=sort is not None)
    filters = tuple(role or ()), tuple(together_with or ()), tuple(says or ()), scope, min_seconds, min_score
    wanted = Query(*filters, sort or Order.SCORE, limit, shows=tuple(shows or ()))
    with Library(library) as opened:
        try:
            if not opened.exists:
                hits = []
            elif gait:
                hits = opened.query_by_gait(gait, wanted)
            elif face or voice:
                hits = opened.query_by_example(face, voice, wanted, Options(models=models))
            else:
                hits = opened.query(name, wanted)
        except RetrieveError:
            show(form, [], [])
            raise
        show(form, map(hit_fields, hits), _hit_rows(hits))
        if not hits:
            raise nothing_found(opened, "No hits.", wanted)
        if form is Form.TABLE:
            found = f"{counted(len(hits), 'hit')} in {counted(len({hit.video.id for hit in hits}), 'video')}"
            say(f"{found}{', cut off by --limit' if len(hits) == limit else ''}.")
        if export:
            with writing(export) as progress:
                files = opened.export_hits(hits, export, force, progress, cutting)
            say(f"Wrote {', '.join(map(str, files))}.")


def _hit_rows(hits: list[Hit]) -> Iterator[dict[str, object]]:
    names = Counter(path.name for path in {hit.video.path for hit in hits})
    for hit in hits:
        path = hit.video.path
        yield {
            "Person": hit.person or "(nobody)",
            "Name": hit.name,
            "Video": path.name if names[path.name] == 1 else path,
            "Shot": hit.shot,
            "Start": clock(hit.span.start),
            "End": clock(hit.span.end),
            "Timecode": hit.video.timecode and source_timecode(hit.video, hit.span.start),
            "Role": hit.role,
            "Still": "picture" if hit.still else None,
            "Score": hit.person and f"{hit.score:.2f}",
            **broadcast_cells(hit.video.broadcast),
            "Says": _quotes(hit, shown=False),
            "Shows": _quotes(hit, shown=True),
        }


def _quotes(hit: Hit, shown: bool) -> str:
    own = (quote for quote in hit.quotes if quote.shown == shown)
    return " … ".join(f"[{clock(quote.span.start)}] {' '.join(quote.text.split())}" for quote in own)


COMMANDS: tuple[Callable[..., None], ...] = (query,)
