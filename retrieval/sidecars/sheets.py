"""The cells of a workbook, or of a CSV file as a spreadsheet saves it."""

import csv
import datetime
import io
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from index.errors import RetrieveError
from retrieval.sidecars.text import CONTROLS, line_error

# How .xlsx and .ods files begin, and .xls files.
WORKBOOK_MARKS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

# A row's number, and its cells up to the last that holds something.
Line = tuple[int, list[str]]


def read_workbook(path: Path, data: bytes) -> dict[str, list[Line]]:
    """The rows of each visible sheet. A cell that is merged over several rows stands in each of them."""
    import python_calamine as calamine

    sheets = {}
    # The library cannot tell which cells of an .ods file are merged.
    has_merges = b"vnd.oasis.opendocument" not in data
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if (about.typ, about.visible) == (
                calamine.SheetTypeEnum.WorkSheet,
                calamine.SheetVisibleEnum.Visible,
            ):
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
                rows = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
                for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
                    for row in rows[top + 1 : bottom + 1]:
                        row[left : left + 1] = rows[top][left : left + 1]
                sheets[about.name] = [(n, cells) for n, row in enumerate(rows, 1) if (cells := _trimmed(row))]
    except calamine.PasswordError as error:
        raise RetrieveError(f"{path}: it has a password. Save a copy without one.") from error
    except calamine.CalamineError as error:
        raise RetrieveError(f"{path}: not a workbook, or a damaged one. Save it again as .xlsx.") from error
    return sheets


def split_text(path: Path, text: str, separator: str, checked: bool = True) -> Iterator[Line]:
    """If `checked`, a quote that runs over a line's end has to be closed where a cell ends."""
    lines = [f"{line}\n" for line in (*text.split("\n"), "")]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    done = 0
    try:
        for row in reader:
            if checked and len(taken := lines[done : reader.line_num]) > 1:
                next(csv.reader(taken, reader.dialect, strict=True))
            # A table that was pasted from a chat has a fence around it.
            if (cells := _trimmed(row)) and not cells[0].startswith("```"):
                yield done + 1, cells
            done = reader.line_num
    except csv.Error as error:
        raise line_error(path, done + 1, 'a quote (") is opened and not closed.') from error


def _trimmed(row: list[str]) -> list[str]:
    cells = [CONTROLS.sub(" ", cell).strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _text(cell: object) -> str:
    if isinstance(cell, datetime.timedelta):
        cell = cell.total_seconds()
    return f"{cell:.15g}" if isinstance(cell, float) else unicodedata.normalize("NFC", str(cell))
