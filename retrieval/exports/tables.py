"""Records as JSON for programs and as CSV for spreadsheets."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence

from retrieval.exports.fields import Fields
from retrieval.exports.lines import printable

# Where a spreadsheet would see a formula begin. In many countries it starts a new cell at a semicolon.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@＝＋－＠])')
_BREAK = re.compile(r"[\t\r\n]+")


def json_text(records: Iterable[Fields]) -> str:
    return "[" + ",\n ".join(map(json.dumps, records)) + "]\n"


def csv_bytes(records: Sequence[Fields]) -> bytes:
    if not records:
        return b""
    text = io.StringIO()
    table = csv.DictWriter(text, list({column: None for record in records for column in record}))
    table.writeheader()
    table.writerows({column: _cell(value) for column, value in record.items()} for record in records)
    # The byte-order mark is what makes Excel read UTF-8.
    return text.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, list):
        words = all(isinstance(item, str) for item in value)
        value = "; ".join(value) if words else json.dumps(value, ensure_ascii=False)
    return _FORMULA.sub(r"\1'", printable(_BREAK.sub(" ", value))) if isinstance(value, str) else value
