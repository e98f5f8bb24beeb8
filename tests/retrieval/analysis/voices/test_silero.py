from concurrent.futures import ThreadPoolExecutor

import numpy as np

from index.records.evidence import Turn
from index.records.spans import Span
from retrieval.analysis.voices.silero import with_doubt
from retrieval.media.reader import Media
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack
from tests.made_up import ROOT


def test_applause_and_music_are_doubted_and_speech_is_not():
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

        spans = Span(0, Longer.seconds).split([speech.end, speech.end + 6])
        turns = with_doubt([Turn(span) for span in spans], Longer(), workers)
    assert [round(turn.noise) for turn in turns] == [0, 1, 1]
