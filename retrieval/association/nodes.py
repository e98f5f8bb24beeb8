"""Tracks and turns, numbered as one list of things to be sorted into people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from index.evidence import Sample, Track, Turn
from index.spans import Span

# For each node, the number of its group.
Groups = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Nodes:
    """The tracks come first, so a track's node is its own position."""

    tracks: Sequence[Track]
    turns: Sequence[Turn]

    def __len__(self) -> int:
        return len(self.tracks) + len(self.turns)

    def of_turn(self, turn: int) -> int:
        return len(self.tracks) + turn

    @property
    def is_track(self) -> NDArray[np.bool_]:
        return np.arange(len(self)) < len(self.tracks)

    @property
    def spans(self) -> list[Span]:
        return [track.span for track in self.tracks] + [turn.span for turn in self.turns]

    @property
    def samples(self) -> list[tuple[Sample, ...]]:
        return [track.samples for track in self.tracks] + [turn.samples for turn in self.turns]

    @property
    def labels(self) -> list[str | None]:
        return [None] * len(self.tracks) + [turn.label for turn in self.turns]

    def given_groups(self) -> Groups:
        """Every node alone, except that turns with one label are together."""
        first: dict[str, int] = {}
        return np.array(
            [first.setdefault(label, node) if label else node for node, label in enumerate(self.labels)],
            np.intp,
        )
