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
from index.records.evidence import Floats

if TYPE_CHECKING:
    from onnx import GraphProto

# Raise this when a fix or the quantising changes, so that models are prepared again.
PREPARED_VERSION = 2


class Network:
    """A model that is loaded on first use. It runs on the calling thread alone.

    `fix` changes its graph. With `integers` its large layers are quantised, which saves about a quarter.
    """

    def __init__(
        self,
        find: Callable[[], Path],
        fix: Callable[[GraphProto], None] | None = None,
        integers: bool = False,
    ) -> None:
        self._find, self._fix, self._integers = find, fix, integers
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
                    self._session = self._open_prepared(path) if self._fix or self._integers else _open(path)
                # The runtime's and protobuf's errors have no narrower base.
                except Exception as error:
                    raise RetrieveError(f"{path}: not a usable model file. Copy it again.") from error
                self._input = self._session.get_inputs()[0].name
            return self._session

    def _open_prepared(self, path: Path) -> onnxruntime.InferenceSession:
        """From the user's cache if possible."""
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        name = f"{digest}-{PREPARED_VERSION}{getattr(self._fix, '__name__', '')}.onnx"
        kept = platformdirs.user_cache_path("retrieve", appauthor=False) / name
        # A copy that is missing, or was cut short by a loss of power, is made again.
        with suppress(Exception):
            return _open(kept)
        from retrieval.models.preparing import prepare

        prepared = prepare(path.read_bytes(), self._fix, self._integers)
        with suppress(OSError):
            kept.parent.mkdir(parents=True, exist_ok=True)
            (part := kept.with_suffix(f".{os.getpid()}")).write_bytes(prepared)
            part.replace(kept)
        return _open(prepared)


def _open(model: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    # Each model's arena would keep its largest input's memory for good: 200 MB in all, for no gain in speed.
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
