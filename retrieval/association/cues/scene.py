"""Cues from how a scene is shot and heard: lips, screen time, seats and the speech detector."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from index.records.box import Box
from index.records.evidence import Floats, Shot
from index.records.spans import Span, overlapping_pairs
from retrieval.association.cooccurrences import Cooccurrence
from retrieval.association.cues.sets import Cue, Features, Link, Sets, both_ways, summed
from retrieval.association.lips import is_photograph, lip_features
from retrieval.association.nodes import Nodes

# People are heard over their own silent pictures, so one co-occurrence says only so much.
COOCCURRENCE_LIMITS = -4.0, 10.0
# A face is in an earlier one's seat if their boxes overlap this much. The last few in a seat are remembered.
SEAT_OVERLAP, SEAT_MEMORY = 0.4, 3
# The speech detector tells voices apart within this reach.
CHANNEL_REACH_SECONDS = 6.0
# A face that fills this share of the picture's height is what the shot is about.
CLOSE_UP = 0.25


class Prior:
    """Two sets are two people unless something says otherwise."""

    name = "prior"

    def features(self, these: Sets, those: Sets) -> Features:
        return {"strangers": np.ones((these.shape[0], those.shape[0]), np.float32)}


class Links:
    """Links between single nodes, summed over two sets. Many say less than their sum."""

    def __init__(self, name: str, nodes: Nodes, links: Iterable[Link], most: float = np.inf) -> None:
        self.name, self._links, self._most = name, both_ways(links, nodes), most

    def features(self, these: Sets, those: Sets) -> Features:
        return {self.name: summed(self._links, these, those, self._worth)}

    def _worth(self, sums: Floats) -> Floats:
        return np.asarray(np.minimum(np.log(1 + sums), self._most))


class LipCue:
    """What one measure of the lips says, over all the co-occurrences of two sets."""

    def __init__(self, name: str, nodes: Nodes, said: Iterable[tuple[Cooccurrence, float]]) -> None:
        self.name, (least, most) = name, COOCCURRENCE_LIMITS
        self._links = both_ways(
            ((m.track, nodes.of_turn(m.turn), min(max(x, least), most)) for m, x in said), nodes
        )

    def features(self, these: Sets, those: Sets) -> Features:
        return lip_features(self.name, summed(self._links, these, those))


class ScreenTime:
    """The share of one set's speech that is heard over the other's face, which exposes reaction shots."""

    name = "screen time"

    def __init__(self, nodes: Nodes, cooccurrences: Sequence[Cooccurrence]) -> None:
        sizes = [min(1.0, float(track.boxes[:, 3].mean()) / CLOSE_UP) for track in nodes.tracks]
        links = (
            (nodes.of_turn(m.turn), m.track, m.span.seconds * m.prominence * sizes[m.track])
            for m in cooccurrences
        )
        self._over = both_ways(links, nodes)
        self._speech = np.array([span.seconds for span in nodes.spans], np.float32) * nodes.is_heard

    def features(self, these: Sets, those: Sets) -> Features:
        spoken = np.add.outer(these @ self._speech, those @ self._speech).clip(1e-3)
        return {self.name: np.sqrt(summed(self._over, these, those) / spoken)}


def scene_cues(nodes: Nodes, cooccurrences: Sequence[Cooccurrence], shots: Sequence[Shot]) -> list[Cue]:
    live = {node: track.span for node, track in enumerate(nodes.tracks) if not is_photograph(track)}
    heard = {nodes.of_turn(n): turn.span for n, turn in enumerate(nodes.turns)}
    cues: list[Cue] = []
    if cooccurrences:
        rivals = (
            (m.track, nodes.of_turn(m.turn), max(0.0, m.rival - max(0.0, m.synchrony))) for m in cooccurrences
        )
        cues += [
            LipCue("synchrony", nodes, ((m, m.synchrony) for m in cooccurrences)),
            LipCue("lip motion", nodes, ((m, m.motion) for m in cooccurrences)),
            Links("rival", nodes, rivals),
            ScreenTime(nodes, cooccurrences),
        ]
    cues += [
        Links("camera view", nodes, _same_seats(nodes, shots), most=1.0),
        Links("two faces", nodes, _simultaneous(live), most=1.0),
        Links("two voices", nodes, _simultaneous(heard), most=1.0),
        Links("continuity", nodes, _neighbouring_turns(nodes, shots)),
    ]
    return cues


def _same_seats(nodes: Nodes, shots: Sequence[Shot]) -> Iterator[Link]:
    """Link each face to the last few that were in its place, in the same camera view."""
    earlier: dict[int, list[tuple[int, Box]]] = defaultdict(list)
    for node, track in enumerate(nodes.tracks):
        box, view = track.box_at(track.span.middle), shots[track.shot].view
        seated = [other for other, seat in earlier[view][-20 * SEAT_MEMORY :] if seat.iou(box) > SEAT_OVERLAP]
        yield from ((other, node, 1.0) for other in seated[-SEAT_MEMORY:])
        earlier[view].append((node, box))


def _simultaneous(spans: dict[int, Span]) -> Iterator[Link]:
    """Link nodes that are there at once: fully from a second, since a dissolve overlaps for a moment."""
    nodes, times = list(spans), list(spans.values())
    for one, other in overlapping_pairs(times, times):
        if one < other:
            yield nodes[one], nodes[other], 2 * min(1.0, times[one].overlap(times[other]))


def _neighbouring_turns(nodes: Nodes, shots: Sequence[Shot]) -> Iterator[Link]:
    """Turns that the speech detector hears as one voice. Over a cut, that says nothing."""
    cuts = np.array([shot.span.start for shot in shots])
    shot_of = cuts.searchsorted([turn.span.middle for turn in nodes.turns])
    for one, turn in enumerate(nodes.turns):
        for other in range(one + 1, len(nodes.turns)):
            later = nodes.turns[other]
            gap = later.span.start - turn.span.end
            if gap >= CHANNEL_REACH_SECONDS or turn.channel is None:
                break
            if later.channel == turn.channel and shot_of[one] == shot_of[other]:
                yield nodes.of_turn(one), nodes.of_turn(other), 1 - max(gap, 0.0) / CHANNEL_REACH_SECONDS
