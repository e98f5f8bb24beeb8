"""Turn Whisper's weights, as OpenAI publishes them, into 8-bit ones for ONNX Runtime and CTranslate2.

CTranslate2's own converter needs torch and transformers to read them.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors import safe_open

from retrieval.models.whisper_encoder import encoder_graph

WEIGHTS, TOKENIZER, SETTINGS = "model.safetensors", "tokenizer.json", "generation_config.json"
# The width of one attention head, in every size of Whisper.
HEAD_WIDTH = 64
# The vocabulary ends with a token for each step of this many seconds.
TIME_STEP = 0.02


def convert(source: Path, target: Path, encoder: str) -> None:
    weights = _Weights(source / WEIGHTS)
    _, bands, _ = (first := weights["encoder.conv1.weight"]).shape
    heads = len(first) // HEAD_WIDTH
    graph = encoder_graph(lambda name: weights[f"encoder.{name}"], weights.layers("encoder"), heads)
    (target / encoder).write_bytes(graph)
    del graph
    # CTranslate2 only decodes, but it needs an encoder of at least one layer.
    spec = WhisperSpec(1, heads, weights.layers("decoder"), heads)
    weights.fill(spec.encoder.conv1, "encoder.conv1")
    weights.fill(spec.encoder.conv2, "encoder.conv2")
    _fill_stack(spec.encoder, weights, "encoder")
    _fill_stack(spec.decoder, weights, "decoder")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["decoder.embed_tokens.weight"]
    spec.register_vocabulary(_vocabulary(source / TOKENIZER, spec.get_vocabulary_size()))

    settings = json.loads((source / SETTINGS).read_bytes())
    spec.config.suppress_ids = settings["suppress_tokens"]
    spec.config.suppress_ids_begin = settings["begin_suppress_tokens"]
    spec.config.alignment_heads = settings["alignment_heads"]
    spec.config.lang_ids = sorted(settings.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize("int8_float32")
    spec.save(str(target))
    shutil.copyfile(source / TOKENIZER, target / TOKENIZER)
    (target / "preprocessor_config.json").write_text(json.dumps({"feature_size": bands}))


class _Weights:
    def __init__(self, path: Path) -> None:
        self._path = path
        with safe_open(path, "numpy") as file:
            self._names = set(file.keys())

    def __getitem__(self, name: str) -> NDArray[np.float16]:
        # Whisper was trained in half precision. That, and closing the file each time, save memory.
        with safe_open(self._path, "numpy") as file:
            return np.asarray(file.get_tensor(f"model.{name}"), np.float16)

    def layers(self, stack: str) -> int:
        return sum(name.startswith(f"model.{stack}.") and name.endswith("fc1.bias") for name in self._names)

    def fill(self, layer: Any, *names: str) -> None:
        """Several layers with one input become one. A key's projection has no bias."""
        parts = [self[f"{name}.weight"] for name in names]
        biases = [
            np.zeros(len(part), part.dtype) if name.endswith("k_proj") else self[f"{name}.bias"]
            for name, part in zip(names, parts, strict=True)
        ]
        layer.weight, layer.bias = np.concatenate(parts), np.concatenate(biases)

    def fill_norm(self, norm: Any, name: str) -> None:
        norm.gamma, norm.beta = self[f"{name}.weight"], self[f"{name}.bias"]


def _fill_stack(stack: Any, weights: _Weights, name: str) -> None:
    stack.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
    weights.fill_norm(stack.layer_norm, f"{name}.layer_norm")
    for number, layer in enumerate(stack.layer):
        here = f"{name}.layers.{number}"
        attentions = [(layer.self_attention, "self_attn", ("q k v", "out"))]
        if name == "decoder":
            attentions.append((layer.attention, "encoder_attn", ("q", "k v", "out")))  # type: ignore[arg-type]
        for attention, kind, groups in attentions:
            weights.fill_norm(attention.layer_norm, f"{here}.{kind}_layer_norm")
            for linear, group in zip(attention.linear, groups, strict=True):
                weights.fill(linear, *(f"{here}.{kind}.{part}_proj" for part in group.split()))
        weights.fill_norm(layer.ffn.layer_norm, f"{here}.final_layer_norm")
        weights.fill(layer.ffn.linear_0, f"{here}.fc1")
        weights.fill(layer.ffn.linear_1, f"{here}.fc2")


def _vocabulary(tokenizer: Path, size: int) -> list[str]:
    described = json.loads(tokenizer.read_bytes())
    numbers = described["model"]["vocab"] | {
        each["content"]: each["id"] for each in described["added_tokens"]
    }
    tokens = sorted(numbers, key=numbers.__getitem__)[:size]
    return tokens + [f"<|{step * TIME_STEP:.2f}|>" for step in range(size - len(tokens))]
