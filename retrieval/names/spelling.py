"""How a name is shown."""

import re
import unicodedata

from index.records.text import WIDE_GAP
from retrieval.names.lexicon import UNLISTED, look_up

# Small words inside a name, which are written in lower case.
PARTICLES = frozenset(
    """al bin bint binti da das de del della den der des di do dos du el ibn la le ten ter
    van von y zu""".split()  # noqa: SIM905
)


def normal_case(name: str) -> str:
    """The name with capitals where they belong. Words that already mix cases are left as written."""
    words = unicodedata.normalize("NFC", name).split()
    mixed = not (name.isupper() or name.islower())
    return " ".join(_word(word, 0 < place < len(words) - 1, mixed) for place, word in enumerate(words))


def _word(word: str, inside: bool, mixed: bool) -> str:
    if mixed and not re.search(r"[^\W\d_]{3}", "".join(c if c.isupper() else " " for c in word)):
        return word
    if re.fullmatch("II|III|IV|[AEO]J|(?![DJMS]R|M[CS]|ST|NG)[B-DF-HJ-NP-TV-XZ]{2}", word):
        return word
    lower = word.replace("İ", "i").lower()
    if inside and lower in PARTICLES:
        return lower
    cased = "İ" + lower.title()[1:] if word.startswith("İ") else lower.title()
    cased = re.sub(r"(?<=\w\w['’])\w", lambda letter: letter[0].lower(), cased)
    return re.sub(r"\bMc(\w)", lambda match: "Mc" + match[1].upper(), cased)


def mend(text: str) -> str:
    """Undo the slips that a recogniser makes with spaces, with I, l and |, and with O and 0."""
    return WIDE_GAP.join(map(_mended, text.split(WIDE_GAP)))


def _mended(text: str) -> str:
    # A change of script parts a name from its translation, or from an ornament read as a character.
    text = re.sub("(?<=[A-Za-zÀ-ž])(?= ?[一-鿿])|(?<=[一-鿿])(?= ?[A-Z][a-z])", "|", text)
    text = re.sub(r"(?<=\w )[lI](?=[A-Z][a-z]{2})", "|", text)
    # Thai's sara am is the one letter that NFKC takes apart for good.
    words = (
        unicodedata.normalize("NFKC", text.replace("ㆍ", "·"))
        .replace("\u0e4d\u0e32", "\u0e33")
        .replace("|", " | ")
        .split()
    )
    for place, word in enumerate(words):
        if re.fullmatch(r"[l0]?[A-Z][A-Zl0'’-]+", word) and len(re.findall("[A-Z]", word)) > 2:
            word = word.replace("l", "I").replace("0", "O")
        if re.fullmatch("l[a-z]+", word) and look_up("I" + word[1:]).given > 1:
            word = "I" + word[1:]
        words[place] = re.sub(r"(?<=[a-z])(?<!Mc)(?<!Mac)I+(?![A-Z])", lambda run: "l" * len(run[0]), word)
    if len(words) == 1 and words[0].isupper():
        words = _parted(words[0])
    # A full stop after a title or an initial often swallows the space, and so does a closing quote.
    return re.sub(r'(?<=\w[."”])(?=[A-Z][^\W\d_]{2})', " ", " ".join(words))


def _parted(word: str) -> list[str]:
    """Capitals that spell nothing, but are a usual given name and a usual surname, have lost their space."""
    if word.isalpha() and look_up(word) is UNLISTED:
        for at in range(3, len(word) - 2):
            given, family = look_up(word[:at]), look_up(word[at:])
            if UNLISTED not in (given, family) and given.given > 0 and family.family > 0:
                return [word[:at], word[at:]]
    return [word]
