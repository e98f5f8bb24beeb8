"""Subtitles as they were found, and words as they were recognised. They are stored with the evidence."""

from dataclasses import dataclass

from index.records.spans import Span


@dataclass(frozen=True)
class CueLine:
    text: str
    # The speaker, where the format has a place for one.
    voice: str | None = None
    # From a recogniser, for each of `text.split()`: when it starts, and the probability that it is right.
    starts: tuple[float, ...] = ()
    certainties: tuple[float, ...] = ()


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
    # For words that indexing recognised: the model, and the language that it heard.
    recogniser: str | None = None
    language: str | None = None
    # If it only listened here and there, to check the other tracks: where.
    samples: tuple[Span, ...] = ()
