"""A catalogue: a table that says when and where each file was broadcast, and whatever else."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from index.errors import RetrieveError
from index.records.answers import Broadcast
from retrieval.sidecars.catalogues.dates import DateReader
from retrieval.sidecars.catalogues.headings import COLUMNS, is_about_a_date
from retrieval.sidecars.references import match_files
from retrieval.sidecars.table import Row, read_tables
from retrieval.sidecars.text import quoted

_log = logging.getLogger(__name__)


def read_catalogue(
    path: Path, videos: Iterable[Path], encoding: str | None = None, content: Callable[[Path], str] = str
) -> dict[Path, list[Broadcast]]:
    """The rows for each of the videos that has any. Their details include the empty cells."""
    listed = defaultdict(list)
    for table in read_tables(path, COLUMNS, ["file"], encoding):
        rows = [row for row in table.rows if row.cells["file"]]
        dates = DateReader(table.source, {row.line: row.cells["date"] for row in rows})
        for row in rows:
            channel, programme = (
                " ".join(row.cells[key].split()) or None for key in ("channel", "programme")
            )
            listed[_reference(row)].append(Broadcast(dates.read(row.line), channel, programme, row.others))
        if rows and "date" not in table.headings and (dated := [*filter(is_about_a_date, rows[0].others)]):
            _log.warning(
                "%s: %s is not taken for the date of broadcast. If it is that, head it 'broadcast date'.",
                *(table.source, quoted(dated[0])),
            )
    every = [row for rows in listed.values() for row in rows]
    if not any(row.date or row.channel or row.programme or any(row.details.values()) for row in every):
        raise RetrieveError(f"{path}: says nothing of its files. Add a date, a channel or a programme.")
    return {
        video: [row for reference in references for row in listed[reference]]
        for video, references in match_files(path, listed, videos, content).items()
    }


def _reference(row: Row) -> str:
    """The file's path, which may be spread over two columns."""
    file, folder = row.cells["file"], row.cells["folder"]
    if not folder or re.search(r"[\\/]", file):
        return file
    return folder if re.search(rf"(^|[\\/]){re.escape(file)}(\.\w+)?$", folder) else f"{folder}/{file}"
