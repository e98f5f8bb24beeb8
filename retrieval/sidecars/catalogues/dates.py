"""A spreadsheet's column of dates, read without guessing."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from retrieval.sidecars.text import line_error, quoted

# Spreadsheets count days from here, and write the count when a cell has lost its format.
SERIAL_EPOCH = datetime.date(1899, 12, 30)
# Regular television began in this year.
FIRST_YEAR = 1936
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_TIME = re.compile(r"(?:t|,?\s+(?:at\s+)?)\d{1,2}:\d\d.*")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
_BLANKS = ("", "-", "–", "—", "?", "n/a", "#n/a", "na", "none", "null", "unknown")


class DateReader:
    """One date such as 25/03/2019 settles the order of day, month and year in the whole column."""

    def __init__(self, source: Path | str, cells: Mapping[int, str]) -> None:
        self._source, self._cells = source, cells
        self._readings = {line: _readings(cell) for line, cell in cells.items()}
        unplain = [set(found) for found in self._readings.values() if found and "" not in found]
        self._orders = set.intersection(*unplain) if unplain else set()

    def read(self, line: int) -> datetime.date | None:
        cell, readings = self._cells[line], self._readings[line]
        if cell.casefold() in _BLANKS:
            return None
        settled = {date for order, date in readings.items() if order in self._orders}
        dates = sorted(settled or set(readings.values()))
        if len(dates) == 1:
            return dates[0]
        problem = f"could be {' or '.join(map(str, dates))}" if dates else "is not a whole date"
        raise line_error(self._source, line, f"{quoted(cell)} {problem}. Write dates as YYYY-MM-DD.")


def _readings(cell: str) -> dict[str, datetime.date]:
    """Each date that a cell could mean, by its order of day and month; by "" if the order is plain."""
    text = _TIME.sub("", _WEEKDAY.sub("", unicodedata.normalize("NFKC", cell).casefold().lstrip("'")))
    if serial := re.fullmatch(r"([1-6]\d{4})([.,]\d+)?", text):
        return {"": SERIAL_EPOCH + datetime.timedelta(int(serial[1]))}
    parts = re.findall(r"[a-z]+|\d{1,4}", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text))
    parts = [part for part in parts if part not in ("st", "nd", "rd", "th", "of")]
    months = [n for n, name in enumerate(_MONTHS, 1) for part in parts if part[2:] and name.startswith(part)]
    numbers = [part for part in parts if part.isdecimal()]
    if len(parts) != 3 or len(numbers) + len(months) != 3 or len(months) > 1:
        return {}
    if months:
        year, day = numbers if len(numbers[0]) == 4 else numbers[::-1]
        orders = {"": (year, str(months[0]), day)}
    elif len(numbers[0]) == 4:
        orders = {"": (numbers[0], numbers[1], numbers[2])}
    else:
        first, second, year = numbers
        orders = {"day first": (year, second, first), "month first": (year, first, second)}
        if len(first) == len(year) == 2:
            orders["year first"] = first, second, year
    readings = {}
    for order, (year, month, day) in orders.items():
        with suppress(ValueError):
            readings[order] = datetime.date(_whole_year(year), int(month), int(day))
    return readings


def _whole_year(year: str) -> int:
    """A broadcast is in the past, so two digits mean the latest such year."""
    if len(year) not in (2, 4):
        raise ValueError(year)
    now = datetime.date.today().year
    whole = int(year) if len(year) == 4 else now - (now - int(year)) % 100
    if len(year) == 2 and whole < FIRST_YEAR:
        raise ValueError(year)
    return whole
