from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.records.spans import Span, subtract, total
from retrieval.analysis.speech.windows import CUT_REACH_SECONDS, WINDOW_SECONDS, Window, pack, spread
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack

speech = st.lists(st.floats(0.2, 70), min_size=2, max_size=24).map(
    lambda lengths: [Span(*pair) for pair in zip(*[accumulate(lengths)] * 2, strict=False)]
)


@settings(max_examples=40)
@given(speech)
def test_all_speech_is_packed_once_into_nearly_full_windows(spans):
    with Soundtrack() as sound:
        windows = list(pack(spans, sound))
    pieces = [piece for window in windows for piece in window.pieces]
    assert pieces == sorted(pieces)
    assert sum(piece.seconds for piece in pieces) == pytest.approx(total(spans))
    assert not subtract(spans, pieces)
    assert all(window.seconds <= WINDOW_SECONDS + 1e-6 for window in windows)
    assert all(window.seconds >= WINDOW_SECONDS - CUT_REACH_SECONDS - 1e-6 for window in windows[:-1])


@given(speech, st.floats(0, 1), st.floats(0, 1))
def test_a_part_of_a_window_maps_to_as_much_speech(spans, one, other):
    window = Window(tuple(spans))
    part = Span(*sorted((one * window.seconds, other * window.seconds)))
    assert total(window.in_file(part)) == pytest.approx(part.seconds, abs=1e-6)
    assert not subtract(window.in_file(part), spans)


def test_long_speech_is_cut_in_a_pause():
    noise = np.random.default_rng(0).integers(-5000, 5000, 40 * SAMPLE_RATE, np.int16)
    noise[28 * SAMPLE_RATE : round(28.2 * SAMPLE_RATE)] = 0
    with Soundtrack() as sound:
        sound.write(0, noise)
        first, _ = pack([Span(0, 40)], sound)
    assert 28 < first.seconds < 28.2


def test_samples_are_spread_over_the_speech_and_not_the_silence():
    assert spread([Span(0, 20), Span(500, 520)], 2, 4) == [Span(8, 12), Span(508, 512)]
