"""Make one embedding of many: their mean, weighted by the square of reliability.

Pooling is addition of sums, so pools can be joined, and many made at once by a matrix product.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add

import numpy as np
from numpy.typing import ArrayLike

from index.records.evidence import Embedding, Floats

# Keeps a pool of worthless embeddings from being empty.
LEAST_RELIABILITY = 1e-4


def unit(vector: ArrayLike) -> Floats:
    values = np.asarray(vector, np.float32).ravel()
    return values / np.float32(max(float(np.linalg.norm(values)), 1e-9))


@dataclass(frozen=True, eq=False)
class Pool:
    """Embeddings of one expert, or a row for each of many such pools."""

    # Of the reliabilities, the weights, and the weighted vectors.
    sums: Floats

    @classmethod
    def of(cls, embedding: Embedding) -> "Pool":
        reliability = max(embedding.reliability, LEAST_RELIABILITY)
        parts = [reliability, reliability**2], reliability**2 * embedding.vector
        return cls(np.concatenate(parts, dtype=np.float32))

    def __add__(self, other: "Pool") -> "Pool":
        return Pool(self.sums + other.sums)

    @cached_property
    def mean(self) -> Floats:
        """Shorter than 1 as far as the embeddings differ."""
        return self.sums[..., 2:] / self.sums[..., 1:2]

    @cached_property
    def reliability(self) -> Floats:
        """That of a typical member."""
        return self.sums[..., 1] / self.sums[..., 0]

    @cached_property
    def count(self) -> Floats:
        """How many typical members the pool is worth."""
        return self.sums[..., 0] / self.reliability

    @cached_property
    def likeness(self) -> Floats:
        """The mean cosine between two of its members. It means nothing for a single one."""
        return np.asarray((self.count * (self.mean**2).sum(axis=-1) - 1) / np.maximum(self.count - 1, 1e-3))

    def against(self, other: "Pool", by_row: bool = False) -> tuple[Floats, Floats, Floats]:
        """The mean cosine between our members and theirs, their reliability, and how few there are."""
        times, plus = (np.multiply, np.add) if by_row else (np.multiply.outer, np.add.outer)
        similarity = (self.mean * other.mean).sum(axis=-1) if by_row else self.mean @ other.mean.T
        reliability = np.sqrt(times(self.reliability, other.reliability))
        scarcity = plus(1 / self.count, 1 / other.count) / 2
        return np.asarray(similarity), reliability, np.asarray(scarcity, np.float32)

    def embedding(self, expert: str) -> Embedding:
        """More embeddings help, but they share their faults, so many poor ones never equal a good one."""
        typical = float(self.reliability)
        return Embedding(
            expert, unit(self.mean), typical + (1 - typical) * typical * (1 - 1 / float(self.count))
        )


def pools(embeddings: Iterable[Embedding]) -> dict[str, Pool]:
    by_expert = defaultdict(list)
    for embedding in embeddings:
        by_expert[embedding.expert].append(Pool.of(embedding))
    return {expert: reduce(add, parts) for expert, parts in by_expert.items()}


def pool(embeddings: Iterable[Embedding]) -> tuple[Embedding, ...]:
    """One embedding for each expert."""
    return tuple(own.embedding(expert) for expert, own in pools(embeddings).items())
