"""The command that adds up speaking time and screen time."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Option

from retrieval.api import Library, Options, Query, Report, RetrieveError
from retrieval.cli import flags
from retrieval.cli.export import ForceFlag, check_suffix
from retrieval.cli.output import Form, counted, form_of, nothing_found, print_table, say, say_hidden, show
from retrieval.exports.formats import REPORT_SUFFIXES
from retrieval.exports.reports.wording import shares_note, shown_rows
from retrieval.exports.tables import csv_of_columns, json_of_columns

# More rows than anyone reads in a terminal.
MOST_SHOWN = 1000
MOST_UNMATCHED = 10


def report(
    who: flags.Whom = None,
    by: Annotated[
        list[str] | None,
        Option(
            "--by",
            metavar="GROUPS",
            help="With commas: person, role, channel, programme, year, month, day, video, or a column of the "
            "catalogue or of --people. Default: person.",
        ),
    ] = None,
    people: Annotated[
        Path | None,
        Option(metavar="FILE", help="A table with a name or an id for each person, and more columns."),
    ] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="The code page of that table.")] = None,
    everyone: flags.AllFlag = False,
    role: flags.RoleFlag = None,
    together_with: flags.WithFlag = None,
    says: flags.SaysFlag = None,
    shows: flags.ShowsFlag = None,
    face: flags.FaceFlag = None,
    voice: flags.VoiceFlag = None,
    video: flags.VideoFlag = None,
    since: flags.FromFlag = None,
    until: flags.ToFlag = None,
    channel: flags.ChannelFlag = None,
    programme: flags.ProgrammeFlag = None,
    min_seconds: flags.MinSecondsFlag = 0,
    min_score: flags.MinScoreFlag = 0,
    limit: flags.LimitFlag = None,
    as_json: flags.JsonFlag = False,
    as_csv: flags.CsvFlag = False,
    export: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help=f"Also write one of {' '.join(REPORT_SUFFIXES)}. Repeatable."),
    ] = None,
    force: ForceFlag = False,
    models: flags.ModelsFlag = None,
    library: flags.LibraryFlag = None,
) -> None:
    """Add up speaking time and screen time, and each group's share of them."""
    form, scope = form_of(as_json, as_csv), flags.scope_of(video, since, until, channel, programme)
    name, groups = flags.name_of(who, face or voice), ",".join(by or ())
    for file in export or ():
        check_suffix(file, REPORT_SUFFIXES)
    filters = tuple(role or ()), tuple(together_with or ()), tuple(says or ()), scope, min_seconds, min_score
    wanted = Query(*filters, limit=limit, shows=tuple(shows or ()))
    with Library(library) as opened:
        try:
            made = opened.report(
                groups, name, wanted, people, encoding, everyone, face, voice, Options(models=models)
            )
        except RetrieveError:
            show(form, [], [])
            raise
        _print(made, form, limit or MOST_SHOWN)
        say_hidden(made.fleeting)
        if made.unmatched:
            more = ", …" if len(made.unmatched) > MOST_UNMATCHED else "."
            rows = f"{counted(len(made.unmatched), 'row')} of {people} matched nobody"
            say(f"{rows}: {', '.join(made.unmatched[:MOST_UNMATCHED])}{more}")
        if not made:
            raise nothing_found(opened, "Nothing to report.", wanted)
        for file in export or ():
            opened.export_report(made, file, force)
            say(f"Wrote {file}.")


def _print(made: Report, form: Form, most: int) -> None:
    if form is not Form.TABLE:
        sys.stdout.buffer.write((json_of_columns if form is Form.JSON else csv_of_columns)(made.columns))
    elif made:
        print_table(list(shown_rows(made, most)))
        say(shares_note(made))
        if len(made) > most:
            say(f"These are the first {most:,} of {len(made):,} rows. --csv, --json and a workbook have all.")


COMMANDS: tuple[Callable[..., None], ...] = (report,)
