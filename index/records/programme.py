"""What was inferred about one file: who is in it, when, in which role and under which name."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from index.records.answers import Role
from index.records.box import Box
from index.records.evidence import Embedding
from index.records.mentions import Mention
from index.records.spans import Span


class Lips(NamedTuple):
    """What a silent face's lips say about speech that was given to another figure."""

    start: float
    end: float
    # That the face and the voice are one person's after all, by this file alone.
    log_odds: float
    # If they are: the probability that this is visible speech, or 0 if it is likelier their own voice-over.
    speaking: float


@dataclass(frozen=True)
class Appearance:
    """A stretch of one shot in which one figure has one role. The library turns it into a hit."""

    shot: int
    span: Span
    role: Role
    # The probability that the figure and the role are right.
    score: float
    box: Box | None
    # What ties this stretch to the figure, strongest first: "lips", "voice", "face", "screen time"...
    cues: tuple[str, ...]
    lips: tuple[Lips, ...] = ()


@dataclass(frozen=True)
class Naming:
    """A name that the evidence gives to a figure."""

    name: str
    description: str | None
    # The mention behind it.
    source: str
    time: float
    confidence: float
    # For a name that was only heard, the probability that it is spelt right. `confidence` leaves that out.
    spelling: float = 1.0


@dataclass(frozen=True, eq=False)
class Figure:
    """One human within one file. The library links figures into people."""

    appearances: tuple[Appearance, ...]
    # Positions in the evidence.
    tracks: tuple[int, ...]
    turns: tuple[int, ...]
    # At most one for each expert, pooled over the tracks and turns.
    embeddings: tuple[Embedding, ...]
    naming: Naming | None = None
    # Readings too doubtful to name anyone, likeliest first.
    suggestions: tuple[Naming, ...] = ()
    portrait: bytes = b""  # JPEG
    # Positions in the programme of the subtitles that this figure speaks.
    subtitles: tuple[int, ...] = ()
    # Positions in the evidence.
    walks: tuple[int, ...] = ()


@dataclass(frozen=True)
class Subtitle:
    """Words of one speaker, moved to the time at which they were said."""

    span: Span
    text: str
    # Where they stand in the evidence: each a track, a cue and a line.
    lines: tuple[tuple[int, int, int], ...] = ()
    source: Literal["subtitles", "recognised"] = "subtitles"


@dataclass(frozen=True)
class Lags:
    """Lip steps by which the sound comes after the lips: in the file as a whole, and for each track."""

    file: int = 0
    tracks: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Programme:
    figures: tuple[Figure, ...]
    mentions: tuple[Mention, ...] = ()
    subtitles: tuple[Subtitle, ...] = ()
    lags: Lags = Lags()
