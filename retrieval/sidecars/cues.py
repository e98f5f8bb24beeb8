"""Subtitles as they are shown, whatever their format, with the markup taken out."""

import html
import re
import unicodedata
from dataclasses import dataclass

from pysubs2 import SSAEvent

from index.spans import Span

_VOICE_TAG = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>|</v>")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|<[\d:.]+>")
# Colour codes for terminals, control characters and marks of writing direction.
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\u200e\u200f\ufeff]")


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
        Line(words, untagged(speaker or "") or None)
        for speaker, part in zip([voice, *parts[1::2]], parts[::2], strict=True)
        for line in part.split("\n")
        if (words := untagged(line))
    ]
    return Cue(span, tuple(lines))


def untagged(text: str) -> str:
    return tidy(html.unescape(_TAG.sub("", text)))


def tidy(text: str) -> str:
    """With single spaces, composed accents and no control characters."""
    return " ".join(_CONTROL.sub(" ", unicodedata.normalize("NFC", text)).split())
