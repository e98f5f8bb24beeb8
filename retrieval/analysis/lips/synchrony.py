"""Whether this mouth makes this sound: the two towers of the model that `training/` builds."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from index.records.evidence import LIP_RATE, Floats
from index.records.spans import Span
from retrieval.analysis.voices.spectra import log_mel
from retrieval.media.frame import Image
from retrieval.media.soundtrack import Soundtrack
from retrieval.models.running import Network

TOWERS = Path(__file__).parent
# The model sees the middle of each crop, and hears two rows of mel bands for each step.
SEEN = 32
BANDS, ROWS_PER_STEP = 32, 2
# Steps to either side that affect one step's output.
CONTEXT = 18


def middle(crops: Sequence[Image]) -> Floats:
    margin = (len(crops[0]) - SEEN) // 2
    return np.array(crops, np.float32)[:, margin:-margin, margin:-margin]


def spectrum(sound: Floats) -> Floats:
    return log_mel(sound, BANDS, LIP_RATE * ROWS_PER_STEP, window_ms=32.0)


def sound_of_steps(soundtrack: Soundtrack, first: int, count: int) -> Floats:
    return soundtrack.read(Span((first - 0.5) / LIP_RATE, (first + count - 0.5) / LIP_RATE))


class SynchronyModel:
    """Each tower gives a unit vector for each step; the two agree when the mouth makes the sound."""

    def __init__(self) -> None:
        self._mouth = Network(lambda: TOWERS / "mouth.onnx")
        self._sound = Network(lambda: TOWERS / "sound.onnx")

    def see(self, mouths: Floats) -> Floats:
        return np.asarray(self._mouth.run(mouths[None])[0][0])

    def hear(self, soundtrack: Soundtrack, first: int, count: int) -> Floats:
        rows = spectrum(sound_of_steps(soundtrack, first - CONTEXT, count + 2 * CONTEXT))
        return np.asarray(self._sound.run(rows[None])[0][0, CONTEXT : CONTEXT + count])
