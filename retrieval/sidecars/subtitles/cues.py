"""Subtitles as they are shown, whatever their format, with the markup taken out."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pysubs2 import SSAEvent

from index.records.spans import Span
from index.records.subtitles import CueLine, SubtitleCue
from retrieval.sidecars.text import CONTROLS

# Roll-up captions show a line again at once. After a longer gap, the same line is being said again.
REPEAT_SECONDS = 0.25

_VOICE_TAG = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>|</v>")
# Ruby gives the reading of the characters before it.
_RUBY = re.compile(r"<r[tp]\b[^<>]*>[^<]*", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|<[\d:.]+>")


def tagged_cue(span: Span, text: str, voice: str | None = None) -> SubtitleCue:
    """From text with any of SRT's and WebVTT's tags and ASS's overrides, which real files mix freely."""
    event = SSAEvent(text=_RUBY.sub("", text))
    parts = _VOICE_TAG.split("" if event.is_drawing else event.plaintext)
    lines = [
        CueLine(words, untagged(speaker or "") or None)
        for speaker, part in zip([voice, *parts[1::2]], parts[::2], strict=True)
        for line in part.split("\n")
        if (words := untagged(line))
    ]
    return SubtitleCue(span, tuple(lines))


def untagged(text: str) -> str:
    return tidy(html.unescape(_TAG.sub("", text)))


def pasted_name(cell: str) -> str:
    """Names are often pasted from a web page or a chat, with their markup."""
    return untagged(cell).strip("*` ")


def tidy(text: str) -> str:
    """With single spaces, composed accents and no control characters."""
    return " ".join(CONTROLS.sub(" ", unicodedata.normalize("NFC", text)).split())


def without_repeats(cues: Iterable[SubtitleCue]) -> Iterator[SubtitleCue]:
    """Less the lines and words that are still on screen from the cue before, as in roll-up captions."""
    before = None
    for cue in sorted(
        (cue for cue in cues if any(line.text for line in cue.lines)), key=lambda cue: cue.span
    ):
        follows = before and cue.span.start - before.span.end < REPEAT_SECONDS
        yield replace(cue, lines=_new_lines(before.lines, cue.lines)) if before and follows else cue
        before = cue


def _new_lines(old: tuple[CueLine, ...], new: tuple[CueLine, ...]) -> tuple[CueLine, ...]:
    for count in range(min(len(old), len(new)), 0, -1):
        last, grown = old[-1], new[count - 1]
        same = old[len(old) - count : -1] == new[: count - 1] and last.voice == grown.voice
        if same and f"{grown.text} ".startswith(f"{last.text} "):
            added = grown.text.removeprefix(last.text).strip()
            return (CueLine(added, grown.voice), *new[count:]) if added else new[count:]
    return new
