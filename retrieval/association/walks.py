"""Whose each walk is, and the hits that it gives where no face does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from index.records.answers import GAIT, Role
from index.records.box import WHOLE_PICTURE
from index.records.evidence import Followed, Walk
from index.records.programme import Appearance
from index.records.spans import overlapping_pairs, subtract
from retrieval.association.cues.scene import Links
from retrieval.association.cues.sets import Features, Sets
from retrieval.association.nodes import Nodes
from retrieval.association.roles import SPILL_SECONDS

# The log-odds of one person for a face that rides on a walker's head, and for two who are seen apart at once.
ON_HEAD, APART = 8.0, -12.0
# Walkers are mostly passers-by, and one scene gives them all like masks, so gait must say this much more.
PASSERS_BY = -1.5
# Two are compared at this many moments of the time that they share, if that is at least this long.
MOMENTS, LEAST_SHARED_SECONDS = 5, 0.2


class BodyCue:
    name = "body"

    def __init__(self, nodes: Nodes) -> None:
        seen = [(n, node) for n, node in enumerate(nodes.all) if isinstance(node, Followed)]
        walks = [(n, node) for n, node in seen if isinstance(node, Walk)]
        links: dict[str, list[tuple[int, int, float]]] = {"on head": [], "apart": []}
        for one, other in overlapping_pairs(
            [walk.span for _, walk in walks], [each.span for _, each in seen]
        ):
            (n, walk), (m, beside) = walks[one], seen[other]
            shared = walk.span.within(beside.span)
            if m < n and shared.seconds >= LEAST_SHARED_SECONDS:
                times = np.linspace(shared.start, shared.end, MOMENTS)
                riding = sum(walk.box_at(time).is_headed_by(beside.box_at(time)) for time in times)
                if isinstance(beside, Walk) or not riding:
                    links["apart"].append((m, n, 2.0))
                elif riding >= MOMENTS - 1:
                    links["on head"].append((m, n, 2.0))
        self._links = [Links(name, nodes, own, most=1.0) for name, own in links.items()]
        self._is_walk = nodes.of_kind(Walk).astype(np.float32)

    def features(self, these: Sets, those: Sets) -> Features:
        on_head, apart = (each.features(these, those)[each.name] for each in self._links)
        both_walk = np.outer(these @ self._is_walk > 0, those @ self._is_walk > 0)
        return {self.name: ON_HEAD * on_head + APART * apart + PASSERS_BY * both_walk}


def with_walks(
    appearances: Sequence[Appearance], walks: Sequence[Walk], certainties: Sequence[float]
) -> Iterator[Appearance]:
    """A walker is silent, with their body's box, wherever they have no other role."""
    for each in appearances:
        walking = any(walk.span.overlap(each.span) for walk in walks)
        yield replace(each, cues=tuple(dict.fromkeys((*each.cues, GAIT)))) if walking else each
    for walk, certainty in zip(walks, certainties, strict=True):
        for span in subtract([walk.span], (each.span for each in appearances)):
            if span.seconds >= SPILL_SECONDS:
                box = walk.box_at(span.middle).within(WHOLE_PICTURE)
                yield Appearance(walk.shot, span, Role.SILENT, certainty, box, (GAIT,))
