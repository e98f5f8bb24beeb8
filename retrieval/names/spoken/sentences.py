"""Where sentences end."""

import re

from index.records.names import TITLES, plain_words

_END = re.compile(r"[.!?…。！？؟।][\"'”’»]?$")
# Titles that are abbreviations are no longer than this; "He saw the doctor." does end.
LONGEST_ABBREVIATION = 4


def ends_sentence(word: str) -> bool:
    """Whether a word as it is written, with its marks, is a sentence's last. "Dr." and "U.S." are not."""
    last = "".join(plain_words(word)[-1:])
    is_short = (len(last) == 1 and last.isascii() and last.isalpha()) or last in ("st", "jr")
    is_title = last in TITLES and len(last) <= LONGEST_ABBREVIATION and word[0].isupper()
    return bool(_END.search(word)) and not (word.endswith(".") and (is_short or is_title))
