"""Describe faces with SFace."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from index.evidence import Sample
from retrieval.faces.detection import Look
from retrieval.lips.identity import describe_mouth
from retrieval.models import SFACE, fetch
from retrieval.networks import Network
from retrieval.samples import unit

if TYPE_CHECKING:
    from onnx import GraphProto


def _take_only_the_picture(graph: "GraphProto") -> None:
    """The file lists its weights as inputs, which keeps the runtime from folding them."""
    inputs = [value for value in graph.input if value.name == "data"]
    del graph.input[:]
    graph.input.extend(inputs)


class SFace:
    # Different people average 0.09, and one person in one shot stays far above this.
    different = 0.25

    def __init__(self, models: Path | None) -> None:
        self._network = Network(lambda: fetch(SFACE, models), _take_only_the_picture)

    def describe(self, look: Look) -> tuple[Sample, ...]:
        rgb = look.aligned[:, :, ::-1].transpose(2, 0, 1)[None].astype(np.float32, order="C")
        face = Sample("sface", unit(self._network.run(rgb)[0]), look.reliability)
        # The mouth's coarse shape outlasts compression that leaves SFace with nothing.
        return face, describe_mouth(look)
