"""A user's table, with the columns that are wanted found by their headings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from index.errors import RetrieveError
from retrieval.sidecars.sheets import WORKBOOK_MARKS, Line, read_workbook, split_text
from retrieval.sidecars.text import line_error, quoted, read_bytes, read_text

SEPARATORS = ",;\t|"
# Titles and export details may fill this many rows above the header.
MAX_TITLE_ROWS = 30

# How well a heading fits a column: 0 is best, and None is not at all.
Column = Callable[[str], int | None]
Columns = Mapping[str, Column]


@dataclass(frozen=True)
class Row:
    line: int
    # Every column that was asked for, trimmed; "" where the row or the file has none.
    cells: dict[str, str]
    # The rest, by their headings as written.
    others: dict[str, str]


@dataclass(frozen=True)
class Table:
    # The file, and the sheet if it is a workbook.
    source: str
    # The heading under which each column was found.
    headings: dict[str, str]
    rows: list[Row]


def heading_key(heading: str) -> str:
    """Without case or punctuation: "air date" for Air_Date, and for AirDate too."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", heading))
    return " ".join(re.findall(r"[^\W_]+", parted.casefold()))


def headed(*headings: str) -> Column:
    """A column with any of these headings, the likeliest first. Spaces and notes in brackets don't count."""
    ranks = {heading.replace(" ", ""): rank for rank, heading in enumerate(headings)}
    return lambda heading: ranks.get(heading_key(re.split(r"[(\[]", heading)[0]).replace(" ", ""))


def read_tables(
    path: Path, columns: Columns, required: Sequence[str], encoding: str | None, headless: bool = False
) -> list[Table]:
    """A text file's table, or that of each sheet that has one.

    The header is the first row that has all the `required` columns; "name or id" asks for either. A
    `headless` table may do without one, if it holds just those columns, in that order.
    """
    if is_workbook := (data := read_bytes(path)).startswith(WORKBOOK_MARKS):
        ways = [(f"{path}, sheet {quoted(name)}", rows) for name, rows in read_workbook(path, data).items()]
    else:
        text = read_text(path, encoding)
        starts = {s: [*islice(split_text(path, text, s, checked=False), MAX_TITLE_ROWS)] for s in SEPARATORS}
        separator = _separator(starts, columns, required)
        ways = [(str(path), list(split_text(path, text, separator)))]
    tables = []
    for source, lines in ways:
        if (at := _header_at(lines, columns, required)) is not None:
            # Only in text can a cell that has no heading be part of another.
            width = max(len(cells) for _, cells in (lines if is_workbook else [lines[at]]))
            header = lines[at][1] + [""] * (width - len(lines[at][1]))
            tables.append(_table(source, header, lines[at + 1 :], columns))
        elif headless and len(ways) == 1 and lines and len(lines[0][1]) == len(required):
            tables.append(_table(source, list(required), lines, columns))
    if not tables:
        raise RetrieveError(f"{path}: found no header row with these columns: {', '.join(required)}.")
    return tables


def _separator(starts: dict[str, list[Line]], columns: Columns, required: Sequence[str]) -> str:
    """The one that gives the widest header, or else a first row of the right length."""
    widths = {
        separator: len(lines[at][1])
        for separator, lines in starts.items()
        if (at := _header_at(lines, columns, required)) is not None
    }
    # The comma goes last, since it may be the decimal mark.
    bare = (s for s, lines in reversed(starts.items()) if lines and len(lines[0][1]) == len(required))
    return max(widths, key=widths.__getitem__) if widths else next(bare, SEPARATORS[0])


def _header_at(lines: list[Line], columns: Columns, required: Sequence[str]) -> int | None:
    """The row with most of the wanted headings, since a title row may have one by chance."""
    counts = {}
    for at, (_, cells) in enumerate(lines[:MAX_TITLE_ROWS]):
        found = {name for name, fit in columns.items() if any(fit(cell) is not None for cell in cells)}
        if all(found.intersection(either.split(" or ")) for either in required):
            counts[at] = len(found)
    return max(counts, key=counts.__getitem__, default=None)


def _table(source: str, header: list[str], lines: Iterable[Line], columns: Columns) -> Table:
    places = _places(source, header, columns)
    others = {place: label for place, label in enumerate(_labels(header)) if place not in places.values()}
    rows = []
    for line, cells in lines:
        if len(cells) > len(header):
            problem = f"{len(cells)} cells where {len(header)} are expected."
            raise line_error(source, line, f"{problem} Quote any cell that holds the separator.")
        cells = [cell for cell, _ in zip_longest(cells, header, fillvalue="")]
        # A long table may repeat its header on each page.
        if cells != header:
            wanted = {column: cells[places[column]] if column in places else "" for column in columns}
            rows.append(Row(line, wanted, {label: cells[place] for place, label in others.items()}))
    return Table(source, {column: header[place] for column, place in places.items()}, rows)


def _places(source: str, header: list[str], columns: Columns) -> dict[str, int]:
    places: dict[str, int] = {}
    for column, fit in columns.items():
        free = (place for place in range(len(header)) if place not in places.values())
        ranks = {place: rank for place in free if (rank := fit(header[place])) is not None}
        best = [place for place in ranks if ranks[place] == min(ranks.values())]
        if len(best) > 1:
            names = " and ".join(quoted(header[place]) for place in best)
            raise RetrieveError(
                f"{source}: the columns {names} could each be the {column}. Rename all but one."
            )
        if best:
            places[column] = best[0]
    return places


def _labels(header: list[str]) -> Iterable[str]:
    """A different one for each column."""
    seen: Counter[str] = Counter()
    for number, heading in enumerate(header, 1):
        seen[label := " ".join(heading.split()) or f"column {number}"] += 1
        yield label if seen[label] == 1 else f"{label} {seen[label]}"
