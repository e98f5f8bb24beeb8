"""Line the sound up with the lips."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import uniform_filter1d

from index.experts.calibration import EXPERTS, most_telling
from index.records.evidence import AGREEMENT_UNIT, MOST_LAG, Floats, Track
from index.records.programme import Lags

LAGS = np.arange(-MOST_LAG, MOST_LAG + 1)
# Each run of this many steps votes for the lags at which it agrees more than chance can explain.
RUN, CHANCE = 50, 0.15
# Votes that a lag must gain for each step from zero, and a face's own lag for each step from the file's.
FILE_STIFFNESS, FACE_STIFFNESS = 0.015, 0.025
# The most votes that the same face's other shots can cast, and the log-odds that make it the same face.
ELSEWHERE, SAME_FACE_LOG_ODDS = 0.2, 2.0


def find_lags(tracks: Sequence[Track]) -> Lags:
    """A face may stray from the file's lag, as a guest on a remote link does.

    Its own speech decides that, and the speech of the same face in other shots.
    """
    if not tracks:
        return Lags()
    votes = np.array([_votes(track) for track in tracks])
    observed = np.array([np.isin(LAGS, track.lags) for track in tracks])
    of_file = _best(votes.sum(axis=0) - FILE_STIFFNESS * np.abs(LAGS), observed.any(axis=0))
    scores = votes + _votes_elsewhere(tracks, votes) - FACE_STIFFNESS * np.abs(LAGS - of_file)
    return Lags(of_file, tuple(map(_best, scores, observed)))


def _best(scores: Floats, observed: ArrayLike) -> int:
    return int(LAGS[np.argmax(np.where(observed, scores, -np.inf))])


def _votes(track: Track) -> Floats:
    runs = uniform_filter1d(track.agreement * np.float32(AGREEMENT_UNIT), RUN, axis=0, mode="reflect")
    votes = np.zeros(len(LAGS), np.float32)
    votes[np.isin(LAGS, track.lags)] = (runs - CHANCE).clip(0).sum(axis=0) / RUN
    return votes


def _votes_elsewhere(tracks: Sequence[Track], votes: Floats) -> Floats:
    faces = {n: face for n, track in enumerate(tracks) if (face := most_telling(track.embeddings, "face"))}
    vectors = np.array([face.vector for face in faces.values()])
    trust, known = np.array([face.reliability for face in faces.values()]), np.array(list(faces))
    elsewhere = np.zeros_like(votes)
    for n, face in faces.items():
        log_odds = EXPERTS[face.expert].log_odds(vectors @ face.vector, np.sqrt(trust * face.reliability))
        elsewhere[n] = votes[known[(log_odds > SAME_FACE_LOG_ODDS) & (known != n)]].sum(axis=0)
    return np.asarray(elsewhere * ELSEWHERE / elsewhere.max(axis=1, keepdims=True).clip(ELSEWHERE))
