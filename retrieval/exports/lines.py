"""Text from files and videos, made fit for one line of any output."""

import re
import unicodedata

from index.records.answers import Hit

# Control characters, those that turn the direction of the text after them, and those that XML forbids.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def hit_label(hit: Hit) -> str:
    """The name with the id, which tells namesakes apart."""
    label = f"{hit.name} ({hit.person})" if hit.name else hit.person or "nobody"
    return unicodedata.normalize("NFC", one_line(label))
