"""From a video to the people in it. The names here are the Python API, imported on first use."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from retrieval.api import *  # noqa: F403

# ONNX Runtime and the hub's client would report their use. Each reads its switch once, when it is imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")


def __getattr__(name: str) -> object:
    # Submodules are asked for here first, and must not bring the library with them.
    if name[:1].isupper() or name == "__all__":
        return getattr(import_module("retrieval.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
