"""Cut speech into turns, each short enough to be one person's, and have their voices described."""

from bisect import bisect
from collections.abc import Container, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from math import ceil
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from index.records.evidence import Embedding, Floats, Turn
from index.records.spans import Span, overlapping_pairs, subtract, total, union
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack

# A shorter gap is a breath, and a shorter sound is a click.
MIN_PAUSE_SECONDS, MIN_SPEECH_SECONDS = 0.4, 0.2
# A boundary this near to the end of the speech is that end, placed a little differently.
MIN_PART_SECONDS = 0.5
MAX_TURN_SECONDS = 8.0
# More of a turn than this costs time and says little more about the voice.
SAMPLE_SECONDS = 3.0
MIN_SAMPLE_SECONDS = 0.3
# What remains of a voice's reliability when it is only heard together with another.
MIXED = 0.3


class SpeechDetector(Protocol):
    def detect(self, soundtrack: Soundtrack, workers: Executor) -> list[Turn]: ...


class VoiceDescriber(Protocol):
    def describe(self, sound: Floats) -> Embedding: ...


def runs_of_speech(speaking: NDArray[np.bool_], frame_seconds: float, offset: float = 0.0) -> list[Span]:
    edges = np.flatnonzero(np.diff(speaking, prepend=False, append=False)) * frame_seconds + offset
    runs = union((Span(*pair) for pair in edges.reshape(-1, 2).tolist()), MIN_PAUSE_SECONDS)
    return [run for run in runs if run.seconds >= MIN_SPEECH_SECONDS]


def cut_turns(
    speech: Sequence[Turn], cuts: Sequence[float], changes: Sequence[float], seconds: float
) -> list[Turn]:
    """Split at cuts first, since they are exact, then at changes of speaking face, then by length."""
    whole = Span(0.0, seconds)
    turns = [replace(turn, span=turn.span.within(whole)) for turn in speech if turn.span.overlap(whole)]
    for times in (sorted(cuts), sorted(changes)):
        turns = [replace(turn, span=part) for turn in turns for part in _split(turn.span, times)]
    turns = [replace(turn, span=part) for turn in turns for part in _divide(turn.span)]
    return sorted(turns, key=lambda turn: turn.span)


def describe_turns(
    turns: Sequence[Turn],
    soundtrack: Soundtrack,
    describer: VoiceDescriber,
    workers: Executor,
    skip: Container[int] = (),
) -> list[Turn]:
    spans = [turn.span for turn in turns]
    others: list[list[Span]] = [[] for _ in turns]
    for one, other in overlapping_pairs(spans, spans):
        if one != other:
            others[one].append(spans[other])

    def described(position: int, turn: Turn) -> Turn:
        if position in skip:
            return turn
        alone = subtract([turn.span], others[position])
        mixed = total(alone) < min(MIN_PART_SECONDS, turn.span.seconds)
        sound = np.concatenate([soundtrack.read(part) for part in _middle([turn.span] if mixed else alone)])
        if len(sound) < MIN_SAMPLE_SECONDS * SAMPLE_RATE or not sound.any():
            return turn
        embedding = describer.describe(sound)
        return replace(
            turn,
            embeddings=(replace(embedding, reliability=embedding.reliability * (MIXED if mixed else 1)),),
        )

    return list(workers.map(described, range(len(turns)), turns))


def _split(span: Span, times: Sequence[float]) -> list[Span]:
    kept = [span.start]
    for time in times[bisect(times, span.start) : bisect(times, span.end - MIN_PART_SECONDS)]:
        if time - kept[-1] >= MIN_PART_SECONDS:
            kept.append(time)
    return span.split(kept)


def _divide(span: Span) -> list[Span]:
    return span.split(np.linspace(span.start, span.end, ceil(span.seconds / MAX_TURN_SECONDS) + 1).tolist())


def _middle(parts: Sequence[Span]) -> list[Span]:
    """Up to SAMPLE_SECONDS, from the middles of the longest parts."""
    taken, left = [], SAMPLE_SECONDS
    for part in sorted(parts, key=lambda part: -part.seconds):
        if (seconds := min(left, part.seconds)) > 0:
            taken.append(Span(part.middle - seconds / 2, part.middle + seconds / 2))
            left -= seconds
    return taken
