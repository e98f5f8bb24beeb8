"""The library's messages are written for a terminal. Someone at the page has no use for its commands."""

import re
from pathlib import Path

_SENTENCE_GAP = re.compile(r"(?<=[.?])\s+(?=[A-Z`])")
_FOR_A_TERMINAL = re.compile(r"`|(?<!\S)--[a-z]|\bRETRIEVE_[A-Z]")
# An exception or a decoder's own words, in brackets.
_LOG_LINE = re.compile(r" \((\w+(Error|Exception)\b|\[Errno).*\)", re.DOTALL)


def for_the_page(message: str, about: Path | None = None) -> str:
    """What happened, without how to mend it in a terminal. The path of the file it is `about` goes too."""
    text = _LOG_LINE.sub("", message.partition("\n")[0])
    if about and text != (reason := text.removeprefix(f"{about}: ")):
        text = reason[:1].upper() + reason[1:]
    first, *rest = _SENTENCE_GAP.split(text)
    return " ".join([first, *(sentence for sentence in rest if not _FOR_A_TERMINAL.search(sentence))])
