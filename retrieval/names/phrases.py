"""Divide a line into tokens, and list the runs of them that could be a name."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from index.records.names import GENERATIONS, is_unspaced
from index.records.text import WIDE_GAP

# The most tokens in a name, and the most characters in a Chinese, Japanese or Korean one that is unmarked.
LONGEST, LONGEST_UNMARKED = 6, 5
# A name begins or ends within this many tokens of a mark or an end of its line.
NEAR_MARK = 3

_DENSE = r"\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}"
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{_DENSE}ㆍ]]"
# A recogniser often loses the space where the type changes, so a change of case ends a word too.
_CHANGE = r"(?<=\p{Ll}{3})(?<!Fitz)(?=\p{Lu}\p{L}{2})|(?<=\p{Lu}{3})(?=\p{Lu}\p{Ll}{2})"
_PART = rf"{_LETTER}(?:(?!{_CHANGE}){_LETTER})*"
_TOKEN = regex.compile(
    rf"(?V1)(?P<word>(?=\p{{L}})[[{_DENSE}]--ㆍ]|นางสาว|นา[ยง]|{_PART}(?:(?:['’`\"-]|\.-?){_PART})*\.?)"
    rf"|[@#\d]\w*|{WIDE_GAP}|\S"
)
_INSIDE = regex.compile("[\"'“”‘’·・•]")
# In the first letters of some tokens: one word in brackets between two others.
_NICKNAME = regex.compile(r"\(\p{Lu}\)\p{Lu}")


class Token(NamedTuple):
    text: str
    start: int
    end: int
    is_word: bool


def tokens_of(text: str) -> list[Token]:
    return [
        # A bar between a name and a title is often read as a letter.
        Token(found[0], *found.span(), bool(found["word"]) and found[0] not in ("I", "l"))
        for found in _TOKEN.finditer(text)
    ]


def runs_of(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """The first token of each run, and the one after its last."""
    is_dense = [is_unspaced(token.text) for token in tokens]
    marks = [
        n
        for n in range(len(tokens) + 1)
        if n in (0, len(tokens))
        or not (tokens[n - 1].is_word and tokens[n].is_word)
        or is_dense[n - 1] != is_dense[n]
        or (is_dense[n] and tokens[n - 1].end < tokens[n].start)
    ]
    has_capitals = any(token.text[0].isupper() for token in tokens)
    for first, token in enumerate(tokens):
        if not token.is_word or (has_capitals and token.text.islower()):
            continue
        since = first - max(mark for mark in marks if mark <= first)
        for end in range(first + 1, min(len(tokens), first + LONGEST * (1 + is_dense[first])) + 1):
            last = tokens[end - 1]
            if not last.is_word:
                following = tokens[end].text.lower().strip(".") if end < len(tokens) else ""
                initials = "".join(each.text[:1] for each in tokens[max(first, end - 3) : end + 3])
                if (
                    _INSIDE.match(last.text)
                    or (last.text in "()" and _NICKNAME.search(initials))
                    or (last.text == "," and following in GENERATIONS)
                ):
                    continue
                break
            if is_dense[end - 1] != is_dense[first]:
                break
            until = min(mark for mark in marks if mark >= end) - end
            if is_dense[first]:
                is_near = min(since, until) <= NEAR_MARK * (since + until <= 4 * NEAR_MARK)
                if end - first > 1 and is_near and (end - first <= LONGEST_UNMARKED or not since + until):
                    yield first, end
            elif (since <= NEAR_MARK or not until) and not (has_capitals and last.text.islower() and until):
                yield first, end
