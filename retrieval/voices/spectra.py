"""Log-mel spectra, as Kaldi computes them."""

import kaldi_native_fbank
import numpy as np

from index.evidence import Floats
from retrieval.media.soundtrack import SAMPLE_RATE

# In this much speech, chance weighs as much as the voice.
HALF_RELIABLE_SECONDS = 0.8
# Speech this far above its own pauses is as good as clean.
CLEAR_DECIBELS = 15.0


def log_mel(sound: Floats, bands: int, rate: int = 100, window_ms: float = 25.0) -> Floats:
    """`rate` rows a second; row n is centred on (n + 1/2) / rate seconds."""
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.dither = 0.0
    options.frame_opts.snip_edges = False
    options.frame_opts.frame_shift_ms = 1000 / rate
    options.frame_opts.frame_length_ms = window_ms
    options.mel_opts.num_bins = bands
    bank = kaldi_native_fbank.OnlineFbank(options)
    # At the scale of 16-bit samples, quiet sound stays clear of the logarithm's floor.
    bank.accept_waveform(SAMPLE_RATE, (sound * 32768).tolist())
    bank.input_finished()
    return np.array([bank.get_frame(row) for row in range(bank.num_frames_ready)], np.float32).reshape(
        -1, bands
    )


def speech_reliability(rows: Floats) -> float:
    """How well 100 rows a second of speech can tell who speaks, from their length and their noise."""
    quiet, loud = np.percentile(np.log(np.exp(rows).sum(axis=1)), (5, 85)) * 10 / np.log(10)
    clearness = np.interp(loud - quiet, (0.0, CLEAR_DECIBELS), (0.4, 1.0))
    return float(len(rows) / (len(rows) + 100 * HALF_RELIABLE_SECONDS) * clearness)
