"""Set a mouth against the sound, at every lag."""

from concurrent.futures import Executor

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from index.records.evidence import AGREEMENT_UNIT, LIP_RATE, MOST_LAG, Floats
from retrieval.analysis.lips.synchrony import SynchronyModel
from retrieval.media.soundtrack import Soundtrack

BLOCK = 60 * LIP_RATE


def hear(model: SynchronyModel, soundtrack: Soundtrack, seconds: float, workers: Executor) -> Floats:
    """The sound's vectors for every step of the file, and MOST_LAG more at each end."""
    end = round(seconds * LIP_RATE) + MOST_LAG + LIP_RATE
    blocks = workers.map(
        lambda at: model.hear(soundtrack, at, min(BLOCK, end - at)), range(-MOST_LAG, end, BLOCK)
    )
    return np.concatenate(list(blocks))


def agreement_of(first: int, seen: Floats, heard: Floats) -> NDArray[np.int8]:
    """Steps by lags. What all lags share is a still face's or a steady sound's bias, and is removed."""
    sound = heard.take(np.arange(first, first + len(seen) + 2 * MOST_LAG), axis=0, mode="clip")
    agreement = np.einsum("sd,sdl->sl", seen, sliding_window_view(sound, 2 * MOST_LAG + 1, axis=0))
    return np.asarray(np.rint((agreement - agreement.mean(axis=1, keepdims=True)) / AGREEMENT_UNIT), np.int8)
