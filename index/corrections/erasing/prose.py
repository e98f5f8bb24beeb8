"""Lines of text as a run of words, in which a hashed word or phrase can be looked for."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import accumulate
from typing import NamedTuple

import regex

from index.records.names import TITLES
from index.records.sounds import sound_key
from index.records.words import words

_RUN = regex.compile(r"[\p{Letter}\p{Mark}\p{Number}\p{Format}]+")


class Usage(NamedTuple):
    """How a word is used in general. The defaults are those of a word that no list has."""

    # Log-odds of meeting it as a given name, and as a surname, against meeting it in other text.
    given: float = 0.5
    family: float = 1.0
    is_name: bool = False
    is_word: bool = False
    # Whether it is also a place, a kind of place or an occupation.
    is_thing: bool = False


Lexicon = Callable[[str], Usage]


def no_lexicon(_: str) -> Usage:
    return Usage()


class Line(NamedTuple):
    text: str
    # Whether a name may run on into it from the line before, and whether it was spelt by ear.
    continues: bool = False
    is_heard: bool = False


class Word(NamedTuple):
    plain: str
    written: str
    line: int
    # What stands between it and the word before, or None at the start of a line.
    gap: str | None


def digest(salt: bytes, text: str) -> bytes:
    return blake2b(text.encode(), key=salt, digest_size=8).digest()


@lru_cache(maxsize=2**14)
def sound_digest(salt: bytes, word: str) -> bytes:
    return digest(salt, f" {sound_key(word)}")


class Prose:
    """Letters are compared without the gaps between words, since OCR and hashtags leave those out."""

    def __init__(self, lines: Sequence[Line], salt: bytes) -> None:
        self.lines, self.salt = lines, salt
        self.words = [word for n, line in enumerate(lines) for word in _words_of(line, n)]
        self._letters = "".join(word.plain for word in self.words)
        self._starts = [0, *accumulate(len(word.plain) for word in self.words)]
        self._hashed: dict[int, dict[bytes, list[int]]] = {}

    def find(self, wanted: bytes, length: int) -> Iterator[tuple[int, int, str]]:
        """The first and last word of each run that starts with the wanted letters, and its other letters."""
        if length not in self._hashed:
            self._hashed[length] = defaultdict(list)
            for n, start in enumerate(self._starts):
                if start + length <= len(self._letters):
                    self._hashed[length][digest(self.salt, self._letters[start : start + length])].append(n)
        for first in self._hashed[length].get(wanted, ()):
            after = bisect_left(self._starts, end := self._starts[first] + length)
            yield first, after - 1, self._letters[end : self._starts[after]]

    @cached_property
    def sounds(self) -> dict[bytes, list[int]]:
        """The capitalised words, by the hash of how they sound."""
        found = defaultdict(list)
        for n, word in enumerate(self.words):
            if word.written[:1].isupper():
                found[sound_digest(self.salt, word.plain)].append(n)
        return found

    def clings(self, n: int) -> bool:
        """Whether at most a hyphen or an apostrophe lies before this word."""
        return (gap := self.words[n].gap) is not None and len(gap) < 2 and not gap.isspace()

    def runs_on(self, n: int) -> bool:
        """Whether this word is in the same sentence as the one before."""
        before, gap = self.words[n - 1], self.words[n].gap
        gap = f"{self.lines[before.line].text[-1:]} " if gap is None else gap
        is_short = len(before.plain) <= 2 or before.plain in TITLES
        return not regex.search(r"[?!]" if is_short else r"[?!]|\.\s", gap)

    def spaced(self, n: int) -> bool:
        """Whether only spaces, or the dot of a short word such as "Dr.", lie before this word."""
        if not 0 < n < len(self.words) or (gap := self.words[n].gap) is None:
            return False
        return gap.isspace() or (gap.strip() == "." and len(self.words[n - 1].plain) <= 2)


def _words_of(line: Line, number: int) -> Iterator[Word]:
    if not line.continues:
        yield Word(" ", "", number, None)
    end = None
    for run in _RUN.finditer(line.text):
        gap = None if end is None else line.text[end : run.start()]
        for n, plain in enumerate(words(run[0])):
            yield Word(plain, run[0], number, "" if n else gap)
        end = run.end()
