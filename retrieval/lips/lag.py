"""Line the sound up with the lips."""

from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np

from index.evidence import LIP_RATE, Floats
from retrieval.lips.synchrony import SynchronyModel
from retrieval.media.soundtrack import Soundtrack

# Steps by which the sound may come early or late.
MOST_LAG = 10
LAGS = np.arange(-MOST_LAG, MOST_LAG + 1)
# Each run of this many steps votes for the lags at which it agrees more than chance can explain.
RUN, CHANCE = 50, 0.2
# Votes that a lag must gain for each step from zero, and a face's own lag for each step from the file's.
FILE_STIFFNESS, FACE_STIFFNESS = 0.01, 0.03
BLOCK = 60 * LIP_RATE


def hear(model: SynchronyModel, soundtrack: Soundtrack, seconds: float, workers: Executor) -> Floats:
    """The sound's vectors for every step of the file, and MOST_LAG more at each end."""
    end = round(seconds * LIP_RATE) + MOST_LAG + LIP_RATE
    blocks = workers.map(
        lambda at: model.hear(soundtrack, at, min(BLOCK, end - at)), range(-MOST_LAG, end, BLOCK)
    )
    return np.concatenate(list(blocks))


def synchronise(mouths: Sequence[tuple[int, Floats]], heard: Floats) -> tuple[float, list[Floats]]:
    """The file's lag in seconds, and each mouth's agreement with the sound, step by step.

    A mouth is its first step and its vectors. Each may stray from the file's lag, as a guest on a
    remote link does, if enough of its speech says so.
    """
    votes = [_votes(np.stack([_agreement(*mouth, heard, lag) for lag in LAGS], axis=1)) for mouth in mouths]
    file_lag = LAGS[np.argmax(np.sum(votes, axis=0) - FILE_STIFFNESS * np.abs(LAGS))]
    strain = FACE_STIFFNESS * np.abs(LAGS - file_lag) ** 1.5
    series = [
        _agreement(*mouth, heard, LAGS[np.argmax(own - strain)])
        for mouth, own in zip(mouths, votes, strict=True)
    ]
    return float(file_lag) / LIP_RATE, series


def _agreement(first: int, seen: Floats, heard: Floats, lag: int) -> Floats:
    steps = np.arange(len(seen)) + first + MOST_LAG + lag
    return np.asarray(np.einsum("sd,sd->s", seen, heard.take(steps, axis=0, mode="clip")))


def _votes(agreement: Floats) -> Floats:
    runs = np.array_split(agreement, max(1, round(len(agreement) / RUN)))
    return np.asarray(sum((run.mean(axis=0) - CHANCE).clip(0) * len(run) / RUN for run in runs))
