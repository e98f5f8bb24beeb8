"""Find people's names in running text, by their capitals and the lexicon."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from index.records.names import TITLES, plain_words
from retrieval.names.lexicon import Entry, Kind, look_up
from retrieval.names.spelling import PARTICLES, normal_case

MOST_WORDS = 4
# Log-odds: for two words in a row, against each further one, and for a capital that nothing else explains.
PAIR, FURTHER, CAPITAL = 1.5, -0.6, 2.0
# With a capital, a name that is mostly an ordinary word, such as Day or Will, counts at least the first of
# these, unless it is below the second, as Station is.
EVERYDAY, NEVER = -0.5, -4.0
# One word alone must be this much like a name.
LONE = 1.5

_BARE = re.compile(r"\W*(.*?)(['’][sS]|(?<=[sS])['’](?!\w))?(\W*)", re.DOTALL)


@dataclass(frozen=True)
class Found:
    """A name in a list of words. `start` is before its titles, and `first` after them."""

    name: str
    start: int
    first: int
    end: int
    # The probability that it is a person's name.
    probability: float
    # As in "Ann Lee's brother".
    possessive: bool


@dataclass(frozen=True)
class _Word:
    text: str
    entry: Entry | None
    possessive: bool
    # Whether a mark after it would end a name.
    closes: bool


def find_names(written: Sequence[str]) -> list[Found]:
    """The likeliest names that don't overlap, in order. `written` is the text split at spaces."""
    letters = "".join(written)
    # Live subtitles are often all in capitals, and some transcripts have none.
    cased = 0 < sum(map(str.isupper, letters)) < sum(map(str.islower, letters))
    words = [_word(word, cased) for word in written]
    scored = [
        (log_odds, first, end)
        for first, word in enumerate(words)
        if word.entry
        for end in range(first + 1, min(len(words), first + MOST_WORDS) + 1)
        if (log_odds := _log_odds(words, first, end, cased)) is not None
    ]
    found, taken = [], set[int]()
    for log_odds, first, end in sorted(scored, reverse=True):
        if taken.isdisjoint(range(first, end)):
            taken.update(range(first, end))
            start = first
            while start and _is_title(written[start - 1]):
                start -= 1
            name = " ".join(word.text for word in words[first:end])
            probability = 1 / (1 + math.exp(-log_odds - CAPITAL * cased))
            if not _is_place(name, words[end - 1 : end + 1], cased):
                found.append(
                    Found(normal_case(name), start, first, end, probability, words[end - 1].possessive)
                )
    return sorted(found, key=lambda each: each.first)


def _is_title(word: str) -> bool:
    return word.rstrip(".").casefold() in TITLES


@lru_cache(maxsize=16384)
def _word(written: str, cased: bool) -> _Word:
    match = _BARE.fullmatch(written)
    assert match
    text, possessive, marks = match.groups()
    is_initial = len(text) == 1 and marks == "."
    parts = plain_words(text)
    entry = None
    if parts and "".join(parts).isalpha() and not _is_title(text):
        # The last part of "al-Hassan" or "Smith-Jones" speaks for it.
        last = text.rpartition("-")[2]
        is_capitalised = last[:1].isupper() and (is_initial or not last.isupper())
        if is_capitalised if cased else is_initial or len(text) > 1:
            entry = look_up(text) if len(parts) == 1 else look_up(parts[-1])
            if is_initial:
                entry = Entry(0.0, -math.inf)
            elif (Kind.NAME not in entry.kinds and entry.kinds) or re.search(r"['’]\w{1,2}$", text):
                entry = None
    return _Word(
        text + "." * is_initial, entry, bool(possessive), bool(possessive or marks) and not is_initial
    )


def _log_odds(words: Sequence[_Word], first: int, end: int, cased: bool) -> float | None:
    head, last = words[first].entry, words[end - 1].entry
    middle = [word for word in words[first + 1 : end - 1] if word.text.casefold() not in PARTICLES]
    if not head or not last or any(word.closes for word in words[first : end - 1]):
        return None
    if end - first == 1:
        after_title = first > 0 and _is_title(words[first - 1].text) and cased
        log_odds = max(head.given, head.family + after_title)
        return log_odds - LONE if log_odds >= LONE and head.family > -math.inf else None
    # The first word of a sentence has a capital whatever it is.
    opens = first == 0 or (words[first - 1].closes and Kind.GRAMMAR in head.kinds and head.given < -2)
    given = max(head.given, EVERYDAY) if cased and not opens and head.given > NEVER else head.given
    family = max(last.family, EVERYDAY) if cased and last.family > NEVER else last.family
    inner = [max(word.entry.given, word.entry.family) if word.entry else -math.inf for word in middle]
    # Without capitals, only a known first name shows where a name starts.
    if not cased and (Kind.NAME not in head.kinds or head.given < 0.5):
        return None
    log_odds = given + family + PAIR + sum(inner) + FURTHER * len(middle)
    return log_odds if log_odds > 0 else None


def _is_place(name: str, ending: Sequence[_Word], cased: bool) -> bool:
    """As "San Diego" is, and the Victoria of "Victoria Station"."""
    last, *after = ending
    following = after[0].text if after and not last.closes else ""
    is_site = cased and following[:1].isupper() and Kind.SITE in look_up(following).kinds
    entry = look_up(name)
    return is_site or (Kind.PLACE in entry.kinds and entry.given < LONE)
