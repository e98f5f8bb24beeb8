"""Describe voices with CAM++."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from index.experts.pooling import unit
from index.records.evidence import Embedding, Floats
from retrieval.analysis.voices.spectra import log_mel, speech_reliability
from retrieval.models.files import CAMPPLUS, fetch
from retrieval.models.running import Network

if TYPE_CHECKING:
    from onnx import GraphProto

BANDS = 80


def average_what_is_there(graph: GraphProto) -> None:
    """Before 1.29, ONNX Runtime divides a last, short window by its full length if padding is to count.

    The model has no padding, so leaving it out changes nothing else.
    """
    for node in graph.node:
        for attribute in node.attribute:
            if (node.op_type, attribute.name) == ("AveragePool", "count_include_pad"):
                attribute.i = 0


class CamPlusPlus:
    def __init__(self, models: Path | None) -> None:
        self._network = Network(lambda: fetch(CAMPPLUS, models), average_what_is_there)

    def describe(self, sound: Floats) -> Embedding:
        rows = log_mel(sound, BANDS)
        vector = self._network.run((rows - rows.mean(axis=0))[None])[0]
        return Embedding("campplus", unit(vector), speech_reliability(rows))
