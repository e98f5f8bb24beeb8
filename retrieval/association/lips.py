"""What a face's lips say about whether it makes the sound, as log-odds. Zero is an abstention."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from index.records.evidence import AGREEMENT_UNIT, LIP_RATE, Floats, Track
from index.records.spans import Span
from retrieval.association.weights import weighed

# Mean agreement is measured against its own size at all lags, which music or a dim picture shrinks as well.
# A speaker who is seen clearly reaches this. Anyone else has 0, with a spread of two parts: one that no
# length averages out, and one that falls with the square root of the seconds seen.
SPEAKER_MEAN, LASTING_SPREAD, SPREAD_OF_ONE_SECOND = 1.25, 0.15, 0.38
# The share of that which a barely visible speaker keeps, and one who is otherwise hard to read.
BARELY_SEEN, HARD_TO_READ = 0.25, 0.55
# Agreement smaller than this is rounding.
LEAST_SIZE = 0.04
# Lip motion of a photograph, a listener, a sparing speaker and a lively one; and the log-odds of each.
MOTIONS = 0.012, 0.028, 0.045, 0.07
MOTION_LOG_ODDS = -6.0, -2.0, 0.0, 1.1


def synchrony_by_lag(track: Track, speech: Span) -> Floats:
    """For each of the track's lags, if it is the true one."""
    agreement, seconds, clarity = _watch(track, track.agreement, speech)
    if not seconds:
        return np.zeros(len(track.lags), np.float32)
    size = np.sqrt(np.mean(np.square(track.agreement[track.steps(speech)], dtype=np.float32)))
    lead = agreement / np.hypot(size, LEAST_SIZE / AGREEMENT_UNIT)
    variance = LASTING_SPREAD**2 + SPREAD_OF_ONE_SECOND**2 / seconds
    # A mouth that is hard to see agrees less even when it speaks, so its disagreement says less too.
    gap = SPEAKER_MEAN * (BARELY_SEEN + (1 - BARELY_SEEN) * clarity)
    plain, hard = (each * (lead - each / 2) / variance for each in (gap, gap * HARD_TO_READ))
    return np.asarray(np.logaddexp(plain, hard) - np.log(2), np.float32)


def synchrony_log_odds(track: Track, lag: int, speech: Span) -> float:
    return float(synchrony_by_lag(track, speech)[track.lags.index(lag)])


def motion_log_odds(track: Track, speech: Span) -> float:
    motion, seconds, clarity = _watch(track, track.motion, speech)
    return float(np.interp(motion, MOTIONS, MOTION_LOG_ODDS)) * min(1.0, seconds) * clarity


def lip_features(cue: str, log_odds: Floats) -> dict[str, Floats]:
    """Much evidence of one kind says less than its sum, and for and against differ in worth."""
    damped = np.arcsinh(log_odds / 2, out=np.zeros_like(log_odds, np.float32), where=log_odds != 0)
    return {f"{cue} for": np.maximum(damped, 0), f"{cue} against": np.minimum(damped, 0)}


def speaking_features(synchrony: float, motion: float, readable: float) -> dict[str, Floats]:
    """A mismatch says more if the lips plainly match for a `readable` share of their other speech."""
    features = lip_features("synchrony", np.asarray(synchrony)) | lip_features(
        "lip motion", np.asarray(motion)
    )
    return features | {"unlike their other speech": features["synchrony against"] * readable**3}


def speaking_log_odds(synchrony: float, motion: float, readable: float = 0.0) -> float:
    """The evidence that these lips make this sound."""
    return float(weighed("lips", speaking_features(synchrony, motion, readable)))


def is_photograph(track: Track) -> bool:
    return bool(np.count_nonzero(track.motion < MOTIONS[0]) > 0.75 * len(track.motion))


def _watch(track: Track, series: NDArray[Any], speech: Span) -> tuple[Floats, float, float]:
    """The series' mean during the speech, for how many seconds the mouth was seen, and how clearly."""
    steps = track.steps(speech)
    clarity = track.clarity[steps]
    if not (seen := np.count_nonzero(clarity)):
        return np.zeros((), np.float32), 0.0, 0.0
    return clarity @ series[steps] / clarity.sum(), seen / LIP_RATE, float(clarity.sum() / seen)
