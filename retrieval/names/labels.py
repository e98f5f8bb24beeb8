"""Whether the label of a speaker, in a speaker file or in subtitles, is a name."""

import re
from collections.abc import Sequence

from index.records.evidence import Turn
from index.records.mentions import Mention
from index.records.names import TITLES, name_words, plain_words
from retrieval.names.lexicon import Kind, look_up
from retrieval.names.occupations import is_role
from retrieval.names.spelling import normal_case

# What diarizers and transcribers write when they have no name.
PLACEHOLDERS = frozenset(
    """speaker spk spkr unknown unk unidentified unnamed anonymous anon none null nan na voice voiceover vo
    male female interviewee interviewer offscreen nonspeech overlap cluster person laughter sil sfx tv
    sprecher sprecherin locuteur locutrice hablante locutor""".split()  # noqa: SIM905
)
# Log-odds from the lexicon. Labels are trusted: a word counts against one only if it is hardly ever a name.
NEVER_A_NAME, NEVER_A_SURNAME = -3.0, -3.0


def label_mentions(turns: Sequence[Turn]) -> list[Mention]:
    """A mention for each label of the turns that is a name."""
    first = {turn.label: turn.span for turn in reversed(turns) if turn.label}
    return [
        Mention(name, "speakers", first[label], confidence=1.0, label=label)
        for label in sorted(first, key=first.__getitem__)
        if (name := name_of_label(label))
    ]


def name_of_label(label: str) -> str | None:
    """The label as a name in normal case, or None if it only numbers or describes a speaker."""
    text = " ".join(label.replace("_", " ").split())
    words = [word for word in name_words(text) if len(word) > 1 or not word.isascii()]
    if not words or re.search(r"\d|^<.*>$", text) or PLACEHOLDERS.intersection(words):
        return None
    if words[0].isascii() and len(words[0]) < 3 and len(words) == 1 and Kind.NAME not in look_up(text).kinds:
        return None
    addressed = plain_words(text)[0] in TITLES - set(words) and words[-1] not in TITLES
    if not addressed and all(map(_is_ordinary, words)):
        return None
    describes = len(words) > 1 and _is_ordinary(words[-1]) and Kind.ROLE in look_up(words[-1]).kinds
    return None if describes and look_up(words[0]).given < 0 else normal_case(text)


def _is_ordinary(word: str) -> bool:
    entry = look_up(word)
    if is_role(word) or (Kind.ROLE in entry.kinds and Kind.GRAMMAR in entry.kinds):
        return entry.given < -1 or word in TITLES
    unlisted = Kind.NAME not in entry.kinds
    return (
        Kind.WORD in entry.kinds
        and entry.given <= NEVER_A_NAME
        and (unlisted or entry.family < NEVER_A_SURNAME)
    )
