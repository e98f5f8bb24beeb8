"""Describe faces with SFace."""

from pathlib import Path

import numpy as np
import onnx

from index.evidence import Sample
from retrieval.faces.detection import Look
from retrieval.lips.identity import describe_mouth
from retrieval.onnx_session import open_session
from retrieval.samples import unit


class SFace:
    # Different people average 0.09, and one person in one shot stays far above this.
    different = 0.25

    def __init__(self, path: Path) -> None:
        model = onnx.load(path)
        # The file lists its weights as inputs, which keeps the runtime from folding them.
        inputs = [value for value in model.graph.input if value.name == "data"]
        del model.graph.input[:]
        model.graph.input.extend(inputs)
        self._session = open_session(model.SerializeToString())

    def describe(self, look: Look) -> tuple[Sample, ...]:
        rgb = look.aligned[:, :, ::-1].transpose(2, 0, 1)[None].astype(np.float32, order="C")
        face = Sample("sface", unit(self._session.run(None, {"data": rgb})[0]), look.reliability)
        # The mouth's coarse shape outlasts compression that leaves SFace with nothing.
        return face, describe_mouth(look)
