"""Subtitles as they were found. They are stored with the evidence."""

from dataclasses import dataclass

from index.records.spans import Span


@dataclass(frozen=True)
class CueLine:
    text: str
    # The speaker, where the format has a place for one.
    voice: str | None = None


@dataclass(frozen=True)
class SubtitleCue:
    """What a subtitle track shows at one time, without markup."""

    span: Span
    lines: tuple[CueLine, ...]


@dataclass(frozen=True)
class SubtitleTrack:
    """One set of subtitles from beside the file or inside it, on that set's own clock."""

    cues: tuple[SubtitleCue, ...]
    # Whether it is marked as being in another language than the sound, or as covering only odd lines.
    secondary: bool = False
    # Whether each cue is just the words of one speaker, at the time when they are heard.
    aligned: bool = False
