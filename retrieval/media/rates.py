"""The frame rate of a sequence that is cut from several videos."""

from collections.abc import Iterable
from fractions import Fraction
from statistics import mode

from index.records.answers import Video

# What sound alone is cut at.
DEFAULT_RATE = Fraction(25)


def usual_rate(videos: Iterable[Video]) -> Fraction:
    return mode([Fraction(*video.frame_rate) for video in videos if video.frame_rate[0]] or [DEFAULT_RATE])
