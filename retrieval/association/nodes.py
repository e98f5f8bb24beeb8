"""Tracks, turns and whatever else shows one person, numbered as one list to be sorted into people."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from index.records.evidence import Embedding, Track, Turn
from index.records.spans import Span

# For each node, the number of its group.
Groups = NDArray[np.intp]


class Node(Protocol):
    """One observation of one person. Its embeddings alone can place it; a cue may know more."""

    @property
    def span(self) -> Span: ...

    @property
    def embeddings(self) -> tuple[Embedding, ...]: ...


@dataclass(frozen=True, eq=False)
class Nodes:
    """The tracks come first, so a track's node is its own position."""

    tracks: Sequence[Track]
    turns: Sequence[Turn]
    others: Sequence[Node] = ()

    def __len__(self) -> int:
        return len(self.all)

    @cached_property
    def all(self) -> list[Node]:
        return [*self.tracks, *self.turns, *self.others]

    def of_turn(self, turn: int) -> int:
        return len(self.tracks) + turn

    def of_kind(self, kind: type) -> NDArray[np.bool_]:
        return self._kinds.get(kind, np.zeros(len(self), np.bool_))

    @cached_property
    def _kinds(self) -> dict[type, NDArray[np.bool_]]:
        kinds = list(map(type, self.all))
        return {kind: np.array([each is kind for each in kinds]) for kind in set(kinds)}

    @property
    def is_heard(self) -> NDArray[np.bool_]:
        """Every other node is seen."""
        return self.of_kind(Turn)

    @property
    def spans(self) -> list[Span]:
        return [node.span for node in self.all]

    @property
    def embeddings(self) -> list[tuple[Embedding, ...]]:
        return [node.embeddings for node in self.all]

    @property
    def labels(self) -> list[str | None]:
        return [node.label if isinstance(node, Turn) else None for node in self.all]

    def given_groups(self) -> Groups:
        """Every node alone, except that turns with one label are together."""
        first: dict[str, int] = {}
        return np.array(
            [first.setdefault(label, node) if label else node for node, label in enumerate(self.labels)],
            np.intp,
        )
