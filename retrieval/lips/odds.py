"""What a face's lips say about whether it makes the sound, as log-odds. Zero is an abstention."""

from dataclasses import dataclass

import numpy as np

from index.evidence import LIP_RATE, Track
from index.spans import Span

# Mean agreement with the sound, for a speaker seen clearly and for anyone else. The spread is part
# that no length averages out, and part that falls with the square root of the seconds seen.
SPEAKER_MEAN, SPEAKER_SPREAD = 0.42, 0.10
OTHER_MEAN, OTHER_SPREAD = 0.04, 0.04
SPREAD_OF_ONE_SECOND = 0.14
# Lip motion under which a mouth is at rest; and the log-odds of a frozen mouth and of a busy one.
AT_REST = 0.035
FROZEN_ODDS, BUSY_ODDS = -6.0, 0.4
# Lip motion under which the face is a photograph.
STILL = 0.008


@dataclass(frozen=True)
class LipOdds:
    synchrony: float
    motion: float

    @property
    def total(self) -> float:
        return self.synchrony + self.motion


def lip_odds(track: Track, speech: Span) -> LipOdds:
    steps = track.steps(speech)
    clarity = track.clarity[steps]
    seconds = np.count_nonzero(clarity) / LIP_RATE
    if not seconds:
        return LipOdds(0.0, 0.0)
    # A mouth that is hard to see agrees less even when it speaks, so its silence says less too.
    seen = float(clarity[clarity > 0].mean())
    agreement = float(np.average(track.synchrony[steps], weights=clarity))
    expected = OTHER_MEAN + (SPEAKER_MEAN - OTHER_MEAN) * (0.25 + 0.75 * seen)
    variance = (SPEAKER_SPREAD**2 + OTHER_SPREAD**2) / 2 + SPREAD_OF_ONE_SECOND**2 / seconds
    synchrony = (expected - OTHER_MEAN) * (agreement - (expected + OTHER_MEAN) / 2) / variance

    busy = float(np.average(track.motion[steps], weights=clarity))
    motion = float(np.interp(busy, (STILL, AT_REST, 2 * AT_REST), (FROZEN_ODDS, -1.0, BUSY_ODDS)))
    return LipOdds(synchrony, motion * min(1.0, seconds) * seen**0.5)


def is_photograph(track: Track) -> bool:
    return bool(np.median(track.motion) < STILL)
