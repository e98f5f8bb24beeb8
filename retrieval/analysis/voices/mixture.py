"""Describe voices with no download: how their MFCCs pull a Gaussian mixture of all voices."""

import numpy as np
from scipy.fft import dct
from scipy.special import softmax

from index.records.evidence import Embedding, Floats
from retrieval.analysis.voices.spectra import log_mel, speech_reliability
from retrieval.models.projection import Projection, table

BANDS, CEPSTRA = 40, 24
# The quietest share of the frames is mostly the room.
QUIET_SHARE = 0.2
# Frames that it takes to pull a component halfway to their own mean.
RELEVANCE = 6.0


def cepstra(rows: Floats) -> Floats:
    """Energy and MFCCs with their deltas. The channel is left in: within a programme, it helps."""
    static = dct(rows, norm="ortho")[:, :CEPSTRA]
    static[:, 0] -= np.percentile(static[:, 0], 80)
    padded = np.pad(static, ((2, 2), (0, 0)), mode="edge")
    deltas = (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10
    return np.asarray(np.hstack([static, deltas])[static[:, 0] >= np.quantile(static[:, 0], QUIET_SHARE)])


def supervector(frames: Floats, weights: Floats, means: Floats, variances: Floats) -> Floats:
    """Each component's shift towards the frames, in standard deviations."""
    constant = np.log(weights) - (np.log(variances) + means**2 / variances).sum(axis=1) / 2
    shares = softmax(constant + frames @ (means / variances).T - frames**2 @ (0.5 / variances).T, axis=1)
    counts = shares.sum(axis=0)[:, None]
    shifts = (shares.T @ frames - counts * means) / (counts + RELEVANCE) / np.sqrt(variances)
    return np.asarray((shifts * np.sqrt(weights)[:, None]).ravel(), np.float32)


class Mixture:
    def describe(self, sound: Floats) -> Embedding:
        rows = log_mel(sound, BANDS)
        vector = supervector(cepstra(rows), table("gmm_weights"), table("gmm_means"), table("gmm_variances"))
        return Embedding("gmm", Projection("gmm")(vector), speech_reliability(rows))
