"""Whether words say what a person is or does."""

import re
from itertools import pairwise

from index.records.names import HONOURS, TITLES, is_unspaced, plain_words
from retrieval.names.lexicon import Kind, look_up

# Longer than this is a sentence.
MAX_TITLE_WORDS = 12
# Roles that the word lists miss, mostly abbreviations and words that more often mean something else.
ROLES = (TITLES | HONOURS) - {"mr", "mrs", "ms", "miss", "general", "prime", "ing", "rt", "col"} | frozenset(
    """ceo cfo cto coo vp gp anchor head chair lead host fan principal dean reporting reports""".split()  # noqa: SIM905
)
# German and its neighbours make endless roles from a few endings.
_COMPOUND = re.compile(
    r"\w{4}(minister|meister|sprecher|leiter|prasident|direktor|forscher|chef|anwalt)(in)?$"
)
# Log-odds from the lexicon: a word that is mostly a name.
USUAL_NAME = 2.0


def is_role(word: str) -> bool:
    """Whether a plain word is a role, and not more often a surname, as "baker" and "king" are."""
    may_be_role = _may_be_role(word) or bool(_COMPOUND.search(word))
    return word in ROLES or (may_be_role and look_up(word).family < USUAL_NAME)


def has_role(text: str) -> bool:
    """Whether the text is a title, as "Head of Sales" is and "Jury finds doctor guilty" is not."""
    words = plain_words(text)
    if not words or len(words) > MAX_TITLE_WORDS:
        return False
    if is_unspaced(words[-1]):
        # Chinese has no spaces, and puts the role last.
        return any(is_role(words[-1][-length:]) for length in (2, 3))
    return any(_is_title(plain_words(part)) for part in re.split(r"[,|/&;:(]|\s[-–—]\s", text))


def _is_title(words: list[str]) -> bool:
    for place, (word, following) in enumerate(pairwise([*words, ""])):
        after_name = place > 0 and look_up(words[place - 1]).given > 0
        if is_role(word) or (_may_be_role(word) and not after_name):
            kinds = look_up(following).kinds
            if not following or Kind.GRAMMAR in kinds:
                return True
            # A role with more after it may be a given name ("Hunter Davies") or, in English, an adjective
            # ("Amateur video").
            entry = look_up(word)
            if (entry.given <= 0 or word in ROLES) and (
                Kind.WORD not in kinds or Kind.LEADING in entry.kinds
            ):
                return True
    return False


def _may_be_role(word: str) -> bool:
    entry = look_up(word)
    return Kind.ROLE in entry.kinds and Kind.GRAMMAR not in entry.kinds and entry.given < USUAL_NAME
