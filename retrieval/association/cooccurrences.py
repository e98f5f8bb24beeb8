"""Where a face is on screen during a turn, and what its lips say about it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from math import exp

from index.records.programme import Lags
from index.records.spans import Span, overlapping_pairs
from retrieval.association.lips import motion_log_odds, synchrony_log_odds
from retrieval.association.nodes import Nodes

# Log-odds of synchrony from which a mouth plainly makes the sound.
IN_SYNC = 2.0
# About one speaker in seven is dubbed, masked or out of sync, so a lack of synchrony says no more than this.
OUT_OF_SYNC = -1.9
# A second voice hides a match, so a mismatch then says this much less.
OVERLAP_DISCOUNT = 0.7


@dataclass(frozen=True)
class Cooccurrence:
    track: int
    turn: int
    span: Span
    # Log-odds that this mouth makes this turn's sound, if it is not dubbed.
    synchrony: float
    motion: float
    # The face's share of the turn among the faces seen with it, by size and lips; less if voices overlap.
    prominence: float

    @property
    def lips(self) -> float:
        return max(self.synchrony, OUT_OF_SYNC) + self.motion


def find_cooccurrences(nodes: Nodes, lags: Lags, without: Collection[str] = ()) -> list[Cooccurrence]:
    spans = [turn.span for turn in nodes.turns]
    overlapped: dict[int, float] = defaultdict(float)
    for turn, other in overlapping_pairs(spans, spans):
        if turn != other:
            overlapped[turn] += spans[turn].overlap(spans[other]) / spans[turn].seconds

    during = defaultdict(list)
    for turn, track in sorted(overlapping_pairs(spans, [track.span for track in nodes.tracks])):
        face = nodes.tracks[track]
        span = face.span.within(spans[turn])
        synchrony = 0.0 if "synchrony" in without else synchrony_log_odds(face, lags.tracks[track], span)
        if synchrony < 0:
            synchrony *= 1 - OVERLAP_DISCOUNT * min(1.0, overlapped[turn])
        motion = 0.0 if "lip motion" in without else motion_log_odds(face, span)
        during[turn].append(Cooccurrence(track, turn, span, synchrony, motion, 1 / (1 + overlapped[turn])))
    return [cooccurrence for rivals in during.values() for cooccurrence in _share_out(rivals, nodes)]


def _share_out(rivals: list[Cooccurrence], nodes: Nodes) -> list[Cooccurrence]:
    weights = [nodes.tracks[m.track].box_at(m.span.middle).height * exp(min(m.lips, IN_SYNC)) for m in rivals]
    crowds = [
        sum(weight * other.span.overlap(m.span) for other, weight in zip(rivals, weights, strict=True))
        for m in rivals
    ]
    return [
        replace(m, prominence=m.prominence * weight * m.span.seconds / crowd)
        for m, weight, crowd in zip(rivals, weights, crowds, strict=True)
    ]
