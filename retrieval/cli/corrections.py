"""The commands with which a user says who is who."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from retrieval.api import Hit, Library, NobodyFound, Options, Person, Query, RetrieveError, Role, Scope, Video
from retrieval.cli import history
from retrieval.cli.flags import LibraryFlag, ModelsFlag, Who
from retrieval.cli.output import clock, counted, person_row, print_table, say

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
    _show_edited(opened, *enrolled)
    if unseen := sum(not person.videos for person in enrolled):
        say(f"{counted(unseen, 'person', 'people')} not found so far. Videos indexed later are searched too.")
    for failure in failures:
        say(failure.reason)
    raise typer.Exit(1 if failures else 0)


def name(
    who: Who,
    name: Annotated[str | None, Argument(metavar="[NAME]", help="Replaces any name that they have.")] = None,
    alias: Annotated[
        list[str] | None, Option(metavar="NAME", help="Another name to find them by. Repeatable.")
    ] = None,
    remove_alias: Annotated[
        list[str] | None, Option(metavar="NAME", help="An alias to take off. Repeatable.")
    ] = None,
    description: Annotated[
        str | None, Option(metavar="TEXT", help='What they are. "" takes the description off.')
    ] = None,
    authority: Annotated[
        str | None, Option("--id", metavar="URI", help='Their id in an authority file. "" takes it off.')
    ] = None,
    library: LibraryFlag = None,
) -> None:
    """Give or correct a person's name, aliases, description or authority id."""
    if name is None and description is None and authority is None and not (alias or remove_alias):
        raise typer.BadParameter("Give a name, or --alias, --remove-alias, --description or --id.")
    with Library(library) as opened:
        changes = {"description": description, "authority": authority}
        person = opened.name(who, name, alias or (), remove_aliases=remove_alias or (), **changes)
        _show_edited(opened, person)
        for what, given in (("name", name), ("id", authority)):
            if given and _is_shared(opened, given):
                say(f"Someone else has this {what} too. If they are one person, use `retrieve merge`.")


def unname(who: Who, library: LibraryFlag = None) -> None:
    """Take off a wrong name, and keep it from coming back."""
    with Library(library) as opened:
        _show_edited(opened, opened.unname(who))


def ignore(
    people: Annotated[list[str], Argument(metavar="PERSON...", help="Ids or names.")],
    library: LibraryFlag = None,
) -> None:
    """Hide someone who is nobody, such as a puppet or a passer-by, in later videos too."""
    with Library(library) as opened:
        _show_edited(opened, *opened.ignore(*people))


def unignore(
    people: Annotated[
        list[str], Argument(metavar="PERSON...", help="Ids, as `people --ignored` lists them.")
    ],
    library: LibraryFlag = None,
) -> None:
    """Show someone again who was ignored."""
    with Library(library) as opened:
        _show_edited(opened, *opened.unignore(*people))


def merge(
    people: Annotated[list[str], Argument(metavar="PERSON...", help="The first keeps their id and name.")],
    library: LibraryFlag = None,
) -> None:
    """Say that several people are one."""
    with Library(library) as opened:
        _show_edited(opened, opened.merge(*people))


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
            hits = [hit for hit in _hits_in(opened, who, video[0]) if role in (None, hit.role)]
            parts = [hit for time in at for hit in _hits_at(hits, _seconds(time))]
        _show_edited(opened, opened.split(who, parts))


def role(
    who: Who,
    role: Annotated[Role, Argument(metavar="ROLE", help="speaking, silent or offscreen.")],
    video: Annotated[Path, Option("--video", metavar="VIDEO", readable=False, help="A path or a file name.")],
    at: Annotated[
        list[str], Option(metavar="TIME", help="The hit at these seconds, or H:MM:SS. Repeatable.")
    ],
    library: LibraryFlag = None,
) -> None:
    """Correct the role that a person has in a hit."""
    with Library(library) as opened:
        hits = _hits_in(opened, who, video)
        # Someone may be seen and heard off screen at once. Then the hit that is seen is meant.
        meant = [max(_hits_at(hits, _seconds(time)), key=lambda hit: hit.role != "offscreen") for time in at]
        _show_edited(opened, opened.role(who, role, meant))


def _show_edited(opened: Library, *people: Person) -> None:
    print_table([person_row(person) for person in people])
    if opened.last_edit:
        say(f"`retrieve undo {opened.last_edit.number}` takes this back.")


def _is_shared(opened: Library, who: str) -> bool:
    try:
        opened.person(who)
    except NobodyFound as error:
        return len(error.choices) > 1
    return False


def _hits_in(opened: Library, who: str, video: Path) -> list[Hit]:
    return opened.query(opened.person(who).id, Query(scope=Scope(video=str(opened.video(video).path))))


def _seconds(time: str) -> float:
    if not re.fullmatch(r"(\d+:){0,2}\d+(\.\d+)?", time):
        raise typer.BadParameter(f"{time!r} is not a time. Write seconds, or H:MM:SS.")
    return float(sum(float(part) * 60**place for place, part in enumerate(reversed(time.split(":")))))


def _hits_at(hits: list[Hit], seconds: float) -> list[Hit]:
    if found := [hit for hit in hits if hit.span.start <= seconds + ROUNDING_SECONDS < hit.span.end]:
        return found
    raise RetrieveError(f"They have no hit at {clock(seconds)} in that video.")


COMMANDS: tuple[Callable[..., None], ...] = (
    enroll, name, unname, ignore, unignore, merge, split, role, *history.COMMANDS
)  # fmt: skip
