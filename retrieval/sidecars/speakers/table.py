"""Speaker files kept in a spreadsheet: start, end and name."""

import re
import unicodedata
from pathlib import Path

from index.records.spans import Span
from retrieval.sidecars.speakers.speech import Speech
from retrieval.sidecars.subtitles.cues import untagged
from retrieval.sidecars.table import read_table
from retrieval.sidecars.text import line_error, quoted

COLUMNS = {
    "start": ("start time", "start seconds", "start s", "begin", "begin time", "onset", "in", "from"),
    "end": ("end time", "end seconds", "end s", "stop", "offset", "out", "to"),
    "name": ("speaker name", "speaker", "person", "who", "label"),
    "video": ("file", "file name", "filename"),
}
_TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)s?", re.IGNORECASE)
# 1,234 and 1.234 do not show whether their mark parts thousands or decimals.
_UNCLEAR = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def read_speaker_table(path: Path) -> list[Speech]:
    rows = read_table(path, COLUMNS, ("start", "end", "name"), headless=True)
    times = (_compact(row.cells[side]) for row in rows for side in ("start", "end"))
    marks = {mark for time in times if not _UNCLEAR.fullmatch(time) for mark in re.findall("[.,]", time)[-1:]}
    found = []
    for row in rows:
        try:
            span = Span(_seconds(row.cells["start"], marks), _seconds(row.cells["end"], marks))
        except ValueError as error:
            raise line_error(path, row.line, str(error)) from error
        if span.seconds < 0:
            raise line_error(path, row.line, "the end comes before the start.")
        # Names are often pasted from a web page or a chat, with their markup.
        if not (name := untagged(row.cells["name"]).strip("*` ")):
            raise line_error(path, row.line, "the name is missing. A label such as 'speaker 1' will do.")
        found.append(Speech(span, name, row.cells["video"]))
    return found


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
