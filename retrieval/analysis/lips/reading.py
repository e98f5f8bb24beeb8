"""Reduce a followed face's mouth crops, as they arrive, to what is needed once the sound is known."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from index.records.evidence import Floats
from retrieval.analysis.lips.motion import lip_motion
from retrieval.analysis.lips.synchrony import CONTEXT, SynchronyModel, middle
from retrieval.media.frame import Image

# Crops are read this many at a time, so that a long shot takes no more memory than a short one.
BLOCK = 300


class LipReading:
    def __init__(self, model: SynchronyModel) -> None:
        self._model = model
        self._crops: list[Image] = []
        # How many of the crops have been read already, and are kept as context.
        self._read = 0
        # They are kept until the whole file has been decoded, so in half precision.
        self._vectors: list[NDArray[np.float16]] = []
        self._motion: list[Floats] = []

    def extend(self, crops: Sequence[Image], /) -> None:
        self._crops += crops
        if len(self._crops) >= BLOCK:
            self._read_until(len(self._crops) - CONTEXT)
            self._crops, self._read = self._crops[-2 * CONTEXT :], CONTEXT

    def close(self) -> None:
        self._read_until(len(self._crops))
        self._crops = []

    @property
    def vectors(self) -> Floats:
        return np.concatenate(self._vectors, dtype=np.float32)

    @property
    def motion(self) -> Floats:
        return np.concatenate(self._motion)

    def _read_until(self, end: int) -> None:
        mouths = middle(self._crops)
        self._vectors.append(self._model.see(mouths)[self._read : end].astype(np.float16))
        self._motion.append(lip_motion(mouths)[self._read : end])
