"""Find what is worth recognising, with Silero's detector.

Turns won't do: the classic kit takes music for speech, and a speaker file may cover anything.
"""

from concurrent.futures import Executor

from index.records.spans import Span, union
from retrieval.analysis.voices.silero import FRAME_SECONDS, speech_chances
from retrieval.analysis.voices.turns import runs_of_speech
from retrieval.media.soundtrack import Soundtrack

# Speech goes on while its probability is over the first of these, and somewhere reaches the second.
GOES_ON, BEGINS = 0.25, 0.4
# This keeps the soft ends of words, and leaves a pause between stretches that are packed together.
PADDING_SECONDS = 0.25


def find_speech(soundtrack: Soundtrack, workers: Executor) -> list[Span]:
    chances, whole = speech_chances(soundtrack, workers), Span(0.0, soundtrack.seconds)
    return union(
        Span(run.start - PADDING_SECONDS, run.end + PADDING_SECONDS).within(whole)
        for run in runs_of_speech(chances > GOES_ON, FRAME_SECONDS)
        if chances[round(run.start / FRAME_SECONDS) : round(run.end / FRAME_SECONDS)].max() >= BEGINS
    )
