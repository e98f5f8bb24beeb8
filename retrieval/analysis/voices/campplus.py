"""Describe voices with CAM++."""

from pathlib import Path

from index.experts.pooling import unit
from index.records.evidence import Embedding, Floats
from retrieval.analysis.voices.spectra import log_mel, speech_reliability
from retrieval.models.files import CAMPPLUS, fetch
from retrieval.models.running import Network

BANDS = 80


class CamPlusPlus:
    def __init__(self, models: Path | None) -> None:
        self._network = Network(lambda: fetch(CAMPPLUS, models))

    def describe(self, sound: Floats) -> Embedding:
        rows = log_mel(sound, BANDS)
        vector = self._network.run((rows - rows.mean(axis=0))[None])[0]
        return Embedding("campplus", unit(vector), speech_reliability(rows))
