"""What each expert's similarity means, within a video and between videos. `training.experts` fits it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from index.experts.pooling import Pool
from index.records.evidence import Embedding, Floats

TABLE = Path(__file__).with_name("calibration.json")
# A pool from one sitting is far more alike than its person will be on another day.
COHESION_LIMITS = 0.6, 1.5
# What is left of the log-odds past those that are trusted.
PAST_TRUSTED = 0.25
# Below these log-odds two faces are two people, whose one voice is an interpreter's or a mistake.
OTHER_FACE = -7.0


@dataclass(frozen=True)
class Expert:
    """The mean cosine between the embeddings of two pools: normal for two people, and normal for one.

    As reliability falls the two means draw together, so the expert's say shrinks to nothing by itself. As the
    pools grow the means stay and the spreads narrow, so the same similarity says more.
    """

    cue: str
    # The means for two people and for one, between wholly reliable embeddings, and where they meet.
    different: float
    same: float
    useless: float
    # The power of reliability at which they meet. Fine detail is lost first, coarse shape last.
    frailty: float
    # The spreads between single embeddings, and the share of their variance that no pooling takes away.
    spread_different: float
    spread_same: float
    lasting: float
    # How far a person is expected to be as like themselves as their own pool shows, from 0 to 1.
    adapts: float
    # The most that the expert may say against and for, since no model is right about its own tails.
    against: float
    most: float
    # Past this, strangers turn up more often than the model says.
    trusted: float
    # Whether it is good enough to link people across videos.
    links: bool

    def compare(self, ours: Pool, theirs: Pool) -> Floats:
        """The log-likelihood ratio for each of our pools, in rows, against each of theirs."""
        cohesion = np.multiply.outer(self.cohesion(ours), self.cohesion(theirs))
        return self.log_odds(*ours.against(theirs), cohesion)

    def compare_rows(self, ours: Pool, theirs: Pool) -> Floats:
        """As `compare`, but only for each of our pools against theirs in the same row."""
        return self.log_odds(*ours.against(theirs, by_row=True), self.cohesion(ours) * self.cohesion(theirs))

    def cohesion(self, pool: Pool) -> Floats:
        """How much more alike than usual a pool's members are. As much more is asked of a newcomer."""
        usual = (self.same - self.useless) * pool.reliability**self.frailty
        shown = np.clip((pool.likeness - self.useless) / (usual + 0.01), *COHESION_LIMITS)
        return np.asarray(1 + self.adapts * (1 - 1 / pool.count) * (shown - 1))

    def log_odds(
        self,
        similarity: Floats,
        reliability: Floats,
        scarcity: Floats | float = 1.0,
        cohesion: Floats | float = 1.0,
    ) -> Floats:
        """`scarcity` is 1 between single embeddings, and falls to 0 between large pools."""
        strength = np.exp(self.frailty * np.log(reliability + 1e-30))  # Several times as fast as a power.
        different = self.useless + (self.different - self.useless) * strength
        same = np.minimum(self.useless + (self.same - self.useless) * strength * cohesion, self.same)
        spread_same = self.spread_different + (self.spread_same - self.spread_different) * strength
        # Unequal spreads make a parabola, whose far arm would take the most unlike for alike.
        similarity = np.maximum(similarity, different - self.spread_different)
        fits = ((similarity - different) / self.spread_different) ** 2 - (
            (similarity - same) / spread_same
        ) ** 2
        log_odds = fits / 2 / (self.lasting + (1 - self.lasting) * scarcity)
        log_odds += np.log(self.spread_different / spread_same)
        # The limits are approached but never reached, so that the order of candidates survives them.
        limit = np.where(log_odds < 0, np.float32(self.against), np.float32(self.most))
        log_odds = log_odds / np.sqrt(1 + np.square(log_odds / limit))
        return np.asarray(log_odds - (1 - PAST_TRUSTED) * np.maximum(log_odds - self.trusted, 0))

    @property
    def unwary(self) -> "Expert":
        """For a search, which shows its doubt and joins nobody."""
        return replace(self, trusted=self.most)

    @property
    def faintest(self) -> float:
        """A pair less similar than this is not worth weighing."""
        return self.different + 2 * self.spread_different


EXPERTS = {name: Expert(**fields) for name, fields in json.loads(TABLE.read_bytes()).items()}
LINKING = {name: expert for name, expert in EXPERTS.items() if expert.links}


def voice_outweighed(face: Floats | float, voice: Floats | float) -> Floats:
    """How much of a voice's log-odds is void, because the faces that go with it are plainly two."""
    return np.asarray(np.maximum(voice, 0) * (np.asarray(face) < OTHER_FACE))


def most_telling(embeddings: Iterable[Embedding], cue: str) -> Embedding | None:
    """Of the embeddings of a face, say, or of a voice, the one whose expert tells people apart best."""

    def separation(embedding: Embedding) -> float:
        expert = EXPERTS[embedding.expert]
        return (expert.same - expert.different) / expert.spread_different

    return max((each for each in embeddings if EXPERTS[each.expert].cue == cue), key=separation, default=None)
