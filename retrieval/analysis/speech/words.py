"""A recognised word."""

from dataclasses import dataclass

import regex

from index.records.spans import Span

_WORD_START = regex.compile(r"\s|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Myanmar}]")


@dataclass(frozen=True)
class Word:
    """As Whisper parts them: a mark stands alone, and so does a character of a script without spaces."""

    # With the space before it, if it has one.
    text: str
    span: Span
    certainty: float

    @property
    def is_mark(self) -> bool:
        return not any(map(str.isalnum, self.text))

    @property
    def starts_word(self) -> bool:
        return bool(_WORD_START.match(self.text))
