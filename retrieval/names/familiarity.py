"""What forgetting needs to know of a word, to tell a name from the words around it."""

from functools import lru_cache

from index.corrections.erasing.prose import Usage
from retrieval.names.lexicon import Kind, look_up


@lru_cache(maxsize=4096)
def usage_of(word: str) -> Usage:
    entry = look_up(word)
    return Usage(
        entry.given,
        entry.family,
        is_name=Kind.NAME in entry.kinds,
        is_word=Kind.WORD in entry.kinds,
        is_thing=any(kind in entry.kinds for kind in (Kind.PLACE, Kind.SITE, Kind.ROLE)),
    )
