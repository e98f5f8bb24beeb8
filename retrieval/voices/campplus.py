"""Describe voices with CAM++."""

from pathlib import Path

from index.evidence import Floats, Sample
from retrieval.onnx_session import open_session
from retrieval.samples import unit
from retrieval.voices.spectra import log_mel, speech_reliability

BANDS = 80


class CamPlusPlus:
    def __init__(self, path: Path) -> None:
        self._session = open_session(path)

    def describe(self, sound: Floats) -> Sample:
        rows = log_mel(sound, BANDS)
        vector = self._session.run(
            None, {self._session.get_inputs()[0].name: (rows - rows.mean(axis=0))[None]}
        )[0]
        return Sample("campplus", unit(vector), speech_reliability(rows))
