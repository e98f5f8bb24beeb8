"""Cues from the experts' embeddings."""

import numpy as np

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
        self._last: tuple[Sets, Sets, Floats] | None = None

    def features(self, these: Sets, those: Sets) -> Features:
        return {self._expert: self.log_odds(these, those)}

    def log_odds(self, these: Sets, those: Sets) -> Floats:
        """The last answer is kept, since another cue asks for it again."""
        if self._last and self._last[0] is these and self._last[1] is those:
            return self._last[2]
        ours, theirs = these @ self._sums, those @ self._sums
        rows, columns = np.flatnonzero(ours[:, 0]), np.flatnonzero(theirs[:, 0])
        log_odds = np.zeros((len(ours), len(theirs)), np.float32)
        log_odds[np.ix_(rows, columns)] = EXPERTS[self._expert].compare(
            Pool(ours[rows]), Pool(theirs[columns])
        )
        self._last = these, those, log_odds
        return log_odds


class OtherFace:
    """A voice may be an interpreter's, so its likeness says less where the faces plainly differ."""

    name = "other face"

    def __init__(self, face: ExpertCue, voice: ExpertCue) -> None:
        self._face, self._voice = face, voice

    def features(self, these: Sets, those: Sets) -> Features:
        face, voice = (cue.log_odds(these, those) for cue in (self._face, self._voice))
        return {self.name: -voice_outweighed(face, voice)}


def likeness_cues(nodes: Nodes) -> list[Cue]:
    experts = sorted({embedding.expert for embeddings in nodes.embeddings for embedding in embeddings})
    looks = {expert: ExpertCue(expert, nodes) for expert in experts}
    cues: list[Cue] = [*looks.values()]
    sure = {cue.name: cue for expert, cue in looks.items() if expert in LINKING}
    if "face" in sure and "voice" in sure:
        cues.append(OtherFace(sure["face"], sure["voice"]))
    return cues
