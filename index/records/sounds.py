"""When two names sound alike, for a recogniser spells by ear: "Koster" for Castro."""

import re
from collections.abc import Collection
from functools import lru_cache

from index.records.names import name_words

# From this likeness a name is worth offering in place of another, and from this it is taken to be it.
ALIKE, SAME = 0.7, 0.8
# A written name is taken only if it is this much more like what was heard than any other.
CLEAR_LEAD = 0.05
# Of many names, only so many of the nearest in spelling are compared.
NEAREST = 10
# A library's names are shelved by their first few consonants, and only those on one shelf are compared.
SHELF_SOUNDS = 4

# Metaphone keeps apart the sounds that differ only in voicing, and the two nasals. A listener does not.
_CONFUSED = str.maketrans("BJXM0", "PSSNT", "HWY")

# Ways of writing one sound, applied in order.
_SPELLINGS = (
    (r"\bmac", "mc"),
    (r"(?<=e)ph(?=[ae]n\b)", "v"),
    ("ph", "f"),
    (r"ch(?=[lr])|ck|q|c(?![ehiy])", "k"),
    (r"c(?!h)|z", "s"),
    (r"(?<![cs])(?<=\w)h(?![aeiouy])|(?<=[kr])h", ""),
    (r"(?<=\w\w)(ey|ie|ee|y)\b", "i"),
    ("y", "i"),
    ("ei|ea|ie", "ee"),
    (r"(?<=[^aeiou ]{2})e\b|(?<=[aeiou]{2}[^aeiou ])e\b|(?<=w)e\b", ""),
    (r"([^aeiou])\1", r"\1"),
    # The weak vowel of a last syllable: Allan and Allen.
    (r"(?<=\w[^aeiou ])[aeo](?=[nr]\b)", "e"),
)


@lru_cache(maxsize=4096)
def sound_key(name: str) -> str:
    """The name's consonants as they sound. Names with one key are worth comparing; many still differ."""
    from jellyfish import metaphone

    letters = "".join(name_words(name))
    if not letters.isascii():
        return letters
    return re.sub(r"^[AEIOU]|(.)(?=\1)", "", metaphone(letters).translate(_CONFUSED))


def shelf_of(name: str) -> str:
    return sound_key(name)[:SHELF_SOUNDS]


def sound_likeness(heard: str, written: str) -> float:
    """From 0 to 1. Consonants count most, but the letters tell John from Joan."""
    from rapidfuzz.distance import Indel, Levenshtein

    letters = ("".join(name_words(name)) for name in (heard, written))
    keys = sound_key(heard), sound_key(written)
    return (Levenshtein.normalized_similarity(*keys) + Indel.normalized_similarity(*letters)) / 2


def sounds_like(heard: str, written: str) -> bool:
    """Whether one may be a mishearing of the other. Loose: for offering and erasing, not for naming."""
    return sound_likeness(heard, written) >= ALIKE


def is_homophone(first: str, second: str) -> bool:
    """Whether they are two spellings of the same sounds, as Jon and John are, and Joan is not."""
    return _respelt(first) == _respelt(second)


def nearest(heard: str, names: Collection[str]) -> list[str]:
    """The few names that are worth comparing by sound. A day of tickers holds thousands."""
    from rapidfuzz import fuzz, process, utils

    found = process.extract(
        heard, sorted(names), scorer=fuzz.ratio, processor=utils.default_process, limit=NEAREST
    )
    return [name for name, _, _ in found]


def written_form(heard: str, written: Collection[str], least: float = SAME) -> str | None:
    """The one written name that this is a spelling of. Any but a homophone must have the `least` likeness."""
    forms = {name_words(name): name for name in nearest(heard, written)}
    if same := forms.get(name_words(heard)):
        return same
    scored = (
        (1.0 if is_homophone(heard, name) else sound_likeness(heard, name), name) for name in forms.values()
    )
    (best, name), (second, _) = [*sorted(scored, reverse=True), (0.0, ""), (0.0, "")][:2]
    return name if best >= least and best - second >= CLEAR_LEAD else None


@lru_cache(maxsize=4096)
def _respelt(name: str) -> str:
    text = " ".join(name_words(name))
    for letters, sound in _SPELLINGS:
        text = re.sub(letters, sound, text)
    return text.replace(" ", "")
