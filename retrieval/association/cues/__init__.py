"""The cues. Each gives features of two sets of nodes, which the fitted weights turn into log-odds."""

from collections.abc import Sequence

from index.records.evidence import Shot
from retrieval.association.cooccurrences import Cooccurrence
from retrieval.association.cues.labels import label_cues
from retrieval.association.cues.likeness import likeness_cues
from retrieval.association.cues.scene import Prior, scene_cues
from retrieval.association.cues.sets import Cue
from retrieval.association.nodes import Nodes


def gather_cues(nodes: Nodes, cooccurrences: Sequence[Cooccurrence], shots: Sequence[Shot]) -> list[Cue]:
    return [Prior(), *likeness_cues(nodes), *scene_cues(nodes, cooccurrences, shots), *label_cues(nodes)]
