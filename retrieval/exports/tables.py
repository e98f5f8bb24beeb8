"""Records as JSON for programs and as CSV for spreadsheets."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from retrieval.exports.fields import CATALOGUE, Fields
from retrieval.exports.lines import printable

# Where a spreadsheet would see a formula begin. In many countries it starts a new cell at a semicolon.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@＝＋－＠])')
_BREAK = re.compile(r"[\t\r\n]+")

Columns = Mapping[str, Sequence[object]]


def json_text(records: Iterable[Fields]) -> str:
    return "[" + ",\n ".join(map(json.dumps, records)) + "]\n"


def json_of_columns(columns: Columns) -> bytes:
    """An object for each row, ten times as fast as from dictionaries."""
    import msgspec

    fields = {f"field{n}": heading for n, heading in enumerate(columns)}
    row = msgspec.defstruct("Row", list(fields), rename=fields, gc=False)
    lines = msgspec.json.Encoder().encode_lines(map(row, *columns.values()))
    return b"[" + lines.rstrip().replace(b"\n", b",\n ") + b"]\n"


def csv_bytes(records: Sequence[Fields]) -> bytes:
    """A catalogue's columns come last, each under its own heading unless a field has that."""
    fields = {field: None for record in records for field in record if field != CATALOGUE}
    columns = {field: [record.get(field) for record in records] for field in fields}
    listings = [record.get(CATALOGUE, {}) for record in records]
    for heading in {heading: None for listing in listings for heading in listing}:
        own = f"{heading} ({CATALOGUE})" if heading in fields else heading
        columns[own] = [listing.get(heading) for listing in listings]
    return csv_of_columns(columns)


def csv_of_columns(columns: Columns) -> bytes:
    if not any(columns.values()):
        return b""
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(map(_cell, columns))
    safe = (own if isinstance(own[0], int | float) else map(_cell, own) for own in columns.values())
    table.writerows(zip(*safe, strict=True))
    # The byte-order mark is what makes Excel read UTF-8.
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, list):
        words = all(isinstance(item, str) for item in value)
        value = "; ".join(value) if words else json.dumps(value, ensure_ascii=False)
    return _text(value) if isinstance(value, str) else value


@lru_cache(maxsize=2**17)
def _text(value: str) -> str:
    return _FORMULA.sub(r"\1'", printable(_BREAK.sub(" ", value)))
