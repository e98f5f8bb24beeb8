"""Whisper's encoder as an ONNX graph.

CTranslate2 writes out each layer's whole attention matrix, which ONNX Runtime's fused attention never does.
That saves a quarter of the encoder's time and most of its memory.
"""

from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from retrieval.models.preparing import integer_product

Weights = Callable[[str], NDArray[np.float16]]
MICROSOFT = "com.microsoft"


def encoder_graph(weights: Weights, layers: int, heads: int) -> bytes:
    """From spectra, as windows by bands by frames, to the states that the decoder attends to."""
    graph = _Graph(weights)
    states = "spectra"
    for name, stride in (("conv1", 1), ("conv2", 2)):
        states = graph.node("Conv", states, *graph.layer(name), pads=[1, 1], strides=[stride])
        states = graph.node("Gelu", states, domain=MICROSOFT)
    states = graph.node("Transpose", states, perm=[0, 2, 1])
    states = graph.node("Add", states, graph.constant("embed_positions.weight"))
    for layer in (f"layers.{number}" for number in range(layers)):
        normed = graph.node("LayerNormalization", states, *graph.layer(f"{layer}.self_attn_layer_norm"))
        asked = (graph.linear(normed, f"{layer}.self_attn.{part}_proj") for part in "qkv")
        attended = graph.node("MultiHeadAttention", *asked, domain=MICROSOFT, num_heads=heads)
        states = graph.node("Add", states, graph.linear(attended, f"{layer}.self_attn.out_proj"))
        normed = graph.node("LayerNormalization", states, *graph.layer(f"{layer}.final_layer_norm"))
        wide = graph.node("Gelu", graph.linear(normed, f"{layer}.fc1"), domain=MICROSOFT)
        # This input has outliers, and in integers it would double the error of the whole encoder.
        matrix, bias = graph.constant(f"{layer}.fc2.weight", turned=True), graph.constant(f"{layer}.fc2.bias")
        states = graph.node("Add", states, graph.node("Add", graph.node("MatMul", wide, matrix), bias))
    return graph.serialised(graph.node("LayerNormalization", states, *graph.layer("layer_norm")))


class _Graph:
    def __init__(self, weights: Weights) -> None:
        self._weights, self._names = weights, map(str, count())
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        self._nodes.append(helper.make_node(kind, inputs, [out := next(self._names)], **attributes))
        return out

    def constant(self, name: str, turned: bool = False) -> str:
        values = self._weights(name).astype(np.float32)
        self._constants.append(numpy_helper.from_array(values.T if turned else values, name))
        return name

    def layer(self, name: str) -> tuple[str, str]:
        return self.constant(f"{name}.weight"), self.constant(f"{name}.bias")

    def linear(self, source: str, name: str) -> str:
        bias = [] if name.endswith("k_proj") else [self.constant(f"{name}.bias")]
        matrix = self._weights(f"{name}.weight").T.astype(np.float32)
        node, constants = integer_product(source, matrix, bias, out := next(self._names))
        self._nodes.append(node)
        self._constants += constants
        return out

    def serialised(self, output: str) -> bytes:
        inputs, outputs = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in ("spectra", output)
        )
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT, 1)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())
