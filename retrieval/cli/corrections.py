"""The commands with which a user says who is who."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from retrieval.api import Hit, Library, Options, Query, RetrieveError, Role, Scope, Video
from retrieval.cli.flags import JsonFlag, LibraryFlag, ModelsFlag, Who
from retrieval.cli.output import clock, counted, form_of, label, person_row, print_table, say, show
from retrieval.exports.fields import edit_fields

# A time copied from the table is rounded to a tenth of a second.
ROUNDING_SECONDS = 0.051


def enroll(
    name: Annotated[str, Argument(metavar="NAME", help="Or, alone, a folder that holds Name/photo.jpg.")],
    files: Annotated[list[Path] | None, Argument(metavar="FILE...", help="Photos and voice clips.")] = None,
    models: ModelsFlag = None,
    library: LibraryFlag = None,
) -> None:
    """Name people from photos or voice clips, before or after indexing."""
    from retrieval.enrolment.cast import cast_in

    if not files and not Path(name).is_dir():
        raise typer.BadParameter("Give a name and photos or clips, or a folder that holds Name/photo.jpg.")
    cast = {name: files} if files else cast_in(Path(name))
    with Library(library) as opened:
        enrolled, failures = opened.enroll(cast, Options(models=models))
    print_table([person_row(person) for person in enrolled])
    if unseen := sum(not person.videos for person in enrolled):
        say(f"{counted(unseen, 'person', 'people')} not found so far. Videos indexed later are searched too.")
    for failure in failures:
        say(failure.reason)
    raise typer.Exit(1 if failures else 0)


def name(
    who: Who,
    name: Annotated[str, Argument(metavar="NAME", help="Replaces any name that they have.")],
    alias: Annotated[
        list[str] | None, Option(metavar="NAME", help="Another name to find them by. Repeatable.")
    ] = None,
    library: LibraryFlag = None,
) -> None:
    """Name a person, or correct their name."""
    with Library(library) as opened:
        person = opened.name(who, name, alias or ())
        print_table([person_row(person)])
        try:
            opened.person(name)
        except RetrieveError:
            say("Someone else has this name too. If they are one person, join them with `retrieve merge`.")


def merge(
    people: Annotated[list[str], Argument(metavar="PERSON...", help="The first keeps their id and name.")],
    library: LibraryFlag = None,
) -> None:
    """Say that several people are one."""
    with Library(library) as opened:
        print_table([person_row(opened.merge(*people))])


def split(
    who: Who,
    video: Annotated[
        list[Path], Option("--video", metavar="VIDEO", help="Where it is someone else. Repeatable.")
    ],
    at: Annotated[
        list[str] | None,
        Option(metavar="TIME", help="Only the hit at these seconds, or H:MM:SS. Repeatable."),
    ] = None,
    role: Annotated[Role | None, Option(help="With --at: only the hit with this role.")] = None,
    library: LibraryFlag = None,
) -> None:
    """Say that a person is someone else in a video, or in one hit."""
    if (at and len(video) > 1) or (role and not at):
        raise typer.BadParameter("--at goes with one --video, and --role with --at.")
    with Library(library) as opened:
        parts: list[Video | Hit] = [opened.video(path) for path in video]
        if at:
            scope = Scope(video=str(opened.video(video[0]).path))
            hits = opened.query(who, Query(roles=(role,) if role else (), scope=scope))
            parts = [hit for time in at for hit in _hits_at(hits, _seconds(time))]
        print_table([person_row(opened.split(who, parts))])


def undo(library: LibraryFlag = None) -> None:
    """Take back the last enroll, name, merge or split."""
    with Library(library) as opened:
        edit = opened.undo()
    say(f"Undid: {' '.join(filter(None, (edit.kind, edit.person, ', '.join(edit.names))))}.")


def edits(as_json: JsonFlag = False, library: LibraryFlag = None) -> None:
    """List what users have said, latest first."""
    with Library(library) as opened:
        log = opened.edits()
    rows: list[dict[str, object]] = [
        {
            "When": f"{edit.made.astimezone():%Y-%m-%d %H:%M}",
            "Edit": edit.kind,
            "Person": edit.person,
            "Names": ", ".join(edit.names),
        }
        for edit in log
    ]
    show(form_of(as_json, as_csv=False), map(edit_fields, log), rows)
    if not log:
        raise RetrieveError("No edits.")


def forget(
    who: Who,
    yes: Annotated[bool, Option("--yes", "-y", help="Don't ask first.")] = False,
    library: LibraryFlag = None,
) -> None:
    """Erase a person's face, voice, words and name for good."""
    with Library(library) as opened:
        person = opened.person(who)
        if not yes:
            say(f"This erases {label(person)}, in {counted(person.videos, 'video')}, and cannot be undone.")
            typer.confirm("Forget them?", abort=True, err=True)
        opened.forget(person.id)
    say(f"{person.id} is forgotten.")


def _seconds(time: str) -> float:
    if not re.fullmatch(r"(\d+:){0,2}\d+(\.\d+)?", time):
        raise typer.BadParameter(f"{time!r} is not a time. Write seconds, or H:MM:SS.")
    return float(sum(float(part) * 60**place for place, part in enumerate(reversed(time.split(":")))))


def _hits_at(hits: list[Hit], seconds: float) -> list[Hit]:
    if found := [hit for hit in hits if hit.span.start <= seconds + ROUNDING_SECONDS < hit.span.end]:
        return found
    raise RetrieveError(f"They have no hit at {clock(seconds)} in that video.")


COMMANDS: tuple[Callable[..., None], ...] = (enroll, name, merge, split, undo, edits, forget)
