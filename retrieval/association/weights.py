"""What each feature is worth, in log-odds. `training.association` fits the record."""

import json
from collections.abc import Mapping
from functools import reduce
from operator import add
from pathlib import Path
from typing import TypeVar

from index.records.evidence import Floats

RECORD = Path(__file__).with_name("weights.json")
# For each model, the weight of each of its features.
WEIGHTS: dict[str, dict[str, float]] = json.loads(RECORD.read_bytes())

Value = TypeVar("Value", float, Floats)


def weighed(model: str, features: Mapping[str, Value]) -> Value:
    """A feature that was not fitted is already in log-odds."""
    first, *rest = (value * WEIGHTS[model].get(name, 1.0) for name, value in features.items())
    return reduce(add, rest, first)
