"""What was observed in one file: all that inference needs, so it can be redone without the video."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from index.box import Box
from index.spans import Span

Floats = NDArray[np.float32]

# Lips are read on one grid for the whole file: step n is at n / LIP_RATE seconds.
LIP_RATE = 25
# From this confidence a mention may name someone.
NAMING_CONFIDENCE = 0.5


@dataclass(frozen=True)
class Recording:
    """What the file says about itself. Without a picture, the size and frame rate are 0."""

    seconds: float
    width: int = 0
    height: int = 0
    frame_rate: tuple[int, int] = (0, 1)
    # The SMPTE timecode of the first frame; a semicolon marks drop-frame.
    timecode: str | None = None
    tags: dict[str, str] = field(default_factory=dict)
    # Stretches that could not be decoded.
    lost: tuple[Span, ...] = ()


@dataclass(frozen=True, eq=False)
class Sample:
    """One expert's description of a face or a voice. Vectors of different experts are never compared."""

    expert: str
    vector: Floats  # of unit length
    # 0..1: falls with a small, blurred or turned face, and with short or noisy speech.
    reliability: float


@dataclass(frozen=True)
class Shot:
    span: Span
    # Shots that show the same camera view share this number.
    view: int
    thumbnail: bytes = b""  # JPEG


@dataclass(frozen=True, eq=False)
class Track:
    """One face, followed through part of one shot."""

    shot: int
    span: Span
    # Where the face was, a few times a second: one row of x, y, width, height for each time.
    times: Floats
    boxes: Floats
    samples: tuple[Sample, ...]
    # One value for each lip step of the span: how much the mouth moves, how well it matches the
    # sound (0 is chance), and how well it can be seen (0..1).
    motion: Floats
    synchrony: Floats
    clarity: Floats
    portrait: bytes = b""  # JPEG

    def box_at(self, time: float) -> Box:
        return Box(*(float(np.interp(time, self.times, side)) for side in self.boxes.T))

    def steps(self, span: Span) -> slice:
        """The part of the lip series that lies in `span`."""
        first = round(self.span.start * LIP_RATE)
        start, end = (max(0, round(time * LIP_RATE) - first) for time in (span.start, span.end))
        return slice(start, end)


@dataclass(frozen=True, eq=False)
class Turn:
    """Speech by one person, split at cuts. Turns of different people may overlap."""

    span: Span
    samples: tuple[Sample, ...] = ()
    # Who speaks, according to a speaker file or an outside diarizer. It need not be a name.
    label: str | None = None
    # The speech detector's own guess at the speaker, which holds only between nearby turns.
    channel: int | None = None


@dataclass(frozen=True)
class Mention:
    """A written name, not yet tied to anyone."""

    name: str
    source: Literal["caption", "speakers", "subtitles"]
    span: Span
    # The probability that this is a person's name, given to identify someone present.
    confidence: float
    # The caption's title line.
    description: str | None = None
    # The caption's text, and whether it is part of a banner across the picture.
    box: Box | None = None
    banner: bool = False
    # For a speaker file: the label of the turns that it names.
    label: str | None = None


@dataclass(frozen=True)
class Subtitle:
    """Words of one speaker, moved to the time at which they were said."""

    span: Span
    text: str


@dataclass(frozen=True, eq=False)
class Evidence:
    recording: Recording
    kit: str
    # The shots tile the file; a file with no picture is one shot.
    shots: tuple[Shot, ...]
    tracks: tuple[Track, ...]
    turns: tuple[Turn, ...]
    mentions: tuple[Mention, ...]
    # Seconds by which the sound comes after the lips.
    lag: float = 0.0
    subtitles: tuple[Subtitle, ...] = ()
