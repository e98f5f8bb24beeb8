"""Text as the words that are searched."""

import re
from functools import lru_cache

import regex

from index.records.names import plain_words

# Where no space follows a word, or a particle clings to it as in Korean, each character counts as a word.
_UNSPACED = r"\p{Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_APOSTROPHE = re.compile("['’‘`´ʼʻ＇]")
# The language of a text is not known, so its script chooses the stemmer. English also takes off the
# plural of French, Spanish and Portuguese.
_STEMMERS = {"Cyrillic": "russian", "Greek": "greek", "Arabic": "arabic", "Devanagari": "hindi"}


def words(text: str) -> list[str]:
    """The words of a text, without case, accents or punctuation. An apostrophe parts two words."""
    if text.isascii():
        return re.findall("[a-z0-9]+", text.lower())
    plain = " ".join(plain_words(_APOSTROPHE.sub(" ", text)))
    return regex.findall(f"[{_UNSPACED}]|[^ {_UNSPACED}]+", plain)


def closed_up(text: str) -> str:
    """As someone types who leaves out apostrophes."""
    return _APOSTROPHE.sub("", text)


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """What the forms of a word share: "negoti" for negotiation and negotiations."""
    from Stemmer import Stemmer

    scripts = () if word.isascii() else _STEMMERS
    language = next((_STEMMERS[each] for each in scripts if regex.match(rf"\p{{{each}}}", word)), "english")
    return Stemmer(language, 0).stemWord(word) or word
