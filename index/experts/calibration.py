"""What each expert's similarity means, and how far to trust it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from index.records.evidence import Embedding, Floats


@dataclass(frozen=True)
class Expert:
    """Cosine similarity within one programme, as two normal distributions of equal spread.

    As reliability falls the two means draw together, so the expert's say shrinks to nothing by itself.
    """

    cue: str
    # The means for two people and for one, between wholly reliable embeddings, and where they meet.
    different: float
    same: float
    useless: float
    spread: float
    # The power of reliability at which they meet. Fine detail is lost first, coarse shape last.
    frailty: float
    # The most that the expert may say against and for, since no model is right about its own tails.
    limits: tuple[float, float]

    def log_odds(self, similarity: Floats, reliability: Floats) -> Floats:
        strength = reliability**self.frailty
        middle = self.useless + ((self.same + self.different) / 2 - self.useless) * strength
        log_odds = (self.same - self.different) * strength * (similarity - middle) / self.spread**2
        # The limits are approached but never reached, so that the order of candidates survives them.
        limit = np.where(log_odds < 0, *np.array(self.limits, np.float32))
        return np.asarray(log_odds / np.sqrt(1 + np.square(log_odds / limit)))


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


@dataclass(frozen=True)
class Across:
    """Cosine similarity between videos, as a line fitted to real pairs."""

    # The similarity that says nothing either way, and the gain for each unit above it.
    neutral: float
    slope: float
    # The most that a mismatch counts. A voice may be dubbed, or bound to the wrong face.
    worst: float

    @property
    def faintest(self) -> float:
        """A pair less similar than this is not worth weighing."""
        return self.neutral - 0.02


# Only these experts are good enough to link people across videos.
LINKING = {"sface": Across(0.35, 50.0, -20.0), "campplus": Across(0.41, 50.0, -4.0)}

# Log-odds of margin that every expert is credited with, so that an undecided one is not silenced.
MARGIN_CREDIT = 1.0


def most_telling(embeddings: Iterable[Embedding], cue: str) -> Embedding | None:
    """Of the embeddings of a face, say, or of a voice, the one whose expert tells people apart best."""

    def separation(embedding: Embedding) -> float:
        expert = EXPERTS[embedding.expert]
        return (expert.same - expert.different) / expert.spread

    return max((each for each in embeddings if EXPERTS[each.expert].cue == cue), key=separation, default=None)


def weigh_by_margin(opinions: Sequence[Floats]) -> list[Floats]:
    """Each expert's odds, embeddings by candidates, scaled down where another's best leads by more."""
    if not opinions or opinions[0].shape[1] < 2:
        return list(opinions)
    margins = MARGIN_CREDIT + np.diff(np.partition(opinions, -2, axis=2)[:, :, -2:], axis=2)
    return list(opinions * np.sqrt(margins / margins.max(axis=0)))
