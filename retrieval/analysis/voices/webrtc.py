"""Find speech with WebRTC's detector, a small Gaussian mixture. It hears one voice at a time."""

from concurrent.futures import Executor

import numpy as np
import webrtcvad

from index.records.evidence import Turn
from index.records.spans import Span, intersect
from retrieval.analysis.voices.silero import find_speech
from retrieval.analysis.voices.turns import runs_of_speech
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack

FRAME_SECONDS, BLOCK_SECONDS = 0.03, 60
# From 0, which takes most sound for speech, to 3.
STRICTNESS = 2


class WebRtc:
    def detect(self, soundtrack: Soundtrack, workers: Executor) -> list[Turn]:
        detector, speaking = webrtcvad.Vad(STRICTNESS), []
        for start in range(0, int(soundtrack.seconds) + 1, BLOCK_SECONDS):
            sound = (soundtrack.read(Span(start, start + BLOCK_SECONDS)) * 32768).astype(np.int16)
            frames = sound.reshape(-1, round(FRAME_SECONDS * SAMPLE_RATE))
            speaking += [detector.is_speech(frame.tobytes(), SAMPLE_RATE) for frame in frames]
        runs = runs_of_speech(
            np.array(speaking[: int(soundtrack.seconds / FRAME_SECONDS)], bool), FRAME_SECONDS
        )
        return [Turn(span, channel=0) for span in intersect(runs, find_speech(soundtrack, workers))]
