"""Lines of words that are said or shown, each a row of a full-text table.

A row's terms are the stems of its line, then a bar, then the first stems of the lines that it runs on into.
So any `WINDOW` words on end are found in the row where they begin, whoever says the rest.
"""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from index.records.spans import Span
from index.records.words import stem, words
from index.storage.database import Database

WINDOW = 4
# A row's id is its video's id, and then this many bits for its place among the video's lines.
LINE_BITS = 24
# Words may lie this far from their speaker's nearest hit, since a word that spills over a cut makes none.
REACH_SECONDS = 2.0


class Medium(StrEnum):
    """The values are the tables' names."""

    SPOKEN = "spoken"
    SHOWN = "shown"


@dataclass(frozen=True)
class Line:
    span: Span
    text: str
    # The speaker's position in the programme, if it is known.
    figure: int | None = None


def save_lines(db: Database, medium: Medium, video: int, passages: Iterable[Sequence[Line]]) -> None:
    """Replace a video's lines. A phrase may run through those of one passage. The shots must be stored."""
    first = video << LINE_BITS
    db.run(f"DELETE FROM {medium} WHERE rowid >= ? AND rowid < ?", first, (video + 1) << LINE_BITS)
    cuts = db.column("SELECT start FROM shots WHERE video = ? AND number > 0 ORDER BY number", video)
    rows = [row for passage in passages for row in _rows(passage, cuts)]
    db.executemany(
        f"""INSERT INTO {medium} (rowid, terms, text, start, end, position, first_shot, last_shot)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
        ((first + number, *row) for number, row in enumerate(rows)),
    )


def _rows(passage: Sequence[Line], cuts: list[float]) -> Iterable[tuple[object, ...]]:
    lines = [(line, stems) for line in passage if (stems := list(map(stem, words(line.text))))]
    for number, (line, stems) in enumerate(lines):
        following: list[str] = []
        start, end = line.span.start, line.span.end
        for later, its_stems in lines[number + 1 : number + WINDOW]:
            if len(following) < WINDOW - 1:
                following += its_stems
                start, end = min(start, later.span.start), max(end, later.span.end)
        yield (
            f"{' '.join(stems)}|{' '.join(following[: WINDOW - 1])}",
            line.text,
            round(float(line.span.start), 3),
            round(float(line.span.end), 3),
            line.figure,
            bisect(cuts, start - REACH_SECONDS),
            bisect(cuts, end + REACH_SECONDS),
        )
