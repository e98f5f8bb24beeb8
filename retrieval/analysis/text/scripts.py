"""Tell a line's script from what RapidOCR's network saw in it, which costs next to nothing.

`python -m training.scripts` fits the weights.
"""

from functools import cache
from importlib.resources import files

import numpy as np
from scipy.special import softmax

from index.records.evidence import Floats

WEIGHTS = "scripts.npz"
# Stands for Latin, Chinese and Japanese, which RapidOCR reads, and for what is no writing at all.
OWN = "own"


def summary(shapes: Floats) -> Floats:
    return np.concatenate([shapes.mean(axis=0), shapes.std(axis=0)])


def script_chances(shapes: Floats) -> dict[str, float]:
    """The probability of each script, likeliest first."""
    model = _model()
    chances = softmax(summary(shapes) @ model["weights"] + model["bias"])
    return {str(model["scripts"][n]): float(chances[n]) for n in np.argsort(-chances)}


@cache
def _model() -> dict[str, Floats]:
    with (files("retrieval.analysis.text") / WEIGHTS).open("rb") as file:
        return dict(np.load(file))
