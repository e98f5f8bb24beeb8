"""Describe voices with CAM++."""

from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path

import numpy as np

from index.evidence import Sample
from index.spans import Span
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack
from retrieval.onnx_session import open_session
from retrieval.samples import unit
from retrieval.voices.spectra import log_mel, speech_reliability

MIN_SECONDS = 0.3


class CamPlusPlus:
    def __init__(self, path: Path) -> None:
        self._session = open_session(path)

    def describe(
        self, soundtrack: Soundtrack, voices: Sequence[Sequence[Span]], workers: Executor
    ) -> list[tuple[Sample, ...]]:
        return list(workers.map(lambda spans: self._describe(soundtrack, spans), voices))

    def _describe(self, soundtrack: Soundtrack, spans: Sequence[Span]) -> tuple[Sample, ...]:
        sound = np.concatenate([soundtrack.read(span) for span in spans])
        if len(sound) < MIN_SECONDS * SAMPLE_RATE or not sound.any():
            return ()
        rows = log_mel(sound, 80)
        features = (rows - rows.mean(axis=0))[None]
        vector = self._session.run(None, {self._session.get_inputs()[0].name: features})[0]
        return (Sample("campplus", unit(vector), speech_reliability(rows)),)
