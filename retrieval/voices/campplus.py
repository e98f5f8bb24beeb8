"""Describe voices with CAM++."""

from pathlib import Path

from index.evidence import Floats, Sample
from retrieval.networks.files import CAMPPLUS, fetch
from retrieval.networks.running import Network
from retrieval.samples import unit
from retrieval.voices.spectra import log_mel, speech_reliability

BANDS = 80


class CamPlusPlus:
    def __init__(self, models: Path | None) -> None:
        self._network = Network(lambda: fetch(CAMPPLUS, models))

    def describe(self, sound: Floats) -> Sample:
        rows = log_mel(sound, BANDS)
        vector = self._network.run((rows - rows.mean(axis=0))[None])[0]
        return Sample("campplus", unit(vector), speech_reliability(rows))
