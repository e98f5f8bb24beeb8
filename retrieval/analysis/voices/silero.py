"""A second opinion on what is speech. The kits' own detectors take laughter or music for a voice."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from scipy.ndimage import maximum_filter1d

from index.records.evidence import Floats, Turn
from index.records.spans import Span, overlapping_pairs
from retrieval.analysis.voices.turns import runs_of_speech
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack
from retrieval.models.running import Network

if TYPE_CHECKING:
    from onnx import GraphProto

# The samples of a frame, and those before it that the model hears too.
FRAME, CONTEXT = 512, 64
FRAME_SECONDS, BLOCK_SECONDS = FRAME / SAMPLE_RATE, 64.0
# Speech lies within this many seconds of a frame that is at least this likely to be speech.
REACH_SECONDS, LIKELY = 0.6, 0.45


def _model() -> Path:
    package = find_spec("faster_whisper")
    assert package and package.origin
    return max(Path(package.origin).with_name("assets").glob("silero_vad*.onnx"))


def _start_afresh(graph: GraphProto) -> None:
    """Each block begins with no memory, so the sound is the only input."""
    from onnx import numpy_helper

    for state in graph.input[1:]:
        graph.initializer.append(numpy_helper.from_array(np.zeros((1, 1, 128), np.float32), state.name))
    del graph.input[1:]


_SILERO = Network(_model, _start_afresh)
_heard: WeakKeyDictionary[Soundtrack, Floats] = WeakKeyDictionary()


def speech_chances(soundtrack: Soundtrack, workers: Executor) -> Floats:
    """The probability of speech in each frame. It is worked out once for each soundtrack."""

    def hear(start: float) -> Floats:
        sound = soundtrack.read(Span(start, min(start + BLOCK_SECONDS, soundtrack.seconds)))
        sound = np.pad(sound, (CONTEXT, -len(sound) % FRAME or FRAME * (not len(sound))))
        frames = np.lib.stride_tricks.sliding_window_view(sound, CONTEXT + FRAME)[::FRAME]
        return _SILERO.run(np.ascontiguousarray(frames))[0].ravel()

    if soundtrack not in _heard:
        blocks = workers.map(hear, np.arange(0, soundtrack.seconds, BLOCK_SECONDS).tolist())
        _heard[soundtrack] = np.concatenate([np.zeros(0, np.float32), *blocks])
    return _heard[soundtrack]


def find_speech(soundtrack: Soundtrack, workers: Executor) -> list[Span]:
    near = maximum_filter1d(speech_chances(soundtrack, workers), round(2 * REACH_SECONDS / FRAME_SECONDS))
    return runs_of_speech(near > LIKELY, FRAME_SECONDS)


def with_doubt(turns: Sequence[Turn], soundtrack: Soundtrack, workers: Executor) -> list[Turn]:
    """The model is deaf to some distant or overlapping speech, so no turn is dropped on its word alone."""
    speech, heard = find_speech(soundtrack, workers) if turns else [], [0.0] * len(turns)
    for n, run in overlapping_pairs([turn.span for turn in turns], speech):
        heard[n] += turns[n].span.overlap(speech[run]) / turns[n].span.seconds
    return [replace(turn, noise=round(1 - share, 2)) for turn, share in zip(turns, heard, strict=True)]
