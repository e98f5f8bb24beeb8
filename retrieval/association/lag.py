"""How late the sound may be, for each face. Evidence is summed over the lags, so none has to be chosen."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from index.records.evidence import MOST_LAG, Track
from index.records.programme import Lags
from index.records.spans import Span
from retrieval.association.lips import synchrony_by_lag

LAGS = np.arange(-MOST_LAG, MOST_LAG + 1)
# Tracks are looked at in runs of about this long, and a face speaks in this share of them.
RUN_SECONDS, SPEAKING = 2.0, 0.3
# In lip steps: the usual size of a file's lag, and how far a face's lies from its file's.
FILE_SPREAD, FACE_SPREAD = 4.0, 0.7
# This share of faces have a lag of their own, as a guest on a remote link does.
STRAYS = 0.2

Chances = NDArray[np.float64]


def _normalised(weights: Chances) -> Chances:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


_APART = np.abs(LAGS[:, None] - LAGS)
# For each lag of the file, the chance of each lag of a face.
_FACE_LAG = (1 - STRAYS) * _normalised(np.exp(-((_APART / FACE_SPREAD) ** 2) / 2)) + STRAYS * _normalised(
    np.exp(-_APART / FILE_SPREAD)
)


class LagModel:
    def __init__(self, tracks: Sequence[Track]) -> None:
        self._tracks = tracks
        self._runs = [_runs(track) for track in tracks]
        own = np.array([evidence.sum(axis=0) for _, evidence in self._runs]).reshape(-1, len(LAGS))
        # What each track says of the file's lag, and what all the others then say of its own.
        votes = np.log(softmax(own, axis=1) @ _FACE_LAG.T)
        self._file = votes.sum(axis=0) - np.abs(LAGS) / FILE_SPREAD
        self._expected = np.log(softmax(self._file - votes, axis=1) @ _FACE_LAG)

    def synchrony(self, track: int, speech: Span) -> float:
        """The log-odds that the mouth makes this speech, at whatever lag the rest of the file allows."""
        face, (edges, evidence) = self._tracks[track], self._runs[track]
        apart = (edges[1:] <= speech.start) | (edges[:-1] >= speech.end)
        chances = softmax((self._expected[track] + evidence[apart].sum(axis=0))[_columns(face)])
        said = synchrony_by_lag(face, speech).astype(float)
        return float(said.max() + np.log(chances @ np.exp(said - said.max()) + 1e-300))

    def likeliest(self) -> Lags:
        best = (
            face.lags[np.argmax((expected + evidence.sum(axis=0))[_columns(face)])]
            for face, expected, (_, evidence) in zip(self._tracks, self._expected, self._runs, strict=True)
        )
        return Lags(int(LAGS[self._file.argmax()]), tuple(best))


def find_lags(tracks: Sequence[Track]) -> Lags:
    return LagModel(tracks).likeliest()


def _columns(track: Track) -> slice:
    return slice(track.lags.start + MOST_LAG, track.lags.stop + MOST_LAG)


def _runs(track: Track) -> tuple[Chances, Chances]:
    """The times at which the runs meet, and each run's log-likelihood for each lag."""
    edges = np.linspace(track.span.start, track.span.end, max(1, round(track.span.seconds / RUN_SECONDS)) + 1)
    evidence = np.zeros((len(edges) - 1, len(LAGS)))
    for row, run in zip(evidence, track.span.split(edges.tolist()), strict=False):
        row[_columns(track)] = np.logaddexp(
            np.log(1 - SPEAKING), np.log(SPEAKING) + synchrony_by_lag(track, run)
        )
    return edges, evidence
