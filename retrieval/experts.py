"""What each expert's similarity means, and how far to trust it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from index.evidence import Floats


@dataclass(frozen=True)
class Expert:
    """Cosine similarity within one programme, as two normal distributions of equal spread.

    As reliability falls the two means draw together, so the expert's say shrinks to nothing by itself.
    """

    cue: str
    # The means for two people and for one, between wholly reliable samples, and where they meet.
    different: float
    same: float
    useless: float
    spread: float
    # The power of reliability at which they meet. Fine detail is lost first, coarse shape last.
    frailty: float
    # The most that the expert may say against and for, since no model is right about its own tails.
    limits: tuple[float, float]

    def odds(self, similarity: Floats, reliability: Floats) -> Floats:
        strength = reliability**self.frailty
        middle = self.useless + ((self.same + self.different) / 2 - self.useless) * strength
        odds = (self.same - self.different) * strength * (similarity - middle) / self.spread**2
        # The limits are approached but never reached, so that the order of candidates survives them.
        limit = np.where(odds < 0, *np.array(self.limits, np.float32))
        return np.asarray(odds / np.sqrt(1 + np.square(odds / limit)))


# fmt: off
EXPERTS = {
    #                   cue        different same useless spread frailty limits
    "sface":     Expert("face",     0.10, 0.68, 0.30, 0.10, 3.5,  (-18.0, 18.0)),
    "mouth":     Expert("mouth",    0.05, 0.50, 0.10, 0.30, 1.7,  (-1.5, 2.0)),
    "campplus":  Expert("voice",    0.14, 0.76, 0.09, 0.14, 0.9,  (-7.0, 10.0)),
    "sift":      Expert("face",     0.18, 0.80, 0.40, 0.26, 1.5,  (-8.0, 9.0)),
    "eigenface": Expert("face",     0.18, 0.72, 0.40, 0.28, 0.1,  (-2.5, 2.5)),
    "clothing":  Expert("clothing", 0.65, 0.96, 0.55, 0.10, 1.5,  (-3.0, 3.0)),
    "gmm":       Expert("voice",    0.25, 0.78, 0.30, 0.12, 1.5,  (-6.0, 8.0)),
}
# fmt: on

# Log-odds of margin that every expert is credited with, so that an undecided one is not silenced.
MARGIN_CREDIT = 1.0


def weigh_by_margin(opinions: Sequence[Floats]) -> list[Floats]:
    """Each expert's odds, samples by candidates, scaled down where another's best leads by more."""
    if not opinions or opinions[0].shape[1] < 2:
        return list(opinions)
    margins = MARGIN_CREDIT + np.diff(np.partition(opinions, -2, axis=2)[:, :, -2:], axis=2)
    return list(opinions * np.sqrt(margins / margins.max(axis=0)))
