"""Turn the model's own sureness of each appearance into the probability that it has on real footage."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit

from index.records.answers import Role
from index.records.evidence import Evidence
from index.records.programme import Appearance, Figure
from retrieval.association.weights import weighed

# The model is never trusted to be surer than this.
SUREST = 0.999


class Scoring:
    def __init__(self, evidence: Evidence) -> None:
        self._kit, self._has_picture = evidence.kit, bool(evidence.recording.width)
        self._shots_with_faces = {track.shot for track in evidence.tracks}

    def features(self, appearance: Appearance) -> dict[str, float]:
        """A speaker who is not found may be there all the same, above all where the kit finds nobody."""
        role = appearance.role if self._has_picture else Role.SPEAKING
        blind = role is Role.OFFSCREEN and appearance.shot not in self._shots_with_faces
        sureness = float(logit(np.clip(appearance.score, 1 - SUREST, SUREST)))
        features = {f"sure {role}": sureness, str(role): 1.0, "no face found": float(blind)}
        return {f"{self._kit}: {name}": value for name, value in features.items()}

    def calibrated(self, figures: Sequence[Figure]) -> tuple[Figure, ...]:
        return tuple(
            replace(figure, appearances=tuple(map(self._scored, figure.appearances))) for figure in figures
        )

    def _scored(self, appearance: Appearance) -> Appearance:
        return replace(appearance, score=float(expit(weighed("score", self.features(appearance)))))
