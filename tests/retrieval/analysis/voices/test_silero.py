from concurrent.futures import ThreadPoolExecutor

import numpy as np

from index.records.evidence import Turn
from index.records.spans import Span, total
from retrieval.analysis.voices.silero import only_speech
from retrieval.media.reader import Media
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack
from tests.made_up import ROOT


def test_speech_is_kept_and_the_applause_and_music_after_it_are_not():
    times, random = np.arange(6 * SAMPLE_RATE) / SAMPLE_RATE, np.random.default_rng(0)
    applause = random.normal(0, 0.1, len(times)) * random.random(300).repeat(320)
    chord = (
        sum(np.sin(2 * np.pi * pitch * times) for pitch in (220, 277, 330)) * np.exp(-4 * (times % 0.5)) / 6
    )
    with (
        Media(ROOT / "examples/studio.mp4") as media,
        Soundtrack() as sound,
        ThreadPoolExecutor(1) as workers,
    ):
        for _ in media.decode(sound):
            pass
        speech, read = Span(0, sound.seconds), sound.read
        whole = np.concatenate([read(speech), applause, chord]).astype(np.float32)

        class Longer:
            seconds = len(whole) / SAMPLE_RATE

            def read(self, span):
                return whole[round(span.start * SAMPLE_RATE) : round(span.end * SAMPLE_RATE)]

        turns = only_speech([Turn(Span(0, Longer.seconds), channel=1)], Longer(), workers)
    assert total(turn.span for turn in turns) > 0.9 * speech.seconds
    assert all(turn.span.end < speech.end + 1 and turn.channel == 1 for turn in turns)
