"""Cues from the experts' embeddings."""

import numpy as np
from numpy.typing import NDArray

from index.experts.calibration import EXPERTS, LINKING, voice_outweighed
from index.experts.pooling import Pool
from index.records.evidence import Floats
from retrieval.association.cues.sets import Cue, Features, Sets
from retrieval.association.nodes import Nodes


class ExpertCue:
    """One expert's opinion of the sets' pooled embeddings."""

    def __init__(self, expert: str, nodes: Nodes) -> None:
        self._expert, self.name = expert, EXPERTS[expert].cue
        found = {
            n: Pool.of(e).sums for n, own in enumerate(nodes.embeddings) for e in own if e.expert == expert
        }
        self._sums = np.zeros((len(nodes), max(map(len, found.values()))), np.float32)
        self._sums[list(found)] = list(found.values())

    def knows(self, sets: Sets) -> NDArray[np.bool_]:
        return np.asarray(sets @ self._sums[:, 0] > 0)

    def features(self, these: Sets, those: Sets) -> Features:
        return {self._expert: self.log_odds(these, those)}

    def log_odds(self, these: Sets, those: Sets) -> Floats:
        ours, theirs = these @ self._sums, those @ self._sums
        rows, columns = np.flatnonzero(ours[:, 0]), np.flatnonzero(theirs[:, 0])
        log_odds = np.zeros((len(ours), len(theirs)), np.float32)
        log_odds[np.ix_(rows, columns)] = EXPERTS[self._expert].compare(
            Pool(ours[rows]), Pool(theirs[columns])
        )
        return log_odds


class OtherFace:
    """A voice may be an interpreter's, so its likeness says less where the faces plainly differ."""

    name = "other face"

    def __init__(self, face: ExpertCue, voice: ExpertCue) -> None:
        self._face, self._voice = face, voice

    def features(self, these: Sets, those: Sets) -> Features:
        rows, columns = (
            np.flatnonzero(self._face.knows(sets) & self._voice.knows(sets)) for sets in (these, those)
        )
        outweighed = np.zeros((these.shape[0], those.shape[0]), np.float32)
        if len(rows) and len(columns):
            face, voice = (cue.log_odds(these[rows], those[columns]) for cue in (self._face, self._voice))
            outweighed[np.ix_(rows, columns)] = voice_outweighed(face, voice)
        return {self.name: -outweighed}


def likeness_cues(nodes: Nodes) -> list[Cue]:
    experts = sorted({embedding.expert for embeddings in nodes.embeddings for embedding in embeddings})
    looks = {expert: ExpertCue(expert, nodes) for expert in experts}
    cues: list[Cue] = [*looks.values()]
    sure = {cue.name: cue for expert, cue in looks.items() if expert in LINKING}
    if "face" in sure and "voice" in sure:
        cues.append(OtherFace(sure["face"], sure["voice"]))
    return cues
