"""Whether the label of a speaker, in a speaker file or in subtitles, is a name."""

import re

from index.names import plain_words
from retrieval.names.spelling import normal_case

# What diarizers and transcribers write when they have no name.
PLACEHOLDERS = frozenset(
    """speaker spk spkr unknown unk unidentified none null na other speech voice
    man woman male female reporter host narrator applause""".split()  # noqa: SIM905
)


def name_of_label(label: str) -> str | None:
    """The label as a name in normal case, or None if it only numbers or describes a speaker."""
    text = " ".join(label.replace("_", " ").split())
    words = plain_words(text)
    if re.search(r"\d", text) or all(len(word) < 2 for word in words) or PLACEHOLDERS.intersection(words):
        return None
    return normal_case(text)
