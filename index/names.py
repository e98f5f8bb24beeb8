"""When two written names are the same name."""

import re
import unicodedata

# Forms of address, which are no part of a name.
TITLES = frozenset(
    "mr mrs ms miss mx dr doctor prof professor sir dame lord lady rev president senator sen rep "  # noqa: SIM905
    "governor gov mayor minister prime chancellor judge general gen".split()
)


def name_words(name: str) -> tuple[str, ...]:
    """The name's words in their written order, without case, accents, punctuation or leading titles."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    words = re.findall(r"[^\W_]+", re.sub("['’`]", "", plain))
    while len(words) > 1 and words[0] in TITLES:
        del words[0]
    return tuple(words)


def name_key(name: str) -> str:
    """Equal for two spellings of one name, whatever their word order."""
    return " ".join(sorted(name_words(name)))


def fits(first: str, second: str) -> bool:
    """Whether one name could be a shorter form of the other, as "President Obama" is of "Barack Obama"."""
    ours, theirs = set(name_words(first)), set(name_words(second))
    return ours <= theirs or theirs <= ours
