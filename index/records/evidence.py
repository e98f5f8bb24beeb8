"""What was seen and heard in one file, and no verdict on it: inference is redone from this alone.

These records are stored. A new field needs a default, and any other change a step in `storage/formats.py`.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from index.records.box import Box
from index.records.mentions import Mention
from index.records.spans import Span
from index.records.subtitles import SubtitleTrack
from index.records.text import TextLine

Floats = NDArray[np.float32]

# Lips are read on one grid for the whole file: step n is at n / LIP_RATE seconds.
LIP_RATE = 25
# Lip steps by which the sound may come early or late.
MOST_LAG = 12
# Agreement takes most of a library's room, so it is kept in one byte, in these units.
AGREEMENT_UNIT = 0.02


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
class Embedding:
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
class Followed:
    """Someone who is followed through part of one shot."""

    shot: int
    span: Span
    # Where they were, a few times a second: one row of x, y, width, height for each time.
    times: Floats
    boxes: Floats
    embeddings: tuple[Embedding, ...]

    def box_at(self, time: float) -> Box:
        return Box(*(float(np.interp(time, self.times, side)) for side in self.boxes.T))


@dataclass(frozen=True, eq=False)
class Walk(Followed):
    """A whole body that walks. A rig describes its face too."""

    portrait: bytes = b""  # JPEG


@dataclass(frozen=True, eq=False)
class Track(Followed):
    """One face."""

    # One row for each lip step of the span: how much the mouth moves, how well it matches the
    # sound at each lag from `first_lag` on (0 is chance), and how well it can be seen (0..1).
    motion: Floats
    agreement: NDArray[np.int8]
    clarity: Floats
    portrait: bytes = b""  # JPEG
    first_lag: int = -MOST_LAG

    @property
    def lags(self) -> range:
        return range(self.first_lag, self.first_lag + self.agreement.shape[1])

    def synchrony(self, lag: int) -> Floats:
        """For each step, how well the mouth matches the sound that comes `lag` steps later."""
        return self.agreement[:, self.lags.index(lag)] * np.float32(AGREEMENT_UNIT)

    def steps(self, span: Span) -> slice:
        """The part of the lip series that lies in `span`."""
        first = round(self.span.start * LIP_RATE)
        start, end = (max(0, round(time * LIP_RATE) - first) for time in (span.start, span.end))
        return slice(start, end)


@dataclass(frozen=True, eq=False)
class Turn:
    """Speech by one person, split at cuts. Turns of different people may overlap."""

    span: Span
    embeddings: tuple[Embedding, ...] = ()
    # Who speaks, according to a speaker file. It need not be a name.
    label: str | None = None
    # The speech detector's own guess at the speaker, which holds only between nearby turns.
    channel: int | None = None
    # An outside diarizer's guess, which holds for the whole file.
    cluster: int | None = None
    # The share of it that a second detector takes for laughter, music or noise.
    noise: float = 0.0


@dataclass(frozen=True, eq=False)
class Evidence:
    recording: Recording
    kit: str
    # The shots tile the file; a file with no picture is one shot.
    shots: tuple[Shot, ...]
    tracks: tuple[Track, ...] = ()
    turns: tuple[Turn, ...] = ()
    text: tuple[TextLine, ...] = ()
    subtitles: tuple[SubtitleTrack, ...] = ()
    # Mentions whose text was not kept, and which therefore can't be judged again.
    judged: tuple[Mention, ...] = ()
    # The version of each stage that had something to observe.
    stages: dict[str, int] = field(default_factory=dict)
    walks: tuple[Walk, ...] = ()
