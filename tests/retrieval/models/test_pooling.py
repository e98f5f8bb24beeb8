import numpy as np
import onnx
from onnx import TensorProto, helper

from retrieval.analysis.voices.campplus import average_what_is_there
from retrieval.models.running import Network


def test_a_short_last_window_is_averaged_over_its_own_length(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path)
    pool = helper.make_node(
        "AveragePool", ["in"], ["out"], kernel_shape=[4], strides=[4], ceil_mode=1, count_include_pad=1
    )
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in ("in", "out")]
    opsets = [helper.make_opsetid("", 13)]
    model = helper.make_model(helper.make_graph([pool], "pool", *ends), opset_imports=opsets, ir_version=8)
    onnx.save(model, tmp_path / "model.onnx")
    network = Network(lambda: tmp_path / "model.onnx", average_what_is_there)
    assert network.run(np.ones((1, 1, 5), np.float32))[0].tolist() == [[[1, 1]]]
