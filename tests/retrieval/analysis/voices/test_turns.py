from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.records.evidence import Embedding, Turn
from index.records.spans import Span, union
from retrieval.analysis.voices.turns import (
    MAX_TURN_SECONDS,
    MIN_PART_SECONDS,
    cut_turns,
    describe_turns,
    runs_of_speech,
)
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack

times = st.lists(st.floats(0, 60), max_size=20)


@given(st.floats(0, 20), st.floats(1, 40), times, times)
def test_cut_turns_tile_the_speech_in_parts_of_a_useful_length(start, seconds, cuts, changes):
    speech = Span(start, start + seconds)
    turns = cut_turns([Turn(speech, label="a")], cuts, changes, 99)
    assert union(turn.span for turn in turns) == [speech]
    assert all(MIN_PART_SECONDS - 1e-9 <= turn.span.seconds <= MAX_TURN_SECONDS + 1e-9 for turn in turns)
    assert {turn.label for turn in turns} == {"a"}


def test_a_cut_is_preferred_to_a_change_of_face_beside_it():
    assert [turn.span.end for turn in cut_turns([Turn(Span(0, 6))], [3.0], [2.8], 99)] == [3.0, 6]


def test_breaths_are_bridged_and_clicks_dropped():
    speaking = np.array([1] * 10 + [0] * 2 + [1] * 10 + [0] * 20 + [1] + [0] * 20, bool)
    assert runs_of_speech(speaking, 0.1) == [Span(0, pytest.approx(2.2))]


def test_a_voice_is_described_where_it_is_alone():
    class Level:
        def describe(self, sound):
            return Embedding("level", np.array([sound.mean()]), 1.0)

    with Soundtrack() as soundtrack, ThreadPoolExecutor(1) as workers:
        soundtrack.write(0, np.repeat(np.int16([8192, 16384]), 2 * SAMPLE_RATE))
        alone, mixed = describe_turns([Turn(Span(0, 4)), Turn(Span(2, 4))], soundtrack, Level(), workers)
    assert alone.embeddings[0].vector == pytest.approx([0.25])
    assert mixed.embeddings[0].reliability < alone.embeddings[0].reliability
