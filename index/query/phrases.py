"""Find a phrase in the lines that are said or shown."""

import re
import sqlite3
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, chain

from index.errors import RetrieveError
from index.records.words import closed_up, stem, words
from index.storage.database import IN_LIST, Database, listed
from index.storage.lines import LINE_BITS, WINDOW, Medium

# More than anyone remembers of a speech. Each word is looked for in several spellings.
MOST_WORDS = 250
_QUOTATION_MARK = re.compile('["“”„«»「」＂]')
# Where an apostrophe stands in a word, as in O'Neil, isn't and we've.
_APOSTROPHE_PLACES = (1, -1, -2)


@dataclass
class Candidates:
    """The rows of one video that may hold a phrase, and a score that none of their hits exceeds."""

    rows: list[int] = field(default_factory=list)
    ceiling: float = 0.0


class Phrase:
    """Words in their order. Any form of a word will do, except between quotation marks."""

    def __init__(self, typed: str, medium: Medium) -> None:
        self.medium = medium
        parts = _QUOTATION_MARK.split(typed)
        self._exact = [part for part in parts[1::2] if words(part)]
        self._closed = _stems(closed_up(typed))
        if len(self._closed) > MOST_WORDS:
            raise RetrieveError(f"A phrase has {MOST_WORDS} words at most. Search for a part of it.")
        self._typed = {_stems(typed), self._closed} - {()}
        # Whoever types one apostrophe types them all.
        spellings = self._typed | set(_with_apostrophes(words(typed)) if len(self._typed) == 1 else ())
        self._spellings = {spelling: _spaced(spelling) for spelling in spellings}
        self._longest = max(map(len, self._spellings), default=0)
        # The index is asked for the stretch of each spelling that has the longest words, as the rarest.
        self._windows = sorted({_window(spelling) for spelling in self._spellings})

    def candidates(self, db: Database, videos: list[int] | None, ranked: bool) -> dict[int, Candidates]:
        """By video. Without `ranked`, the ceilings are not worked out."""
        if not self._windows:
            return {}
        best = f"""(SELECT max(score) FROM hits INDEXED BY hits_by_shot
                    WHERE video = line.rowid >> {LINE_BITS} AND shot BETWEEN first_shot AND last_shot)"""
        ceiling = best if ranked and self._longest <= WINDOW + 1 else "1"
        sql = f"SELECT rowid, {ceiling} FROM {self.medium} line WHERE terms MATCH ?"
        values = [" OR ".join(f'"{" ".join(window)}"' for window in self._windows)]
        if videos is not None:
            sql, values = f"{sql} AND rowid >> {LINE_BITS} {IN_LIST}", [*values, listed(videos)]
        found: dict[int, Candidates] = defaultdict(Candidates)
        for row, score in db.execute(sql, values):
            own = found[row >> LINE_BITS]
            own.rows.append(row)
            if score and score > own.ceiling:
                own.ceiling = score
        return dict(found)

    def runs(self, db: Database, rows: Iterable[int]) -> list[list[sqlite3.Row]]:
        """The lines of each place where the phrase stands, at or around these rows."""
        sql = f"SELECT rowid, * FROM {self.medium} WHERE rowid BETWEEN ? AND ?"
        found = {}
        for row in rows:
            lines = db.rows(sql, row - max(0, self._longest - WINDOW), row + self._longest - 1)
            parts = [line["terms"].partition("|") for line in lines]
            # Each stem stands between spaces, and a bar ends a passage.
            pieces = [f" {own}" if following else f" {own} |" for own, _, following in parts]
            stems, ends = f"{''.join(pieces)} ", list(accumulate(map(len, pieces)))
            for spelling, wanted in self._spellings.items():
                at = -1
                while (at := stems.find(wanted, at + 1)) >= 0:
                    run = lines[bisect(ends, at) : bisect(ends, at + len(wanted) - 2) + 1]
                    if self._stands_in(" ".join(line["text"] for line in run), spelling):
                        found[run[0]["rowid"], len(run)] = run
        return [found[place] for place in sorted(found)]

    def _stands_in(self, text: str, spelling: tuple[str, ...]) -> bool:
        """Stems can't tell "we'll" from "we ll", nor one form of a word from another."""
        if spelling not in self._typed and not _holds(self._closed, _stems(closed_up(text))):
            return False
        return all(
            _holds(words(part), words(text)) or _holds(words(closed_up(part)), words(closed_up(text)))
            for part in self._exact
        )


def _stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, words(text)))


def _with_apostrophes(typed: list[str]) -> Iterator[tuple[str, ...]]:
    """The phrase with one apostrophe put back, wherever one may have been left out."""
    for number, word in enumerate(typed):
        for place in _APOSTROPHE_PLACES if len(word) > 1 else ():
            parts = filter(None, (word[:place], word[place:]))
            yield tuple(map(stem, chain(typed[:number], parts, typed[number + 1 :])))


def _window(stems: tuple[str, ...]) -> tuple[str, ...]:
    windows = (stems[at : at + WINDOW] for at in range(max(1, len(stems) - WINDOW + 1)))
    return max(windows, key=lambda window: len("".join(window)))


def _spaced(run: Iterable[str]) -> str:
    return f" {' '.join(run)} "


def _holds(wanted: Iterable[str], among: Iterable[str]) -> bool:
    return _spaced(wanted) in _spaced(among)
