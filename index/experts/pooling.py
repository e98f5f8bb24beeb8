"""Make one embedding of many: their mean, weighted by the square of reliability.

Pooling is addition of `summands`, so pools can be joined, and many made at once by a matrix product.
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from index.records.evidence import Embedding, Floats

# Keeps a pool of worthless embeddings from being empty.
LEAST_RELIABILITY = 1e-4


def unit(vector: ArrayLike) -> Floats:
    values = np.asarray(vector, np.float32).ravel()
    return values / np.float32(max(float(np.linalg.norm(values)), 1e-9))


def summands(embedding: Embedding) -> Floats:
    """The reliability, the weight, and the weighted vector."""
    reliability = max(embedding.reliability, LEAST_RELIABILITY)
    return np.concatenate(
        [[reliability, reliability**2], reliability**2 * embedding.vector], dtype=np.float32
    )


def direction(sums: Floats) -> Floats:
    return np.asarray(sums[..., 2:] / (np.linalg.norm(sums[..., 2:], axis=-1, keepdims=True) + 1e-12))


def reliability(sums: Floats) -> Floats:
    """More embeddings help, but they share their faults, so many poor ones never equal a good one."""
    summed = np.maximum(sums[..., 0], 1e-6)
    typical = sums[..., 1] / summed
    return np.asarray(typical + (1 - typical) * typical * (1 - typical / summed), np.float32)


def tightness(sums: Floats) -> Floats:
    """The length of the mean: 1 if all the embeddings are alike."""
    return np.asarray(np.linalg.norm(sums[..., 2:], axis=-1) / sums[..., 1])


def pool(embeddings: Iterable[Embedding]) -> tuple[Embedding, ...]:
    """One embedding for each expert."""
    by_expert = defaultdict(list)
    for embedding in embeddings:
        by_expert[embedding.expert].append(summands(embedding))
    sums = {expert: np.sum(parts, axis=0) for expert, parts in by_expert.items()}
    return tuple(Embedding(expert, direction(own), float(reliability(own))) for expert, own in sums.items())
