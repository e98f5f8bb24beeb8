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

# These tell a husband from a wife.
_MEN = frozenset("mr sir lord monsieur herr".split())  # noqa: SIM905
_WOMEN = frozenset("mrs ms miss dame lady mme mlle madame frau sra srta".split())  # noqa: SIM905

# Letters that Unicode does not treat as a plain letter with an accent.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "þ": "th", "æ": "ae", "œ": "oe"}
    | dict.fromkeys("'’‘`´ʼʻ", "")
)
# Accents of the Latin, Greek and Cyrillic scripts. The marks of other scripts are vowels or change the sound.
_ACCENTS = regex.compile(r"[\p{Block=Combining_Diacritical_Marks}\p{Format}]")
_WORD = regex.compile(r"[\p{Letter}\p{Mark}\p{Number}]+")
_UNSPACED = regex.compile(r"[\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}]+")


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
    """What a name is looked up by. It ignores word order and titles, so two people's names may share it."""
    return " ".join(sorted(name_words(name)))


def identity_key(name: str) -> str:
    """Equal for two spellings of one name, but not for Mr and Mrs Lee, or for words in another order."""
    words = _spoken_words(name)
    return " ".join(words if len(words) > 1 else (*_sex(name), *words))


def closest(typed: str, carriers: Iterable[tuple[int, str]]) -> list[int]:
    """Of people whose names share a key with what was typed, those who are called just that, else all."""
    carriers = list(carriers)
    exact = [person for person, name in carriers if identity_key(name) == identity_key(typed)]
    return exact or [person for person, name in carriers if len({*_sex(name), *_sex(typed)}) < 2]


def fits(first: str, second: str) -> bool:
    """Whether one name could be a shorter form of the other.

    "President Obama" and "B. Obama" are both short for "Barack Obama".
    """
    ours, theirs = _spoken_words(first), _spoken_words(second)
    return len({*_sex(first), *_sex(second)}) < 2 and (_shortens(ours, theirs) or _shortens(theirs, ours))


def is_unspaced(text: str) -> bool:
    """Whether it is all Chinese, Japanese or Korean, whose names have no space."""
    return bool(_UNSPACED.fullmatch(text))


def is_full(key: str) -> bool:
    """Whether a name's key is more than a first name or a surname."""
    return " " in key or (len(key) > 1 and is_unspaced(key))


def is_short_for(short: str, name: str) -> bool:
    return fits(short, name) and len(name_words(short)) <= len(name_words(name))


def fullest(name: str, others: Iterable[str]) -> str:
    """The fullest form of a name among the others. "Lee" stays as it is if there are two Lees."""
    fuller = [other for other in others if fits(name, other) and not is_short_for(other, name)]
    longest = max(fuller, key=lambda other: len(name_words(other)), default=name)
    return longest if all(fits(other, longest) for other in fuller) else name


@lru_cache(maxsize=4096)
def _spoken_words(name: str) -> tuple[str, ...]:
    """The name's words in the order in which they are said: "Lee, Ann" is Ann Lee."""
    family, _, given = name.partition(",")
    if not (HONOURS | GENERATIONS.keys()).issuperset(plain_words(given.replace(".", ""))):
        given, _, generation = given.partition(",")
        name = f"{given} {family} {generation}"
    words = name_words(name)
    return ("".join(words),) if is_unspaced("".join(words)) else words


@lru_cache(maxsize=4096)
def _sex(name: str) -> tuple[str, ...]:
    title = plain_words(name)[:-1][:1]
    return ("mr",) * (not _MEN.isdisjoint(title)) + ("ms",) * (not _WOMEN.isdisjoint(title))


def _shortens(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """Whether the words come in the full name in their order. Initials alone are too little to go on."""
    left = iter(full)
    found = all(any(word in (other, other[0]) for other in left) for word in short)
    return found and not set(short).isdisjoint(full)
