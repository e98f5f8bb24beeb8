"""What the words around a name say of whose it is. Each language's phrases are a file in `languages/`."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files

from index.records.names import plain_words
from retrieval.names.spoken.finding import Found
from retrieval.names.spoken.sentences import ends_sentence

# A phrase is looked for in this many words on either side of the name.
REACH = 24
# What remains of a name's probability where its sentence says that they are not here, or not now.
ABSENT = 0.1


class Act(StrEnum):
    """What a speaker does with a name."""

    GIVES = "gives"  # "I'm Ann Lee"
    SIGNS_OFF = "signs_off"  # "Ann Lee, City News, Leeds"
    INTRODUCES = "introduces"  # "Ann Lee reports"
    ADDRESSES = "addresses"  # "Ann, what happened?"
    THANKS = "thanks"  # "Thank you, Ann", "That was Ann Lee"
    PRESENTS = "presents"  # "With me are Ann Lee and Bob Marsh": they are here, but who knows which voice


@dataclass(frozen=True)
class _Language:
    phrases: list[tuple[Act, float, re.Pattern[str]]]
    absent: re.Pattern[str]


def acts_of(words: Sequence[str], name: Found, names: Sequence[Found]) -> dict[Act, float]:
    """The probability of each thing that may be done with this name. `names` are all those near it."""
    if name.possessive:
        return {}
    text, acts = _context(words, name, names), dict[Act, float]()
    for language in _languages():
        for act, probability, pattern in language.phrases:
            if probability > acts.get(act, 0.0) and pattern.search(text):
                acts[act] = max(
                    acts.get(act, 0.0), probability * (ABSENT if language.absent.search(text) else 1)
                )
    return acts


def _context(words: Sequence[str], name: Found, names: Sequence[Found]) -> str:
    """Plain words and marks, each followed by a space. The name is @, and any other is #."""
    first, end = max(0, name.start - REACH), min(len(words), name.end + REACH)
    tokens = [f"{_plain(word)} {_mark(word)}" for word in words[first:end]]
    for other in names:
        for at in range(max(first, other.start), min(end, other.end)):
            sign = ("@" if other is name else "#") + "'s" * other.possessive
            tokens[at - first] = f"{sign} {_mark(words[at])}" if at == other.end - 1 else ""
    is_open = end == len(words) and not ends_sentence(words[-1])
    return f" {' '.join(' '.join(['.' * (first == 0), *tokens, '.' * is_open]).split())} "


def _plain(word: str) -> str:
    return "'".join(filter(None, (" ".join(plain_words(part)) for part in re.split("['’]", word))))


def _mark(word: str) -> str:
    if ends_sentence(word):
        return "?" if "?" in word else "."
    return "," if re.search(r"[,;:–—-]\W*$", word) else ""


@cache
def _languages() -> list[_Language]:
    found = sorted((files("retrieval.names.spoken") / "languages").iterdir(), key=lambda file: file.name)
    return [
        _language(tomllib.loads(file.read_text("utf-8"))) for file in found if file.name.endswith(".toml")
    ]


def _language(table: dict[str, dict[str, list[str]]]) -> _Language:
    terms = {name: f"(?:{'|'.join(choices)})" for name, choices in table["terms"].items()}
    phrases = [
        (act, int(percent) / 100, _compiled(patterns, terms))
        for act in Act
        for percent, patterns in table.get(act, {}).items()
    ]
    return _Language(phrases, _compiled(table["absent"]["phrases"], terms))


# Every token of a pattern takes the space before it, so that any token can be optional.
_SIGNS = {
    "^": " [.?]",
    "$": " [.?]",
    ",": " ,",
    ";": "(?: [,.?])?",
    "?": r" \?",
    "~": r"(?: [^ .?@]+){0,14}?",
    "*": r" [^ ,.?@]+",
}
_TOKEN = re.compile(
    r"(?P<term><\w+>)|(?P<word>[\w'@#]+|\((?:\?:)?[\w']+(?:\|[\w']+)+\))(?P<optional>(?<=\))\?)?"
    r"|(?P<kept>\{[\d,]+\}|\)\?|\(\?[!=:]|[()|])|(?P<sign>[\^$,;?~*])|\s+"
)


def _compiled(patterns: Sequence[str], terms: dict[str, str]) -> re.Pattern[str]:
    def translate(pattern: str) -> str:
        return _TOKEN.sub(token, pattern)

    def token(match: re.Match[str]) -> str:
        if match["term"]:
            return translate(terms[match["term"][1:-1]])
        if match["word"]:
            # Recognisers place commas loosely, so any word, or choice of words, may have one before it.
            return f"(?: (?:, )?{match['word']}(?= )){match['optional'] or ''}"
        if match["sign"]:
            return f"(?:{_SIGNS[match['sign']]}(?= ))"
        return match["kept"] or ""

    return re.compile("|".join(f"(?:{translate(pattern)})" for pattern in patterns))
