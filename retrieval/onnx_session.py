"""Run ONNX models the same way everywhere."""

from pathlib import Path

import onnxruntime

Session = onnxruntime.InferenceSession


def open_session(model: Path | bytes) -> Session:
    """A quiet session that runs on the calling thread; the pipeline spreads the work over the cores."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # Unpacking quantised weights once, at load, halves the cost of SFace.
    options.add_session_config_entry("session.disable_quant_qdq", "1")
    return Session(model, options, providers=["CPUExecutionProvider"])
