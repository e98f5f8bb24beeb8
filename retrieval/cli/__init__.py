"""The `retrieve` command: a thin skin on the Python API."""

import io
import os
import sys

import typer

from index.errors import RetrieveError
from retrieval.cli import corrections, export, indexing, searching, serve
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
for command in (
    indexing.index,
    searching.query,
    searching.people,
    searching.videos,
    export.export,
    corrections.enroll,
    corrections.name,
    corrections.merge,
    corrections.split,
    corrections.undo,
    corrections.edits,
    corrections.forget,
    indexing.remove,
    indexing.relink,
    indexing.check,
    indexing.models,
    serve.serve,
):
    app.command()(command)


def main() -> None:
    # The cores are for the analysis, which spreads its own work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="retrieve")
    except RetrieveError as error:
        for line in str(error).split("\n"):
            say(line)
        sys.exit(1)
