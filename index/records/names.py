"""When two written names are the same name."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

# Forms of address, which are no part of a name. Those that are also common given names (Don, Major,
# Prince) are left out.
TITLES = frozenset(
    """mr mrs ms miss mx dr doctor prof professor sir dame lord lady baroness hon rt
    rev reverend fr father rabbi imam archbishop cardinal pope sheikh
    president pres vice senator sen rep representative congressman congresswoman governor gov mayor
    minister prime chancellor secretary ambassador councillor councilman councilwoman cllr judge
    general gen colonel col lieutenant lt captain capt sergeant sgt admiral adm maj cpl cmdr
    chief sheriff officer detective det inspector insp supt coach
    mme mlle monsieur madame herr frau sra srta dra dott ing""".split()  # noqa: SIM905
)
# Degrees and honours, written after a name.
HONOURS = frozenset("phd md dds dvm esq mp mep msp obe mbe cbe kc qc rn cpa mba mph".split())  # noqa: SIM905
# These tell a parent from a child, so they are part of the name.
GENERATIONS = {"jr": "jr", "jnr": "jr", "sr": "sr", "snr": "sr", "ii": "ii", "iii": "iii", "iv": "iv"}

# Letters that Unicode does not treat as a plain letter with an accent.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "þ": "th", "æ": "ae", "œ": "oe"}
    | dict.fromkeys("'’‘`´ʼʻ", "")
)
# Accents of the Latin, Greek and Cyrillic scripts. The marks of other scripts are vowels or change the sound.
_ACCENTS = regex.compile(r"[\p{Block=Combining_Diacritical_Marks}\p{Format}]")
_WORD = regex.compile(r"[\p{Letter}\p{Mark}\p{Number}]+")
# Chinese, Japanese and Korean names have no space.
_UNSPACED_NAME = regex.compile(r"[\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}]{3,}")


def plain_words(text: str) -> list[str]:
    """The words of any text, without case, accents or punctuation. A hyphen parts two words."""
    text = unicodedata.normalize("NFKD", text.translate(_PLAIN)).casefold()
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", text).translate(_PLAIN))
    return _WORD.findall(text)


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """The name's plain words in their written order, without leading titles or trailing honours."""
    words = plain_words(re.sub(r"(?i)\b(ph|m)\.\s?(d|p)\b\.?\s*$", r"\1\2", name))
    while len(words) > 1 and words[0] in TITLES:
        del words[0]
    while len(words) > 2 and words[-1] in HONOURS:
        del words[-1]
    return tuple(GENERATIONS.get(word, word) for word in words)


def name_key(name: str) -> str:
    """Equal for two spellings of one name, whatever their word order."""
    return " ".join(sorted(name_words(name)))


def fits(first: str, second: str) -> bool:
    """Whether one name could be a shorter form of the other.

    "President Obama" and "B. Obama" are both short for "Barack Obama".
    """
    ours, theirs = name_words(first), name_words(second)
    return _shortens(ours, theirs) or _shortens(theirs, ours)


def is_full(key: str) -> bool:
    """Whether a name's key is more than a first name or a surname."""
    return " " in key or bool(_UNSPACED_NAME.fullmatch(key))


def is_short_for(short: str, name: str) -> bool:
    return fits(short, name) and len(name_words(short)) <= len(name_words(name))


def fullest(name: str, others: Iterable[str]) -> str:
    """The fullest form of a name among the others. "Lee" stays as it is if there are two Lees."""
    fuller = [other for other in others if fits(name, other) and not is_short_for(other, name)]
    longest = max(fuller, key=lambda other: len(name_words(other)), default=name)
    return longest if all(fits(other, longest) for other in fuller) else name


def _shortens(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    left = list(full)
    # Whole words claim their match before initials do. Initials alone are too little to go on.
    for place, word in enumerate(sorted(short, key=len, reverse=True)):
        is_initial = place > 0 and len(word) == 1
        matches = [other for other in left if other == word or (is_initial and other[0] == word)]
        if not matches:
            return False
        left.remove(min(matches, key=len))
    return bool(short)
