"""The rows of a CSV file as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from index.errors import RetrieveError
from retrieval.sidecars.text import line_error, read_text

SEPARATORS = ",;\t|"
# Titles and export details may fill this many rows above the header.
MAX_TITLE_ROWS = 30


@dataclass(frozen=True)
class Row:
    line: int
    # Every column that was asked for, trimmed; "" where the row or the file has none.
    cells: dict[str, str]


def read_table(
    path: Path, columns: Mapping[str, Collection[str]], required: Sequence[str], headless: bool = False
) -> list[Row]:
    """The rows below the header, less the empty ones.

    `columns` gives each wanted column its other headings, in lower case, the likeliest first. The header is
    the first row that has all the `required` columns. A `headless` table may do without one, if it holds just
    those columns, in that order.
    """
    text = read_text(path)
    for separator in SEPARATORS:
        rows = _split(path, text, separator)
        for _, header in islice(rows, MAX_TITLE_ROWS):
            places = _places(header, columns)
            if places.keys() >= set(required):
                return [_pick(path, *row, columns, places, len(header)) for row in rows]
    # The comma goes last, since it may be the decimal mark.
    for separator in reversed(SEPARATORS) if headless else ():
        if any(len(cells) == len(required) for _, cells in islice(_split(path, text, separator), 1)):
            places = {column: place for place, column in enumerate(required)}
            return [_pick(path, *row, columns, places, len(places)) for row in _split(path, text, separator)]
    raise RetrieveError(f"{path}: found no header row with these columns: {', '.join(required)}.")


def _split(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise line_error(path, line, "a cell is too long. Look for a quote that is not closed.") from error


def _places(header: list[str], columns: Mapping[str, Collection[str]]) -> dict[str, int]:
    """Where each column is. Case, punctuation and units in brackets are no part of a heading."""
    plain = (re.sub(r"[(\[].*", "", unicodedata.normalize("NFKC", cell).casefold()) for cell in header)
    headings = [" ".join(re.findall(r"[^\W_]+", heading)) for heading in plain]
    places: dict[str, int] = {}
    for column, others in columns.items():
        for heading in (column, *others):
            if heading in headings:
                places.setdefault(column, headings.index(heading))
    return places


def _pick(
    path: Path, line: int, cells: list[str], columns: Collection[str], places: dict[str, int], width: int
) -> Row:
    if len(cells) > width:
        problem = f"{len(cells)} cells where {width} are expected. Quote any cell that holds the separator."
        raise line_error(path, line, problem)
    found = {column: cells[place] for column, place in places.items() if place < len(cells)}
    return Row(line, {column: found.get(column, "") for column in columns})
