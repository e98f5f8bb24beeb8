"""Log-mel spectra, as Kaldi computes them."""

from functools import cache

import kaldi_native_fbank
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from index.records.evidence import Floats
from retrieval.media.soundtrack import SAMPLE_RATE

PRE_EMPHASIS = 0.97
# In this much speech, chance weighs as much as the voice.
HALF_RELIABLE_SECONDS = 0.8
# Speech this far above its own pauses is as good as clean.
CLEAR_DECIBELS = 15.0


def log_mel(sound: Floats, bands: int, rate: int = 100, window_ms: float = 25.0) -> Floats:
    """`rate` rows a second; row n is centred on (n + 1/2) / rate seconds.

    Kaldi's own code works row by row, and takes ten times as long.
    """
    window, filters = _tables(bands, window_ms)
    hop = SAMPLE_RATE // rate
    # At the scale of 16-bit samples, quiet sound stays clear of the logarithm's floor.
    mirrored = np.pad(sound * 32768, (len(window) // 2 - hop // 2, len(window)), "symmetric")
    rows = sliding_window_view(mirrored, len(window))[::hop][: (len(sound) + hop // 2) // hop]
    rows = rows - rows.mean(axis=1, keepdims=True)
    rows[:, 1:] -= PRE_EMPHASIS * rows[:, :-1]
    spectra = np.fft.rfft(rows * window, 2 * (len(filters) - 1))
    energies = (spectra.real**2 + spectra.imag**2) @ filters
    return np.asarray(np.log(np.maximum(energies, np.finfo(np.float32).eps)))


@cache
def _tables(bands: int, window_ms: float) -> tuple[Floats, Floats]:
    """Kaldi's window, and its filters as one column for each band."""
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.frame_length_ms, options.mel_opts.num_bins = window_ms, bands
    window = kaldi_native_fbank.FeatureWindowFunction(options.frame_opts).window
    filters = kaldi_native_fbank.MelBanks(options.mel_opts, options.frame_opts).get_matrix()
    return np.array(window, np.float32), np.array(filters, np.float32).T


def speech_reliability(rows: Floats) -> float:
    """How well 100 rows a second of speech can tell who speaks, from their length and their noise."""
    quiet, loud = np.percentile(np.log(np.exp(rows).sum(axis=1)), (5, 85)) * 10 / np.log(10)
    clearness = np.interp(loud - quiet, (0.0, CLEAR_DECIBELS), (0.4, 1.0))
    return float(len(rows) / (len(rows) + 100 * HALF_RELIABLE_SECONDS) * clearness)
