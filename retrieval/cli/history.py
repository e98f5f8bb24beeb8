"""The commands that list edits, take them back, and erase someone for good."""

from collections.abc import Callable
from typing import Annotated

import typer
from typer import Argument, Option

from index.corrections.log import summary
from retrieval.api import Library, RetrieveError
from retrieval.cli.flags import JsonFlag, LibraryFlag, Who
from retrieval.cli.output import counted, form_of, label, person_row, print_table, say, show
from retrieval.exports.fields import edit_fields

# Of the words that remain and of each one's videos, this many are shown.
MOST_WORDS, MOST_VIDEOS = 20, 3


def undo(
    number: Annotated[
        int | None, Argument(metavar="[NUMBER]", help="As `retrieve edits` lists it. Default: the last.")
    ] = None,
    library: LibraryFlag = None,
) -> None:
    """Take back an edit. Later ones stand."""
    with Library(library) as opened:
        say(f"Undid: {summary(opened.undo(number))}.")


def edits(as_json: JsonFlag = False, library: LibraryFlag = None) -> None:
    """List what users have said, latest first."""
    with Library(library) as opened:
        log = opened.edits()
    rows: list[dict[str, object]] = [
        {
            "Number": edit.number,
            "When": f"{edit.made.astimezone():%Y-%m-%d %H:%M}",
            "Edit": edit.kind,
            "Person": edit.person,
            "Names": ", ".join(edit.names),
            "Detail": edit.detail,
            "Can't be placed in": ", ".join(path.name for path in edit.unplaced),
        }
        for edit in log
    ]
    show(form_of(as_json, as_csv=False), map(edit_fields, log), rows)
    if not log:
        raise RetrieveError("No edits.")


def forget(
    who: Who,
    always: Annotated[bool, Option("--always", help="Keep their name out of later videos too.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Don't ask first.")] = False,
    library: LibraryFlag = None,
) -> None:
    """Erase a person's face, voice, words and name for good."""
    with Library(library) as opened:
        person = opened.person(who)
        if not yes:
            say(f"This erases {label(person)}, in {counted(person.videos, 'video')}, and cannot be undone.")
            typer.confirm("Forget them?", abort=True, err=True)
        remains = opened.forget(person.id, always)
    say(f"{person.id} is forgotten.")
    if remains.people:
        say("These look-alikes remain. If one is the same person, forget them too.")
        print_table([person_row(other) for other in remains.people])
    if remains.words:
        say("These words remain, since they may well mean someone else.")
        for word, paths in list(remains.words.items())[:MOST_WORDS]:
            more = f" and {len(paths) - MOST_VIDEOS:,} more" if paths[MOST_VIDEOS:] else ""
            say(f"  {word}: {', '.join(path.name for path in paths[:MOST_VIDEOS])}{more}")


COMMANDS: tuple[Callable[..., None], ...] = (undo, edits, forget)
