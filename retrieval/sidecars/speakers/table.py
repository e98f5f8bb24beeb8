"""Speaker files kept in a spreadsheet: start, end and name."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from index.records.spans import Span
from retrieval.sidecars.speakers.speech import Speech
from retrieval.sidecars.subtitles.cues import pasted_name
from retrieval.sidecars.table import Table, headed, heading_key, read_tables
from retrieval.sidecars.text import line_error, quoted

TABLE_SUFFIXES = ".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"
_UNITS = "", " time", " seconds", " sec", " s", " ms"
COLUMNS = {
    "start": headed(
        *(f"{word}{unit}" for word in ("start", "begin", "onset") for unit in _UNITS), "in", "from"
    ),
    "end": headed(*(f"{word}{unit}" for word in ("end", "stop", "offset") for unit in _UNITS), "out", "to"),
    "name": headed("name", "speaker name", "speaker", "person", "who", "label"),
    "video": headed("video", "file", "file name", "path", "file path"),
}
# Words in a heading, and how many seconds they make of a number.
_SCALES = {"ms": 0.001, "msec": 0.001, "milliseconds": 0.001, "min": 60, "minutes": 60}
_TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)s?", re.IGNORECASE)
# 1,234 and 1.234 do not show whether their mark parts thousands or decimals.
_UNCLEAR = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def read_speaker_table(path: Path, encoding: str | None = None) -> list[Speech]:
    tables = read_tables(path, COLUMNS, ("start", "end", "name"), encoding, headless=True)
    return [speech for table in tables for speech in _speeches(table)]


def _speeches(table: Table) -> Iterator[Speech]:
    times = (_compact(row.cells[side]) for row in table.rows for side in ("start", "end"))
    marks = {mark for time in times if not _UNCLEAR.fullmatch(time) for mark in re.findall("[.,]", time)[-1:]}
    scales = {
        side: _SCALES.get(heading_key(table.headings[side]).split()[-1], 1) for side in ("start", "end")
    }
    for row in table.rows:
        cells = row.cells
        try:
            span = Span(*(_seconds(cells[s], marks) * (1 if ":" in cells[s] else scales[s]) for s in scales))
        except ValueError as error:
            raise line_error(table.source, row.line, str(error)) from error
        if span.seconds < 0:
            raise line_error(table.source, row.line, "the end comes before the start.")
        if not (name := pasted_name(cells["name"])):
            raise line_error(
                table.source, row.line, "the name is missing. A label such as 'speaker 1' will do."
            )
        yield Speech(span, name, cells["video"])


def _compact(cell: str) -> str:
    return "".join(unicodedata.normalize("NFKC", cell).split())


def _seconds(cell: str, decimal_marks: set[str]) -> float:
    """Read a time, given the decimal marks that the file's other times clearly use."""
    time = _compact(cell)
    marks = re.findall("[.,]", time)
    if _UNCLEAR.fullmatch(time):
        if len(decimal_marks) > 1 or (not decimal_marks and marks == [","]):
            raise ValueError(f"{quoted(cell)} may be thousands or decimals. Write times as 1234.5.")
        if decimal_marks - set(marks):
            time = time.replace(marks[0], "")
    elif len(set(marks)) > 1:
        time = time.replace(marks[0], "")
    if not (parts := _TIME.fullmatch(time.replace(",", "."))):
        raise ValueError(f"{quoted(cell)} is not a time. Write seconds, as 75.5, or 0:01:15.5.")
    hours, minutes, seconds = (float(part or 0) for part in parts.groups())
    return hours * 3600 + minutes * 60 + seconds
