"""How well towers do on people they were not trained on."""

from dataclasses import dataclass

import numpy as np

from training.fit import Towers, agreement
from training.footage import Clip

# Two seconds. Each face gets its best lag within 160 ms, since some clips' sound is that far out.
WINDOW, SLACK = 50, 4


@dataclass(frozen=True)
class Trials:
    # The agreement of each sound with its own mouth, and with every other person's talking mouth.
    own: np.ndarray
    others: list[np.ndarray]

    @property
    def choices(self) -> list[float]:
        """For each sound, the share of two-face choices that go to the right face."""
        return [float((own > others).mean()) for own, others in zip(self.own, self.others, strict=True)]


def two_face_trials(towers: Towers, clips: list[Clip]) -> Trials:
    windows = []
    for clip in clips:
        seen, heard = towers.embed(clip)
        for start in range((len(seen) % WINDOW) // 2, len(seen) - WINDOW + 1, WINDOW):
            windows.append((clip.person, seen[start : start + WINDOW], heard[start : start + WINDOW]))

    def best(seen: np.ndarray, heard: np.ndarray) -> float:
        return max(agreement(seen, heard, lag) for lag in range(-SLACK, SLACK + 1))

    return Trials(
        np.array([best(seen, heard) for _, seen, heard in windows]),
        [
            np.array([best(seen, heard) for other, seen, _ in windows if other != person])
            for person, _, heard in windows
        ],
    )
