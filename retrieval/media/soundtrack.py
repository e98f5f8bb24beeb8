"""A file's sound, spooled to disk so that memory does not grow with its length."""

import tempfile
import threading
from typing import Self

import numpy as np
from numpy.typing import NDArray

from index.records.evidence import Floats
from index.records.spans import Span

SAMPLE_RATE = 16_000
_SAMPLE_BYTES = 2


class Soundtrack:
    """16 kHz mono on the file's clock. Any stretch can be read from any thread; gaps are silent."""

    def __init__(self) -> None:
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115 - closed on leaving the context
        self._lock = threading.Lock()
        self._length = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    @property
    def seconds(self) -> float:
        return self._length / SAMPLE_RATE

    def write(self, time: float, samples: NDArray[np.int16], mixed_in: bool = False) -> None:
        position = round(time * SAMPLE_RATE)
        samples, position = samples[max(0, -position) :], max(0, position)
        with self._lock:
            if mixed_in:
                self._spool.seek(position * _SAMPLE_BYTES)
                there = np.frombuffer(self._spool.read(samples.nbytes).ljust(samples.nbytes, b"\0"), np.int16)
                samples = (there.astype(np.int32) + samples).clip(-32768, 32767).astype(np.int16)
            self._spool.seek(position * _SAMPLE_BYTES)
            self._spool.write(samples.tobytes())
            self._length = max(self._length, position + len(samples))

    def read(self, span: Span) -> Floats:
        """Samples in -1..1, with silence for any part of the span that lies outside the sound."""
        first = round(span.start * SAMPLE_RATE)
        sound = np.zeros(round(span.seconds * SAMPLE_RATE), np.float32)
        inside = sound[max(0, -first) :]
        with self._lock:
            self._spool.seek(max(0, first) * _SAMPLE_BYTES)
            stored = np.frombuffer(self._spool.read(len(inside) * _SAMPLE_BYTES), np.int16)
        inside[: len(stored)] = stored / np.float32(32768)
        return sound
