"""Results on standard output, messages on standard error. Text from files and videos stays text."""

import csv
import io
import json
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from enum import Enum

import typer

from index.records import Person
from retrieval.fields import Fields

# Control characters, and those that turn the direction of the text after them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# A spreadsheet takes a cell that starts with one of these for a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")


class Form(Enum):
    TABLE, JSON, CSV = range(3)


def form_of(as_json: bool, as_csv: bool) -> Form:
    if as_json and as_csv:
        raise typer.BadParameter("Choose one of --json and --csv.")
    return Form.JSON if as_json else Form.CSV if as_csv else Form.TABLE


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def say(message: str) -> None:
    sys.stdout.flush()
    print(printable(message), file=sys.stderr, flush=True)


def show(form: Form, records: Iterable[Fields], rows: Iterable[dict[str, object]]) -> None:
    """Print the `records` for a program or the `rows` for a reader. Only one of them is gone through."""
    if form is Form.JSON:
        print("[" + ",\n ".join(map(json.dumps, records)) + "]")
    elif form is Form.CSV:
        _print_csv(list(records))
    else:
        print_table(list(rows))


def print_table(rows: Sequence[dict[str, object]]) -> None:
    """Columns that are empty in every row are left out. Nothing is cut off."""
    columns = [
        [heading, *cells]
        for heading in (rows[0] if rows else ())
        if any(cells := ["" if row[heading] is None else printable(str(row[heading])) for row in rows])
    ]
    widths = [max(map(_width, column)) for column in columns]
    for number, cells_of_row in enumerate(zip(*columns, strict=True)):
        padded = (
            cell + " " * (width - _width(cell)) for cell, width in zip(cells_of_row, widths, strict=True)
        )
        line = "  ".join(padded).rstrip()
        print(typer.style(line, bold=True) if number == 0 and sys.stdout.isatty() else line)


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def label(person: Person) -> str:
    return f"{person.id} ({person.name or 'unnamed'})"


def person_row(person: Person) -> dict[str, object]:
    return {
        "Person": person.id,
        "Name": person.name or "(unnamed)",
        "Videos": person.videos,
        "On screen": clock(person.screen_seconds),
        "Speaking": clock(person.speaking_seconds),
        "Also called": ", ".join(person.aliases),
        "Description": person.description,
    }


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def _print_csv(records: Sequence[Fields]) -> None:
    if records:
        text = io.StringIO()
        csv.writer(text).writerows([records[0], *(map(_cell, record.values()) for record in records)])
        # The byte-order mark is what makes Excel read UTF-8.
        sys.stdout.buffer.write(text.getvalue().encode("utf-8-sig"))


def _cell(value: object) -> object:
    if isinstance(value, list):
        words = all(isinstance(item, str) for item in value)
        value = "; ".join(value) if words else json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        return printable(f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value)
    return value
