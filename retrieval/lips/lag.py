"""Line the sound up with the lips."""

from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import uniform_filter1d

from index.evidence import LIP_RATE, Floats, Sample
from retrieval.experts import EXPERTS
from retrieval.lips.synchrony import SynchronyModel
from retrieval.media.soundtrack import Soundtrack

# Steps by which the sound may come early or late.
MOST_LAG = 12
LAGS = np.arange(-MOST_LAG, MOST_LAG + 1)
# Each run of this many steps votes for the lags at which it agrees more than chance can explain.
RUN, CHANCE = 50, 0.15
# Votes that a lag must gain for each step from zero, and a face's own lag for each step from the file's.
FILE_STIFFNESS, FACE_STIFFNESS = 0.015, 0.025
# The most votes that the same face's other shots can cast, and the log-odds that make it the same face.
ELSEWHERE, SAME_FACE_ODDS = 0.2, 2.0
BLOCK = 60 * LIP_RATE


def hear(model: SynchronyModel, soundtrack: Soundtrack, seconds: float, workers: Executor) -> Floats:
    """The sound's vectors for every step of the file, and MOST_LAG more at each end."""
    end = round(seconds * LIP_RATE) + MOST_LAG + LIP_RATE
    blocks = workers.map(
        lambda at: model.hear(soundtrack, at, min(BLOCK, end - at)), range(-MOST_LAG, end, BLOCK)
    )
    return np.concatenate(list(blocks))


def synchronise(
    mouths: Sequence[tuple[int, Floats]], faces: Sequence[Sample], heard: Floats
) -> tuple[float, list[Floats]]:
    """The file's lag in seconds, and each mouth's agreement with the sound, step by step.

    A mouth is its first step and its vectors. Each may stray from the file's lag, as a guest on a
    remote link does, if its own speech or that of the same face in other shots says so.
    """
    votes = np.array([_votes(_agreement(*mouth, heard)) for mouth in mouths])
    file_lag = LAGS[np.argmax(votes.sum(axis=0) - FILE_STIFFNESS * np.abs(LAGS))]
    strain = FACE_STIFFNESS * np.abs(LAGS - file_lag)
    vectors, trust = np.array([face.vector for face in faces]), np.array([face.reliability for face in faces])
    series = []
    for position, (mouth, face) in enumerate(zip(mouths, faces, strict=True)):
        alike = (
            EXPERTS[face.expert].odds(vectors @ face.vector, np.sqrt(trust * face.reliability))
            > SAME_FACE_ODDS
        )
        alike[position] = False
        elsewhere = votes[alike].sum(axis=0)
        elsewhere *= ELSEWHERE / max(elsewhere.max(), ELSEWHERE)
        series.append(_agreement(*mouth, heard)[:, np.argmax(votes[position] + elsewhere - strain)].copy())
    return float(file_lag) / LIP_RATE, series


def _agreement(first: int, seen: Floats, heard: Floats) -> Floats:
    """Steps by lags. What all lags share is a still face's or a steady sound's bias, and is removed."""
    sound = heard.take(np.arange(first, first + len(seen) + 2 * MOST_LAG), axis=0, mode="clip")
    agreement = np.einsum("sd,sdl->sl", seen, sliding_window_view(sound, len(LAGS), axis=0))
    return np.asarray(agreement - agreement.mean(axis=1, keepdims=True))


def _votes(agreement: Floats) -> Floats:
    runs = uniform_filter1d(agreement, RUN, axis=0, mode="reflect")
    return np.asarray((runs - CHANCE).clip(0).sum(axis=0) / RUN)
