import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from index.errors import RetrieveError
from retrieval.models import preparing
from retrieval.models.running import Network

PICTURE = np.random.default_rng(0).standard_normal((1, 200, 2, 3)).astype(np.float32)


@pytest.fixture
def model(tmp_path, monkeypatch):
    """One large layer of each kind that is quantised, and a convolution that cannot be."""
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    shapes = {"a": (200, 200, 1, 1), "b": (200,), "c": (200, 200, 2, 1), "d": (300, 600), "e": (300, 200)}
    random = np.random.default_rng(1)
    weights = [numpy_helper.from_array(random.standard_normal(s, np.float32), n) for n, s in shapes.items()]
    nodes = [
        helper.make_node("Conv", ["in", "a", "b"], ["pointwise"]),
        helper.make_node("Conv", ["pointwise", "c"], ["tall"]),
        helper.make_node("Flatten", ["tall"], ["flat"]),
        helper.make_node("Gemm", ["flat", "d"], ["dense"], transB=1),
        helper.make_node("MatMul", ["dense", "e"], ["out"]),
    ]
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in ("in", "out")]
    graph = helper.make_graph(nodes, "layers", *ends, weights)
    path = tmp_path / "model.onnx"
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8), path)
    return path


def test_integers_give_nearly_the_same_output(model):
    exact, rounded = (Network(lambda: model, integers=each).run(PICTURE)[0] for each in (False, True))
    assert 0 < np.linalg.norm(rounded - exact) < 0.05 * np.linalg.norm(exact)
    (kept,) = (model.parent / "cache").iterdir()
    assert [node.op_type for node in onnx.load(kept).graph.node].count("DynamicQuantizeMatMul") == 3


def test_a_model_is_prepared_once(model, monkeypatch):
    first = Network(lambda: model, integers=True).run(PICTURE)[0]
    monkeypatch.setattr(preparing, "prepare", pytest.fail)
    assert np.array_equal(Network(lambda: model, integers=True).run(PICTURE)[0], first)


def test_a_damaged_copy_in_the_cache_is_made_again(model):
    first = Network(lambda: model, integers=True).run(PICTURE)[0]
    (kept,) = (model.parent / "cache").iterdir()
    kept.write_bytes(b"")
    assert np.array_equal(Network(lambda: model, integers=True).run(PICTURE)[0], first)


def test_a_cache_that_cannot_be_written_does_no_harm(model):
    (model.parent / "cache").touch()
    assert Network(lambda: model, integers=True).run(PICTURE)[0].shape == (1, 200)


def test_a_damaged_model_is_named(model):
    model.write_bytes(b"half a model")
    with pytest.raises(RetrieveError, match=r"model\.onnx: not a usable model"):
        Network(lambda: model, integers=True).run(PICTURE)
