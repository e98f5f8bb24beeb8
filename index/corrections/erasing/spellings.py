"""The forms of someone's names as salted hashes, by which they are recognised once the names are erased."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import IntEnum

import regex

from index.corrections.erasing.prose import digest, sound_digest
from index.records.names import GENERATIONS, is_full, name_key, name_words
from index.records.sounds import sound_key
from index.records.words import words

# An ending on a shorter stem mostly makes another word.
SHORTEST_STEM = 4
# A shorter key of a surname's sound, such as the L of Lee, fits too many others.
SHORTEST_SOUND = 3
# In these scripts an ending takes the place of the last letter.
_DECLINED = regex.compile(rf"\w{{{SHORTEST_STEM - 1},}}[\p{{Cyrillic}}\p{{Greek}}]")


class Kind(IntEnum):
    FULL = 0
    SURNAME = 1
    # A surname that someone else in the library has too, and any other word of the name.
    SHARED_SURNAME = 2
    GIVEN = 3
    # How those sound. These forms have no length.
    SURNAME_SOUND = 4
    GIVEN_SOUND = 5


@dataclass(frozen=True)
class Spelling:
    """Each form of the names as its kind, its number of letters and its hash."""

    forms: tuple[tuple[Kind, int, bytes], ...]
    # Whether someone else in the library has the whole name.
    has_namesake: bool = False


def spelling_of(names: Iterable[str], salt: bytes, shared: Collection[str] = ()) -> Spelling:
    """`shared` are the names of other people."""
    parts = [["".join(words(w)) for w in name_words(name) if w not in GENERATIONS] for name in names]
    taken = {word for name in shared for word in name_words(name)}
    given = {word for name in parts for word in name[:-1]}
    forms: set[tuple[Kind, str]] = {(Kind.GIVEN, word) for word in given}
    for name in (name for name in parts if name):
        first, last = name[0], name[-1]
        if name[1:]:
            forms |= {(Kind.FULL, form) for form in ("".join(name), first + last, last + first)}
        if is_full(last):
            forms.add((Kind.FULL, last))
        elif name[1:] or last not in given:
            forms.add((Kind.SHARED_SURNAME if last in taken else Kind.SURNAME, last))
    forms |= {(kind, form[:-1]) for kind, form in forms if _DECLINED.fullmatch(form)}
    hashed = {(kind, len(form), digest(salt, form)) for kind, form in forms if len(form) > 1}
    surnames = (
        form for kind, form in forms if kind is Kind.SURNAME and len(sound_key(form)) >= SHORTEST_SOUND
    )
    hashed |= {(Kind.SURNAME_SOUND, 0, sound_digest(salt, form)) for form in surnames}
    hashed |= {(Kind.GIVEN_SOUND, 0, sound_digest(salt, form)) for form in given}
    keys = {name_key(" ".join(name)) for name in parts if is_full(" ".join(name))}
    return Spelling(tuple(sorted(hashed)), any(name_key(name) in keys for name in shared))
