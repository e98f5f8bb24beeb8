import kaldi_native_fbank
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval.analysis.voices.spectra import log_mel


def kaldi(sound, bands, rate, window_ms):
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.dither, options.frame_opts.snip_edges = 0.0, False
    options.frame_opts.frame_shift_ms, options.frame_opts.frame_length_ms = 1000 / rate, window_ms
    options.mel_opts.num_bins = bands
    bank = kaldi_native_fbank.OnlineFbank(options)
    bank.accept_waveform(16_000, (sound * 32768).tolist())
    bank.input_finished()
    return np.array([bank.get_frame(row) for row in range(bank.num_frames_ready)])


@settings(max_examples=30)
@given(st.integers(600, 9000), st.sampled_from([(80, 100, 25.0), (32, 50, 32.0)]), st.sampled_from([0, 0.1]))
def test_spectra_are_those_that_kaldi_computes(length, form, loudness):
    sound = loudness * np.random.default_rng(length).standard_normal(length).astype(np.float32)
    rows = log_mel(sound, *form)
    assert rows.dtype == np.float32
    np.testing.assert_allclose(rows, kaldi(sound, *form), atol=0.01)
