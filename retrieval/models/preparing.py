"""Rewrite a model so that it runs faster. This is done once, since it takes about a second."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import onnxruntime
from onnx import GraphProto, NodeProto, TensorProto, helper, numpy_helper

from index.records.evidence import Floats

# Below this many weights, turning the input into integers costs more than it saves.
LEAST_WEIGHTS = 30_000
# Weights get seven bits. With eight, a sum of two products overflows on processors without VNNI.
LARGEST_WEIGHT = 63


def prepare(original: bytes, fix: Callable[[GraphProto], None] | None, integers: bool) -> bytes:
    model = onnx.load_from_string(original)
    if fix:
        fix(model.graph)
    if integers:
        model = _folded(model)
        _Quantiser(model.graph).rewrite()
    return bytes(model.SerializeToString())


def _folded(model: onnx.ModelProto) -> onnx.ModelProto:
    """With its constants worked out, so that each layer has plain weights."""
    with TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.add_session_config_entry("session.disable_quant_qdq", "1")
        options.optimized_model_filepath = path = str(Path(folder, "folded.onnx"))
        onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
        return onnx.load(path)


class _Quantiser:
    """Moves the large matrix products to integers. Inputs are scaled as they come, so nothing is calibrated.

    The runtime's own quantiser does the same, but turns convolutions into an operator that is no faster.
    """

    def __init__(self, graph: GraphProto) -> None:
        self._graph = graph
        self._weights = {tensor.name: tensor for tensor in graph.initializer}

    def rewrite(self) -> None:
        nodes = [new for node in self._graph.node for new in self._replacement(node) or [node]]
        used = {name for node in nodes for name in node.input}
        for name in {name for node in self._graph.node for name in node.input} - used:
            self._graph.initializer.remove(self._weights[name])
        del self._graph.node[:]
        self._graph.node.extend(nodes)

    def _replacement(self, node: NodeProto) -> list[NodeProto]:
        if len(node.input) < 2 or node.input[1] not in self._weights:
            return []
        weights = numpy_helper.to_array(self._weights[node.input[1]])
        if weights.size < LEAST_WEIGHTS:
            return []
        given = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
        source, _, *bias = node.input
        out = node.output[0]
        if node.op_type == "MatMul" and weights.ndim == 2:
            return [self._product(source, weights, bias, out)]
        if node.op_type == "Gemm" and (given.get("alpha", 1), given.get("transA", 0)) == (1, 0):
            return [self._product(source, weights.T if given.get("transB") else weights, bias, out)]
        pointwise = weights.shape[2:] == (1, 1) and given.get("group", 1) == 1
        if node.op_type == "Conv" and pointwise and max(given.get("strides", [1])) == 1:
            return [
                helper.make_node("Transpose", [source], [f"{out}_pixels"], perm=[0, 2, 3, 1]),
                self._product(f"{out}_pixels", weights[:, :, 0, 0].T, bias, f"{out}_product"),
                helper.make_node("Transpose", [f"{out}_product"], [out], perm=[0, 3, 1, 2]),
            ]
        return []

    def _product(self, source: str, weights: Floats, bias: list[str], out: str) -> NodeProto:
        node, constants = integer_product(source, weights, bias, out)
        self._graph.initializer.extend(constants)
        return node


def integer_product(
    source: str, weights: Floats, bias: list[str], out: str
) -> tuple[NodeProto, list[TensorProto]]:
    """A node that multiplies by the weights in integers, and the constants that it needs."""
    scales = np.abs(weights).max(axis=0).clip(1e-12) / LARGEST_WEIGHT
    parts = {f"{out}_weights": np.round(weights / scales).astype(np.int8), f"{out}_scales": scales}
    node = helper.make_node(
        "DynamicQuantizeMatMul", [source, *parts, "", *bias], [out], domain="com.microsoft"
    )
    return node, [numpy_helper.from_array(part, name) for name, part in parts.items()]
