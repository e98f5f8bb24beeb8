"""Find speech, overlapping speech included, with pyannote's segmentation model."""

from concurrent.futures import Executor
from itertools import chain, permutations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from index.records.evidence import Floats, Turn
from index.records.spans import Span
from retrieval.analysis.voices.silero import with_doubt
from retrieval.analysis.voices.turns import runs_of_speech
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack
from retrieval.models.files import SEGMENTATION, fetch
from retrieval.models.running import Network

WINDOW_SECONDS = 10.0
# The model's frames: their spacing, and where the first begins.
FRAME_SECONDS, FIRST_FRAME = 270 / SAMPLE_RATE, 360 / SAMPLE_RATE
# Windows are 7 s apart, which leaves enough overlap to tell who goes on speaking.
HOP_FRAMES, WINDOW_FRAMES = 415, 589
# Windows that go through the model together, which takes a quarter less time.
BATCH = 4
# Frames that are ranked at once, which bounds the memory that a long recording takes.
BLOCK_FRAMES = 100_000
# The probability from which a voice, or one more voice, counts as heard.
SPEECH_THRESHOLD = 0.35
# Its classes are the sets of up to two of three speakers.
SPEAKERS_OF_CLASS = np.array(
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32
)
ORDERS = np.array(list(permutations(range(3))))


class Segmentation:
    def __init__(self, models: Path | None) -> None:
        self._network = Network(lambda: fetch(SEGMENTATION, models))

    def detect(self, soundtrack: Soundtrack, workers: Executor) -> list[Turn]:
        frames = round(soundtrack.seconds / FRAME_SECONDS)
        starts = range(0, max(1, frames - WINDOW_FRAMES + HOP_FRAMES - 10), HOP_FRAMES)
        votes = np.zeros((frames + 2 * WINDOW_FRAMES, 3), np.float32)
        weights = np.full((len(votes), 1), 1e-6, np.float32)
        batches = [starts[first : first + BATCH] for first in range(0, len(starts), BATCH)]
        windows = chain.from_iterable(workers.map(lambda batch: self._hear(soundtrack, batch), batches))
        for start, active in zip(starts, windows, strict=True):
            # A window numbers its speakers as it likes, so they are matched to the window before.
            place, weight = slice(start, start + len(active)), np.hamming(len(active))[:, None]
            order = ORDERS[(votes[place].T @ active)[range(3), ORDERS].sum(axis=1).argmax()]
            votes[place] += weight * active[:, order]
            weights[place] += weight
        blocks = (slice(at, at + BLOCK_FRAMES) for at in range(0, len(votes), BLOCK_FRAMES))
        speaking = np.concatenate([_speaking(votes[block] / weights[block]) for block in blocks])[:frames]
        turns = [
            Turn(span, channel=channel)
            for channel in range(3)
            for span in runs_of_speech(speaking[:, channel], FRAME_SECONDS, FIRST_FRAME)
        ]
        return with_doubt(turns, soundtrack, workers)

    def _hear(self, soundtrack: Soundtrack, starts: range) -> Floats:
        """For the window at each of these frames, how likely each speaker is to be heard in each frame."""
        windows = [_window(soundtrack, at * FRAME_SECONDS)[None] for at in starts]
        classes = np.exp(self._network.run(np.stack(windows))[0])
        return np.asarray(classes / classes.sum(axis=2, keepdims=True) @ SPEAKERS_OF_CLASS)


def _speaking(activity: Floats) -> NDArray[np.bool_]:
    """Windows that agree on how many speak but not on who must not cancel each other out."""
    voices = np.floor(activity.sum(axis=1, keepdims=True) + 1 - SPEECH_THRESHOLD)
    return np.asarray((-activity).argsort(axis=1).argsort(axis=1) < voices)


def _window(soundtrack: Soundtrack, start: float) -> Floats:
    """Past the end comes earlier sound, since much silence makes the model deaf to the rest."""
    end = min(start + WINDOW_SECONDS, soundtrack.seconds)
    parts = Span(start, end), Span(max(0.0, end - WINDOW_SECONDS), start)
    sound = np.concatenate(
        [soundtrack.read(part) for part in parts if part.seconds > 0] or [np.zeros(1, np.float32)]
    )
    return np.resize(sound, round(WINDOW_SECONDS * SAMPLE_RATE))
