"""Describe faces with SFace."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from index.experts.pooling import unit
from index.records.evidence import Embedding
from retrieval.analysis.faces.detection import FaceCrop
from retrieval.analysis.faces.mouth_identity import describe_mouth
from retrieval.models.files import SFACE, fetch
from retrieval.models.running import Network

if TYPE_CHECKING:
    from onnx import GraphProto


def _speed_up(graph: "GraphProto") -> None:
    """Two changes that leave the output as it is."""
    from onnx import helper, numpy_helper

    # The file lists its weights as inputs, which keeps the runtime from folding them.
    inputs = [value for value in graph.input if value.name == "data"]
    del graph.input[:]
    graph.input.extend(inputs)

    # The runtime has no fast PRelu. Written as a * x + (1 - a) * relu(x), it stays among the convolutions.
    weights, nodes = {weight.name: weight for weight in graph.initializer}, []
    for node in graph.node:
        if node.op_type != "PRelu" or node.input[1] not in weights:
            nodes.append(node)
            continue
        slopes, out = numpy_helper.to_array(weights[node.input[1]]).reshape(-1, 1, 1, 1), node.output[0]
        nodes.append(helper.make_node("Relu", node.input[:1], [f"{out}_relu"]))
        for source, factor, part in (
            (node.input[0], slopes, f"{out}_a"),
            (f"{out}_relu", 1 - slopes, f"{out}_b"),
        ):
            graph.initializer.append(numpy_helper.from_array(factor, f"{part}_factor"))
            nodes.append(helper.make_node("Conv", [source, f"{part}_factor"], [part], group=len(slopes)))
        nodes.append(helper.make_node("Add", [f"{out}_a", f"{out}_b"], [out]))
    del graph.node[:]
    graph.node.extend(nodes)


class SFace:
    # Different people average 0.09, and one person in one shot stays far above this.
    different = 0.25

    def __init__(self, models: Path | None) -> None:
        self._network = Network(lambda: fetch(SFACE, models), _speed_up, integers=True)

    def describe(self, crop: FaceCrop) -> tuple[Embedding, ...]:
        rgb = crop.aligned[:, :, ::-1].transpose(2, 0, 1)[None].astype(np.float32, order="C")
        face = Embedding("sface", unit(self._network.run(rgb)[0]), crop.reliability)
        # The mouth's coarse shape outlasts compression that leaves SFace with nothing.
        return face, describe_mouth(crop)
