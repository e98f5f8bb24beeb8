"""What each expert's similarity means."""

from dataclasses import dataclass

import numpy as np

from index.evidence import Floats


@dataclass(frozen=True)
class Expert:
    """Cosine similarity within one programme, as two normal distributions of equal spread.

    As reliability falls, the two means draw together, so the expert's say shrinks to nothing by
    itself, and log-odds simply add.
    """

    cue: str
    # The means for two people and for one, between wholly reliable samples, and where they meet.
    different: float
    same: float
    useless: float
    spread: float
    # The most that the expert may say against and for, since no model is right about its own tails.
    limits: tuple[float, float]

    def odds(self, similarity: Floats, reliability: Floats) -> Floats:
        middle = self.useless + ((self.same + self.different) / 2 - self.useless) * reliability
        odds = (self.same - self.different) * reliability * (similarity - middle) / self.spread**2
        # The limits are approached but never reached, so that the order of candidates survives them.
        return np.asarray(odds / np.sqrt(1 + np.square(odds / np.where(odds < 0, *np.float32(self.limits)))))


EXPERTS = {
    "sface": Expert("face", different=0.10, same=0.66, useless=0.28, spread=0.12, limits=(-18.0, 18.0)),
    "campplus": Expert("voice", different=0.14, same=0.76, useless=0.14, spread=0.14, limits=(-7.0, 10.0)),
    "sift": Expert("face", different=0.18, same=0.8, useless=0.4, spread=0.18, limits=(-8.0, 9.0)),
    "eigenface": Expert("face", different=0.18, same=0.72, useless=0.4, spread=0.28, limits=(-2.5, 2.5)),
    "clothing": Expert("clothing", different=0.65, same=0.96, useless=0.85, spread=0.1, limits=(-3.0, 3.0)),
    "mouth": Expert("mouth", different=0.15, same=0.7, useless=0.4, spread=0.3, limits=(-2.0, 2.0)),
    "gmm": Expert("voice", different=0.25, same=0.78, useless=0.15, spread=0.13, limits=(-6.0, 8.0)),
}

# An expert whose best candidate leads by this many log-odds has its full say; with no lead, this share.
CLEAR_MARGIN, UNDECIDED_SAY = 2.0, 0.3


def weigh_by_margin(odds: Floats) -> Floats:
    """One expert's odds, samples by candidates, scaled down where it cannot tell its best two apart."""
    if odds.shape[1] < 2:
        return odds
    second, best = np.partition(odds, -2, axis=1)[:, -2:].T
    return np.asarray(
        odds * np.interp(best - second, (0, CLEAR_MARGIN), (UNDECIDED_SAY, 1))[:, None], np.float32
    )
