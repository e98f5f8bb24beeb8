"""Subtitles as they are shown, whatever their format, with the markup taken out."""

import html
import re
import unicodedata
from dataclasses import dataclass

from pysubs2 import SSAEvent

from index.spans import Span

_VOICE_TAG = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>|</v>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|<[\d:.]+>")


@dataclass(frozen=True)
class Line:
    text: str
    # The speaker, where the format has a place for one.
    voice: str | None = None


@dataclass(frozen=True)
class Cue:
    span: Span
    lines: tuple[Line, ...]


def tagged_cue(span: Span, text: str, voice: str | None = None) -> Cue:
    """From text with any of SRT's and WebVTT's tags and ASS's overrides, which real files mix freely."""
    parts = _VOICE_TAG.split(SSAEvent(text=text).plaintext)
    lines = [
        Line(words, tidy(html.unescape(speaker or "")) or None)
        for speaker, part in zip([voice, *parts[1::2]], parts[::2], strict=True)
        for line in part.split("\n")
        if (words := tidy(html.unescape(_TAG.sub("", line))))
    ]
    return Cue(span, tuple(lines))


def tidy(text: str) -> str:
    """With single spaces, composed accents and no control characters."""
    return " ".join(
        re.sub("[\0-\x1f\x7f-\x9f\u200e\u200f\ufeff]", " ", unicodedata.normalize("NFC", text)).split()
    )
