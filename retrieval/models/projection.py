"""The classic experts' fitted tables, which ship in the package. `training.classic` makes them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from index.experts.pooling import unit
from index.records.evidence import Floats

TABLES = Path(__file__).with_name("classic.npz")


@cache
def table(name: str, file: Path = TABLES) -> Floats:
    with np.load(file) as tables:
        return np.asarray(tables[name], np.float32)


@dataclass(frozen=True)
class Projection:
    """Principal components, rescaled so that the ways in which one person varies count for little."""

    expert: str
    file: Path = TABLES

    @property
    def mean(self) -> Floats:
        return table(f"{self.expert}_mean", self.file)

    def __call__(self, features: Floats) -> Floats:
        return unit((features - self.mean) @ table(f"{self.expert}_basis", self.file))
