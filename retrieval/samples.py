"""Make and pool the experts' descriptions."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from index.evidence import Floats, Sample


def unit(vector: ArrayLike) -> Floats:
    values = np.asarray(vector, np.float32).ravel()
    return values / np.float32(max(float(np.linalg.norm(values)), 1e-9))


def pool(samples: Iterable[Sample]) -> tuple[Sample, ...]:
    """One sample for each expert: the mean, weighted by the square of reliability."""
    by_expert = defaultdict(list)
    for sample in samples:
        by_expert[sample.expert].append(sample)
    pooled = []
    for expert, parts in by_expert.items():
        trust = np.array([part.reliability for part in parts], np.float32)
        vector = unit((trust**2 + 1e-9) @ [part.vector for part in parts])
        pooled.append(Sample(expert, vector, float(pooled_reliability(trust.sum(), trust @ trust))))
    return tuple(pooled)


def pooled_reliability(summed: ArrayLike, squares: ArrayLike) -> Floats:
    """From the sum of the reliabilities and of their squares.

    More samples help, but they share their faults, so many poor ones never equal a good one.
    """
    summed = np.maximum(summed, 1e-6)
    typical = np.divide(squares, summed)
    return np.asarray(typical + (1 - typical) * typical * (1 - typical / summed), np.float32)
