"""When two names sound alike, for a recogniser spells by ear: "Koster" for Castro."""

import re
from collections.abc import Iterable
from functools import lru_cache

from index.records.names import name_words

# From this likeness a name is worth offering in place of another, and from this it is taken to be it.
ALIKE, SAME = 0.7, 0.8
# A written name is taken only if it is this much more like what was heard than any other.
CLEAR_LEAD = 0.05

# Metaphone keeps apart the sounds that differ only in voicing, and the two nasals. A listener does not.
_CONFUSED = str.maketrans("BJXM0", "PSSNT", "HWY")


@lru_cache(maxsize=4096)
def sound_key(name: str) -> str:
    """The name's consonants as they sound. Names with one key are worth comparing; many still differ."""
    from jellyfish import metaphone

    letters = "".join(name_words(name))
    if not letters.isascii():
        return letters
    return re.sub(r"^[AEIOU]|(.)(?=\1)", "", metaphone(letters).translate(_CONFUSED))


def sound_likeness(heard: str, written: str) -> float:
    """From 0 to 1. Consonants count most, but the letters tell John from Joan."""
    from rapidfuzz.distance import Indel, Levenshtein

    letters = ("".join(name_words(name)) for name in (heard, written))
    keys = sound_key(heard), sound_key(written)
    return (Levenshtein.normalized_similarity(*keys) + Indel.normalized_similarity(*letters)) / 2


def sounds_like(heard: str, written: str) -> bool:
    """Whether one may be a mishearing of the other. Loose: for offering and erasing, not for naming."""
    return sound_likeness(heard, written) >= ALIKE


def written_form(heard: str, written: Iterable[str]) -> str | None:
    """The one written name that this is a spelling of, if there is no doubt which."""
    forms = {name_words(name): name for name in sorted(written)}
    ranked = sorted(((sound_likeness(heard, name), name) for name in forms.values()), reverse=True)
    (best, name), (second, _) = [*ranked, (0.0, ""), (0.0, "")][:2]
    return name if best >= SAME and (best == 1 or best - second >= CLEAR_LEAD) else None
