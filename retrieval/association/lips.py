"""What a face's lips say about whether it makes the sound, as log-odds. Zero is an abstention."""

import numpy as np

from index.records.evidence import LIP_RATE, Floats, Track
from index.records.spans import Span

# Mean agreement with the sound, for a speaker seen clearly and for anyone else. Its spread is a part
# that no length averages out, and a part that falls with the square root of the seconds seen.
SPEAKER_MEAN, OTHER_MEAN = 0.35, 0.01
LASTING_SPREAD, SPREAD_OF_ONE_SECOND = 0.065, 0.12
# The share of its agreement that a barely visible speaker keeps.
BARELY_SEEN = 0.25
# Lip motion of a photograph, a listener, a sparing speaker and a lively one; and the log-odds of each.
MOTIONS = 0.012, 0.028, 0.045, 0.07
MOTION_LOG_ODDS = -6.0, -2.0, 0.0, 1.1


def synchrony_log_odds(track: Track, lag: int, speech: Span) -> float:
    agreement, seconds, clarity = _watch(track, track.synchrony(lag), speech)
    if not seconds:
        return 0.0
    # A mouth that is hard to see agrees less even when it speaks, so its disagreement says less too.
    gap = (SPEAKER_MEAN - OTHER_MEAN) * (BARELY_SEEN + (1 - BARELY_SEEN) * clarity)
    return gap * (agreement - OTHER_MEAN - gap / 2) / (LASTING_SPREAD**2 + SPREAD_OF_ONE_SECOND**2 / seconds)


def motion_log_odds(track: Track, speech: Span) -> float:
    motion, seconds, clarity = _watch(track, track.motion, speech)
    return float(np.interp(motion, MOTIONS, MOTION_LOG_ODDS)) * min(1.0, seconds) * clarity


def is_photograph(track: Track) -> bool:
    return bool(np.percentile(track.motion, 75) < MOTIONS[0])


def _watch(track: Track, series: Floats, speech: Span) -> tuple[float, float, float]:
    """The series' mean during the speech, for how many seconds the mouth was seen, and how clearly."""
    steps = track.steps(speech)
    clarity = track.clarity[steps]
    if not (seen := np.count_nonzero(clarity)):
        return 0.0, 0.0, 0.0
    return float(np.average(series[steps], weights=clarity)), seen / LIP_RATE, float(clarity.sum() / seen)
