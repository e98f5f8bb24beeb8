"""Results on standard output, messages on standard error. Text from files and videos stays text."""

import sys
import unicodedata
from collections.abc import Iterable, Sequence
from enum import Enum

import typer

from index.query.ranking import FLEETING_SECONDS
from index.records.timecode import clock as clock
from retrieval.api import Broadcast, Library, Person, Query, RetrieveError, Video
from retrieval.exports.fields import Fields
from retrieval.exports.lines import printable
from retrieval.exports.tables import csv_bytes, json_text


class Form(Enum):
    TABLE, JSON, CSV = range(3)


def form_of(as_json: bool, as_csv: bool) -> Form:
    if as_json and as_csv:
        raise typer.BadParameter("Choose one of --json and --csv.")
    return Form.JSON if as_json else Form.CSV if as_csv else Form.TABLE


def say(message: str) -> None:
    sys.stdout.flush()
    print(printable(message), file=sys.stderr, flush=True)


def say_hidden(fleeting: int) -> None:
    if fleeting:
        people = counted(fleeting, "unnamed person", "unnamed people")
        say(f"Hidden: {people} with under {FLEETING_SECONDS} s. --all shows them.")


def nothing_found(library: Library, message: str, query: Query) -> RetrieveError:
    if not library.exists:
        return RetrieveError(f"{library.folder}: there is no library here yet. Start with `retrieve index`.")
    return RetrieveError("\n".join([message, *library.advice(query)]))


def show(form: Form, records: Iterable[Fields], rows: Iterable[dict[str, object]]) -> None:
    """Print the `records` for a program or the `rows` for a reader. Only one of them is gone through."""
    if form is Form.JSON:
        print(json_text(records), end="")
    elif form is Form.CSV:
        sys.stdout.buffer.write(csv_bytes(list(records)))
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
        "Authority": person.authority,
    }


def broadcast_cells(broadcast: Broadcast) -> dict[str, object]:
    return {"Date": broadcast.date, "Channel": broadcast.channel, "Programme": broadcast.programme}


def damage(video: Video) -> str | None:
    stretches = ", ".join(f"{clock(span.start)} to {clock(span.end)}" for span in video.lost)
    return f"damaged, could not be decoded from {stretches}" if stretches else None


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))
