"""Pack speech into the recogniser's windows, each of which costs the same however little it holds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from index.records.evidence import Floats
from index.records.spans import Span
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack

WINDOW_SECONDS = 30.0
# Speech that does not fit is cut at its quietest moment within this many seconds of the window's end.
CUT_REACH_SECONDS, QUIET_SECONDS = 4.0, 0.15


@dataclass(frozen=True)
class Window:
    """Stretches of the soundtrack, end to end."""

    pieces: tuple[Span, ...]

    @property
    def seconds(self) -> float:
        return sum(piece.seconds for piece in self.pieces)

    def read(self, soundtrack: Soundtrack) -> Floats:
        return np.concatenate([soundtrack.read(piece) for piece in self.pieces])

    def in_file(self, span: Span) -> list[Span]:
        """The stretches of the file that this part of the window holds."""
        parts, before = [], 0.0
        for piece in self.pieces:
            shift = piece.start - before
            parts.append(Span(span.start + shift, span.end + shift).within(piece))
            before += piece.seconds
        return [part for part in parts if part.seconds > 0]


def pack(speech: Iterable[Span], soundtrack: Soundtrack, seconds: float = WINDOW_SECONDS) -> Iterator[Window]:
    pieces: list[Span] = []
    for span in speech:
        while span.seconds > (room := seconds - Window((*pieces,)).seconds):
            # Near the end of a window, the pause before this speech is the best place to stop.
            if room > CUT_REACH_SECONDS:
                end = span.start + room
                cut = _quietest(Span(end - CUT_REACH_SECONDS, end), soundtrack)
                pieces.append(Span(span.start, cut))
                span = Span(cut, span.end)
            yield Window((*pieces,))
            pieces = []
        pieces.append(span)
    if pieces:
        yield Window((*pieces,))


def spread(speech: Sequence[Span], count: int, seconds: float) -> list[Span]:
    """So many samples of this many seconds of speech each, evenly through it."""
    whole = Window((*speech,))
    middles = (whole.seconds * (n + 0.5) / count for n in range(count))
    return [part for at in middles for part in whole.in_file(Span(at - seconds / 2, at + seconds / 2))]


def _quietest(span: Span, soundtrack: Soundtrack) -> float:
    width = round(QUIET_SECONDS * SAMPLE_RATE)
    so_far = np.cumsum(soundtrack.read(span).astype(np.float64) ** 2)
    return span.start + (int((so_far[width:] - so_far[:-width]).argmin()) + width / 2) / SAMPLE_RATE
