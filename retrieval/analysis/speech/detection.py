"""Find what is worth recognising, with Silero's detector.

Turns won't do: the classic kit takes music for speech, and a speaker file may cover anything.
"""

from concurrent.futures import Executor

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from index.records.spans import Span, union
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack

BLOCK_SECONDS = 60.0
# The padding keeps the soft ends of words, and leaves a pause between stretches that are packed together.
SETTINGS = VadOptions(
    threshold=0.4, min_speech_duration_ms=150, min_silence_duration_ms=400, speech_pad_ms=250
)


def find_speech(soundtrack: Soundtrack, workers: Executor) -> list[Span]:
    def in_block(start: float) -> list[Span]:
        block = Span(start, min(start + BLOCK_SECONDS, soundtrack.seconds))
        found = get_speech_timestamps(soundtrack.read(block), SETTINGS)
        return [
            Span(start + each["start"] / SAMPLE_RATE, start + each["end"] / SAMPLE_RATE) for each in found
        ]

    starts = np.arange(0, soundtrack.seconds, BLOCK_SECONDS).tolist()
    return union(span for spans in workers.map(in_block, starts) for span in spans)
