"""Sets of nodes, and what a cue is."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from index.records.evidence import Floats
from retrieval.association.nodes import Nodes

# One row for each set of nodes, with a 1 for each member.
Sets: TypeAlias = csr_array
Link = tuple[int, int, float]
# Each has one row for each of these sets, and one column for each of those.
Features = dict[str, Floats]

# Sets times nodes, up to which the dense product is used.
MOST_DENSE = 100_000


class Cue(Protocol):
    name: str

    def features(self, these: Sets, those: Sets) -> Features: ...


def matrix(links: Iterable[Link], shape: tuple[int, int]) -> csr_array:
    rows, columns, values = np.array(list(links)).reshape(-1, 3).T
    return csr_array((values, (rows.astype(int), columns.astype(int))), shape=shape, dtype=np.float32)


def both_ways(links: Iterable[Link], nodes: Nodes) -> csr_array:
    one_way = matrix(links, (len(nodes), len(nodes)))
    return one_way + one_way.T


def summed(
    links: csr_array, these: Sets, those: Sets, worth: Callable[[Floats], Floats] = np.asarray
) -> Floats:
    """The worth of the summed links between each of these sets and each of those. No link is worth 0.

    The links must go both ways.
    """
    # A sparse product has a high fixed cost, and a dense one a cost for every node.
    if these.shape[0] * these.shape[1] <= MOST_DENSE:
        return worth(np.asarray(those @ (links @ np.ascontiguousarray(these.toarray().T))).T)
    sums = these @ links @ those.T
    sums.data = worth(sums.data)
    return np.asarray(sums.toarray())
