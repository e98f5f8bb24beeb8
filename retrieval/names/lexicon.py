"""What is known about a word or a phrase. `training/lexicon.py` builds the table from public word lists."""

import gzip
from bisect import bisect_left
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from importlib.resources import files

from index.records.names import plain_words

TABLE = "lexicon.tsv.gz"


class Kind(StrEnum):
    NAME = "n"  # on a list of given names or surnames
    WORD = "w"  # an ordinary word of some language
    GRAMMAR = "g"  # so common that it holds sentences together: "the", "und", "says"
    ROLE = "r"  # what a person is or does: "reporter", "maire"
    LEADING = "l"  # a role in a language other than English, which may come before what qualifies it
    PLACE = "p"  # the whole name of a town, a region, a country or a landmark
    SITE = "s"  # ends the name of a place, a body or an event: "street", "university", "festival"
    OPENER = "o"  # begins the names of many places: "san", "fort", "west"
    TIME = "t"  # "today", "morning"


@dataclass(frozen=True)
class Entry:
    # Log-odds of meeting the word as a given name, and as a surname, against meeting it in other text.
    given: float
    family: float
    kinds: str = ""


# A word that is in no list at all is more often a rare name than a rare word.
UNLISTED = Entry(0.5, 1.0)


@lru_cache(maxsize=1 << 16)
def look_up(text: str) -> Entry:
    """The entry for a word or a phrase, whatever its case, accents and punctuation."""
    key, table = " ".join(plain_words(text)).encode(), _table()

    def row_at(offset: int) -> list[bytes]:
        return table[table.rfind(b"\n", 0, offset) + 1 : table.find(b"\n", offset)].split(b"\t")

    # The rows are sorted, so the text is searched in place and loading builds nothing.
    found, given, family, kinds = row_at(
        bisect_left(range(len(table) - 1), key, key=lambda at: row_at(at)[0])
    )
    return Entry(float(given), float(family), kinds.decode()) if found == key else UNLISTED


@cache
def _table() -> bytes:
    return gzip.decompress((files("retrieval.names") / TABLE).read_bytes())
