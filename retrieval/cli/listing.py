"""The commands that list people and videos."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Option

from retrieval.api import Broadcast, Library, Query, Scope
from retrieval.cli import flags
from retrieval.cli.export import ForceFlag, check_suffix
from retrieval.cli.output import (
    broadcast_cells,
    clock,
    counted,
    damage,
    form_of,
    label,
    nothing_found,
    person_row,
    say,
    say_hidden,
    show,
)
from retrieval.exports.fields import failure_fields, person_fields, video_fields
from retrieval.exports.formats import PEOPLE_SUFFIXES

# Each suggestion takes a search of the library, so only the people at the top of the list get them.
MOST_SUGGESTED = 50


def people(
    unnamed: Annotated[
        bool, Option("--unnamed", help="Only the unnamed, with suggested names and merges.")
    ] = False,
    named: Annotated[bool, Option("--named", help="Only those with a name.")] = False,
    ignored: Annotated[bool, Option("--ignored", help="Only those who are ignored.")] = False,
    everyone: flags.AllFlag = False,
    video: flags.VideoFlag = None,
    since: flags.FromFlag = None,
    until: flags.ToFlag = None,
    channel: flags.ChannelFlag = None,
    programme: flags.ProgrammeFlag = None,
    limit: flags.LimitFlag = None,
    as_json: flags.JsonFlag = False,
    as_csv: flags.CsvFlag = False,
    export: Annotated[
        Path | None, Option(metavar="FILE.html", help="Also write a sheet of portraits.")
    ] = None,
    force: ForceFlag = False,
    library: flags.LibraryFlag = None,
) -> None:
    """List who is in the library, longest on screen first."""
    form, scope = form_of(as_json, as_csv), flags.scope_of(video, since, until, channel, programme)
    if export:
        check_suffix(export, PEOPLE_SUFFIXES)
    with Library(library) as opened:
        kind = None if named == unnamed else named
        found = opened.people(scope, kind, limit, fleeting=everyone, ignored=ignored)
        sightings = opened.sightings((person for person in found if not person.name), scope)
        records, rows = [person_fields(person) for person in found], [person_row(person) for person in found]
        for person, record, row in zip(found, records, rows, strict=True):
            seen = sightings.get(person.id)
            record |= {"see_video": seen and str(seen.video.path), "see_at": seen and seen.time}
            row |= {"See": seen and f"{seen.video.path.name} at {clock(seen.time)}"}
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
        say_hidden(0 if everyone or ignored or kind else opened.count_fleeting(scope))
        if not found:
            raise nothing_found(opened, "Nobody found.", Query(scope=scope))
        if export:
            opened.export_people(found, export, force, scope)
            say(f"Wrote {export}.")


def videos(
    video: flags.VideoFlag = None,
    since: flags.FromFlag = None,
    until: flags.ToFlag = None,
    channel: flags.ChannelFlag = None,
    programme: flags.ProgrammeFlag = None,
    as_json: flags.JsonFlag = False,
    as_csv: flags.CsvFlag = False,
    library: flags.LibraryFlag = None,
) -> None:
    """List what is indexed, with which kit, and what failed and why."""
    form, scope = form_of(as_json, as_csv), flags.scope_of(video, since, until, channel, programme)
    with Library(library) as opened:
        found, failed = opened.videos(scope), opened.failures() if scope == Scope() else []
        rows = [
            {"Video": each.path, "Length": clock(each.seconds), "Kit": each.kit}
            | broadcast_cells(each.broadcast)
            | {
                "Repeats": len(each.repeats) or None,
                "Outdated": ", ".join(each.outdated),
                "Note": damage(each),
            }
            for each in found
        ] + [
            {"Video": each.path, "Length": None, "Kit": None}
            | broadcast_cells(Broadcast())
            | {"Repeats": None, "Outdated": None}
            | {"Note": f"failed: {each.reason.removeprefix(f'{each.path}: ')}"}
            for each in failed
        ]
        show(form, [*map(video_fields, found), *map(failure_fields, failed)], rows)
        if behind := sum(bool(each.outdated) for each in found):
            say(f"{counted(behind, 'video')} would gain from `retrieve index --upgrade`.")
        if not rows:
            raise nothing_found(opened, "No videos found.", Query(scope=scope))


COMMANDS: tuple[Callable[..., None], ...] = (people, videos)
