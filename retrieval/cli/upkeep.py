"""The commands that keep the library in order."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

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
    for problem in checkup.problems:
        say(problem)
    if checkup.problems:
        raise typer.Exit(1)
    say("The library is whole, and its FAISS files are rebuilt.")


COMMANDS: tuple[Callable[..., None], ...] = (remove, check)
