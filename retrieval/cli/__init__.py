"""The `retrieve` command: a thin skin on the Python API."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from index.errors import RetrieveError
from retrieval.batch.settings import YOUNG_OBJECTS
from retrieval.cli import corrections, export, indexing, listing, reporting, searching, serve, upkeep
from retrieval.cli.output import say

# Plain help, since drawing it with rich takes longer than a query does.
app = typer.Typer(
    help="Find every shot in which a person speaks, appears silently or is only heard.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
for module in (indexing, searching, listing, reporting, export, corrections, upkeep, serve):
    for command in module.COMMANDS:
        app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"retrieve {version('retrieve')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Options that come before a command."""


def main() -> None:
    # The cores are for the analysis, which spreads its own work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(YOUNG_OBJECTS)
    # Searching every object for cycles on the way out would only delay the end of a query.
    atexit.register(gc.freeze)
    try:
        app(prog_name="retrieve")
    except RetrieveError as error:
        for line in str(error).split("\n"):
            say(line)
        sys.exit(1)
