"""Load and run ONNX models the same way everywhere."""

from __future__ import annotations

import hashlib
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import onnxruntime
import platformdirs

from index.errors import RetrieveError
from index.evidence import Floats

if TYPE_CHECKING:
    from onnx import GraphProto

# Raise this when a fix changes, so that models are prepared again.
FIXES_VERSION = 1


class Network:
    """A model that is loaded on first use. It runs on the calling thread alone."""

    def __init__(self, find: Callable[[], Path], fix: Callable[[GraphProto], None] | None = None) -> None:
        self._find, self._fix = find, fix
        self._loading = threading.Lock()
        self._session: onnxruntime.InferenceSession | None = None
        self._input = ""

    def run(self, batch: Floats, outputs: list[str] | None = None) -> list[Floats]:
        return list(self._loaded().run(outputs, {self._input: batch}))

    def note(self, key: str) -> str:
        """An entry of the model's metadata."""
        return str(self._loaded().get_modelmeta().custom_metadata_map[key])

    def _loaded(self) -> onnxruntime.InferenceSession:
        with self._loading:
            if self._session is None:
                path = self._find()
                try:
                    self._session = _open(_fixed(path, self._fix) if self._fix else path)
                # The runtime's and protobuf's errors have no narrower base.
                except Exception as error:
                    raise RetrieveError(f"{path}: not a usable model file. Copy it again.") from error
                self._input = self._session.get_inputs()[0].name
            return self._session


def _open(model: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # Unpacking quantised weights once, at load, halves the cost of SFace.
    options.add_session_config_entry("session.disable_quant_qdq", "1")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _fixed(path: Path, fix: Callable[[GraphProto], None]) -> Path | bytes:
    """The fixed model, from the user's cache if possible, since importing onnx takes most of a second."""
    original = path.read_bytes()
    name = f"{hashlib.sha256(original).hexdigest()}-{FIXES_VERSION}.onnx"
    kept = platformdirs.user_cache_path("retrieve", appauthor=False) / name
    if os.access(kept, os.R_OK):
        return kept
    import onnx

    model = onnx.load_from_string(original)
    fix(model.graph)
    fixed: bytes = model.SerializeToString()
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        (part := kept.with_suffix(f".{os.getpid()}")).write_bytes(fixed)
        part.replace(kept)
    return fixed
