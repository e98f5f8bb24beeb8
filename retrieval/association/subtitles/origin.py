"""Bring subtitles that count from somewhere else onto the video's clock."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from index.records.evidence import Recording
from index.records.spans import Span
from retrieval.association.subtitles.fit import LAGS
from retrieval.association.subtitles.matching import Comparison

HOUR = 3600
# After a gap this long the subtitles may start afresh, as they do after a tape's label at 00:00:00.
FRESH_START_SECONDS = 600


def from_origin(spans: Sequence[Span], recording: Recording) -> list[Span]:
    """A broadcaster's subtitles count from its timecode, such as 10:00:00."""

    def inside(origin: float) -> float:
        return sum(span.seconds for span in spans if 0 <= span.start - origin < recording.seconds + LAGS[-1])

    starts = sorted(span.start for span in spans)
    if starts[-1] < recording.seconds + LAGS[-1]:
        return list(spans)
    firsts = [
        starts[0],
        *(after for before, after in pairwise(starts) if after - before > FRESH_START_SECONDS),
    ]
    # The first words may come just before the hour.
    origin = max(
        ((first + early) // HOUR * HOUR for first in firsts for early in (0, FRESH_START_SECONDS)), key=inside
    )
    if recording.timecode:
        hours, minutes, seconds = map(int, recording.timecode[:8].split(":"))
        start = hours * HOUR + minutes * 60 + seconds
        # A little may overrun either way, so the timecode needs only to explain most.
        if any(first >= start for first in firsts) and inside(start) > inside(origin) / 2:
            origin = start
    return [_earlier(span, origin) for span in spans]


def is_far_out(comparison: Comparison) -> bool:
    """Whether the words lie beyond any live subtitler's lag, as in subtitles for another cut or speed."""
    return comparison.confirms and any(not LAGS[0] <= each.lag <= LAGS[-1] for each in comparison.found)


def onto_words(spans: Sequence[Span], comparison: Comparison) -> list[Span]:
    """Move each span by the lag of the nearest sentence that was found."""
    found = sorted(comparison.found, key=lambda each: each.time)
    # A sentence that is said twice may be found in the wrong place, and its neighbours outvote it.
    lags = np.array([each.lag for each in found])
    middles = [int(np.clip(n, 1, len(found) - 2)) for n in range(len(found))]
    steady = [np.median(lags[n - 1 : n + 2]) for n in middles] if len(found) > 2 else lags
    shown = np.array([each.time for each in found]) + steady
    return [_earlier(span, float(steady[np.abs(shown - span.middle).argmin()])) for span in spans]


def _earlier(span: Span, seconds: float) -> Span:
    return Span(span.start - seconds, span.end - seconds)
