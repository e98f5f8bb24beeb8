"""The commands that keep the library in order."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from retrieval.api import Library
from retrieval.cli.flags import LibraryFlag
from retrieval.cli.output import counted, say


def remove(
    videos: Annotated[list[Path], Argument(metavar="VIDEO...", readable=False, help="Paths or file names.")],
    library: LibraryFlag = None,
) -> None:
    """Take videos out of the library. Their files are not touched."""
    with Library(library) as opened:
        opened.remove(videos)
    say(f"Removed {counted(len(videos), 'video')}.")


def check(library: LibraryFlag = None) -> None:
    """Verify the library and rebuild its FAISS files."""
    with Library(library) as opened:
        checkup = opened.check()
    for path in checkup.offline:
        say(f"{path}: the file is not there. Index its new place, or use `retrieve remove`.")
    for path in checkup.damaged:
        say(f"{path}: this cache was damaged or missing. Searches did without it, and missed nothing.")
    for problem in checkup.problems:
        say(problem)
    if checkup.problems:
        raise typer.Exit(1)
    rest = "its FAISS files are rebuilt" if checkup.rebuilt else "can only be read"
    say(f"The library is whole, and {rest}.")


def backup(
    file: Annotated[Path, Argument(metavar="FILE", readable=False, help="Such as backup.sqlite.")],
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
    library: LibraryFlag = None,
) -> None:
    """Copy the library to one file, even while it is being indexed."""
    with Library(library) as opened:
        opened.backup(file, force)
    say(f"Wrote {file}. To restore it, copy it into an empty folder as library.sqlite.")


COMMANDS: tuple[Callable[..., None], ...] = (remove, check, backup)
