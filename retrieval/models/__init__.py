"""ONNX models: where their files come from, how they are prepared and how they are run."""
