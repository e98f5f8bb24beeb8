"""The fitted models that judge text. `python -m training.captions` makes them, and numpy runs them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retrieval.names.lexicon import Entry, look_up

WEIGHTS = "judge.npz"
# Rows that are taken through the trees at once, which bounds the memory that a long video takes.
BATCH = 2000

Features = dict[str, float]


@dataclass(frozen=True, eq=False)
class Trees:
    """Boosted trees, as one table of nodes. A leaf leads to itself."""

    features: NDArray[np.str_]
    roots: NDArray[np.int32]
    tested: NDArray[np.int32]
    thresholds: NDArray[np.float32]
    # For each node, where to go if the feature is at most the threshold, and where otherwise.
    children: NDArray[np.int32]
    values: NDArray[np.float32]

    def log_odds(self, rows: Sequence[Features]) -> list[float]:
        names, found = self.features.tolist(), []
        for start in range(0, len(rows), BATCH):
            table = as_table(rows[start : start + BATCH], names)
            nodes, row = np.tile(self.roots, (len(table), 1)), np.arange(len(table))[:, None]
            while True:
                goes_right = table[row, self.tested[nodes]] > self.thresholds[nodes]
                if np.array_equal(following := self.children[nodes, goes_right.view(np.int8)], nodes):
                    break
                nodes = following
            found += self.values[nodes].sum(axis=1).tolist()
        return found


@dataclass(frozen=True, eq=False)
class Judge:
    # For each hashed piece of a word, its weight for each meaning.
    meanings: NDArray[Any]
    # Whether some words of a line are a person's name, and whether a name introduces someone in the picture.
    wording: Trees
    caption: Trees
    look_up: Callable[[str], Entry] = look_up


def as_table(rows: Sequence[Features], names: Sequence[str]) -> NDArray[np.float32]:
    """A feature that a row lacks is lower than any that is present."""
    return np.array([[row.get(name, -99.0) for name in names] for row in rows], np.float32)


@cache
def shipped() -> Judge:
    with (files("retrieval.names") / WEIGHTS).open("rb") as file:
        arrays = dict(np.load(file))
    return Judge(arrays["meanings"], _trees(arrays, "wording"), _trees(arrays, "caption"))


def _trees(arrays: Mapping[str, Any], model: str) -> Trees:
    return Trees(**{field: arrays[f"{model}.{field}"] for field in Trees.__dataclass_fields__})
