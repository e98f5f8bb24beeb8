"""What sort of thing some words say, by a linear model of their letters and their entries in the lexicon."""

import math
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from index.records.names import plain_words
from retrieval.names.judge import Judge
from retrieval.names.lexicon import Entry

BUCKETS = 1 << 17
# Weights are stored in one byte, in these units.
UNIT = 1 / 16
# In these scripts a "word" may be a whole phrase, and one letter says much.
_DENSE = regex.compile(r"[\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}]+")

_DIGITS = str.maketrans("123456789", "0" * 9)

LookUp = Callable[[str], Entry]


class Meaning(NamedTuple):
    """The log-odds of each sort of text."""

    name: float
    # Says who someone is: "Mayor of Leeds".
    title: float
    # Heads a credit: "Executive Producer".
    crew: float
    place: float
    # A firm or an institution.
    body: float
    other: float


@lru_cache(maxsize=1 << 16)
def meaning(text: str, judge: Judge) -> Meaning:
    scores = np.zeros(len(Meaning._fields))
    for word, place, weight in placed_words(text):
        scores += weight * _scores(word, place, judge)
    return Meaning(*scores.tolist())


def placed_words(text: str) -> Iterator[tuple[str, str, float]]:
    """Each word with its weight, and the first and last once more for their places."""
    words = plain_words(text.translate(_DIGITS)) or [""]
    for word in words:
        yield word, "", 1 / math.sqrt(len(words))
    yield words[0], "first", 1.0
    yield words[-1], f"last of {min(len(words), 4)}" if len(words) != 2 else "last", 1.0


def pieces(word: str, place: str, look_up: LookUp) -> tuple[list[int], list[float]]:
    """The buckets of a word's features, and their values."""
    is_dense, marked, entry = bool(_DENSE.fullmatch(word)), f"<{word}>", look_up(word)
    script = ord(word[0]) >> 7 if word and not is_dense else -is_dense
    facts = [f"={word}", f"{script}", *(f"{script}{kind}" for kind in entry.kinds)]
    facts += [f"{script}g{entry.given // 1}", f"{script}f{entry.family // 1}"]
    if is_dense:
        facts.append(f"n{min(len(word), 9)}{word[0] < '가'}")
        for n in (1, 2):
            facts += [f"{n}{len(word) < 5}{look_up(word[:n]).family // 1}", f"-{n}{look_up(word[-n:]).kinds}"]
            facts.append(f"{n}:{look_up(word[n:]).given // 1}{look_up(word[:n]).kinds}")
    sizes = (1, 2, 3) if is_dense else (3, 4, 5)
    if place:
        runs = [run for n in sizes for run in (marked[: n + is_dense], marked[-n - is_dense :])]
    else:
        runs = [marked[at : at + n] for n in sizes for at in range(len(marked) - n + 1)]
    buckets = [zlib.crc32(f"{place}|{each}".encode(errors="replace")) % BUCKETS for each in facts + runs]
    return buckets, [0.5] * len(facts) + [(1 + is_dense) / math.sqrt(len(runs) or 1)] * len(runs)


@lru_cache(maxsize=1 << 16)
def _scores(word: str, place: str, judge: Judge) -> NDArray[np.float64]:
    buckets, values = pieces(word, place, judge.look_up)
    return np.asarray(np.array(values) @ judge.meanings[buckets] * UNIT)
