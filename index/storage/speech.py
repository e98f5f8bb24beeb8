"""Who said which words: storing subtitles, and finding a phrase in them."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import regex

from index.records.names import plain_words
from index.records.spans import Span
from index.storage.database import IN_LIST, Database, listed

if TYPE_CHECKING:
    from index.records.programme import Programme, Subtitle

# A phrase does not run across a longer silence than this.
LONGEST_PAUSE_SECONDS = 5.0
# Thai, Japanese and Chinese are written without spaces, so each character counts as a word.
_UNSPACED = r"\p{Block=Thai}\p{Block=Hiragana}\p{Block=Katakana}\u3400-\u9fff"


@dataclass(frozen=True)
class Saying:
    video: int
    # The speaker's position in the programme, if it is known.
    figure: int | None
    span: Span
    text: str


def words(text: str) -> list[str]:
    """The words of a text, without case, accents or punctuation."""
    return regex.findall(f"[{_UNSPACED}]|[^ {_UNSPACED}]+", " ".join(plain_words(text)))


def save_speech(db: Database, video: int, programme: Programme) -> None:
    db.run("DELETE FROM passages WHERE video = ?", video)
    speakers = {line: n for n, figure in enumerate(programme.figures) for line in figure.subtitles}
    passages: list[tuple[int | None, list[Subtitle]]] = []
    for n, subtitle in sorted(enumerate(programme.subtitles), key=lambda pair: pair[1].span):
        speaker, lines = passages[-1] if passages else (-1, [])
        if speaker == speakers.get(n) and subtitle.span.start - lines[-1].span.end < LONGEST_PAUSE_SECONDS:
            lines.append(subtitle)
        else:
            passages.append((speakers.get(n), [subtitle]))
    for speaker, lines in passages:
        if spoken := " ".join(word for line in lines for word in words(line.text)):
            stored = json.dumps([(line.span.start, line.span.end, line.text) for line in lines])
            passage = db.insert("passages", video=video, position=speaker, lines=stored)
            db.insert("spoken", rowid=passage, words=spoken)


def find_sayings(db: Database, phrase: str, videos: list[int] | None) -> Iterator[Saying]:
    if not (wanted := words(phrase)):
        return
    sql = """SELECT video, position, lines FROM spoken CROSS JOIN passages ON id = spoken.rowid
             WHERE words MATCH ?"""
    values = [f'"{" ".join(wanted)}"']
    if videos is not None:
        sql, values = f"{sql} AND +video {IN_LIST}", [*values, listed(videos)]
    for video, figure, stored in db.rows(sql, *values):
        lines = json.loads(stored)
        for first, last in occurrences(wanted, [text for _, _, text in lines]):
            text = " ".join(text for _, _, text in lines[first : last + 1])
            yield Saying(video, figure, Span(lines[first][0], lines[last][1]), text)


def occurrences(wanted: list[str], lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The first and last line of each run of the wanted words."""
    placed = [(word, n) for n, line in enumerate(lines) for word in words(line)]
    said = [word for word, _ in placed]
    for at in range(len(said) - len(wanted) + 1):
        if said[at : at + len(wanted)] == wanted:
            yield placed[at][1], placed[at + len(wanted) - 1][1]
