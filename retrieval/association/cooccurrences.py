"""Where a face is on screen during a turn, and what its lips say about it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace

from index.records.spans import Span, overlapping_pairs
from retrieval.association.lag import LagModel
from retrieval.association.lips import is_photograph, motion_log_odds
from retrieval.association.nodes import Nodes

# Log-odds of synchrony from which a mouth plainly makes the sound.
IN_SYNC = 2.0


@dataclass(frozen=True)
class Cooccurrence:
    track: int
    turn: int
    span: Span
    # Log-odds that this mouth makes this turn's sound, if it is not dubbed.
    synchrony: float
    motion: float
    # The face's share of the turn among the live faces seen with it, by size; less if voices overlap.
    prominence: float
    # The most synchrony that another face has with the turn at the same time.
    rival: float = 0.0


def find_cooccurrences(nodes: Nodes, lags: LagModel, without: Collection[str] = ()) -> list[Cooccurrence]:
    spans = [turn.span for turn in nodes.turns]
    overlapped: dict[int, float] = defaultdict(float)
    for turn, other in overlapping_pairs(spans, spans):
        if turn != other:
            overlapped[turn] += spans[turn].overlap(spans[other]) / spans[turn].seconds

    during, live = defaultdict(list), [not is_photograph(track) for track in nodes.tracks]
    for turn, track in sorted(overlapping_pairs(spans, [track.span for track in nodes.tracks])):
        face = nodes.tracks[track]
        span, share = face.span.within(spans[turn]), 1 / (1 + overlapped[turn])
        synchrony = 0.0 if "synchrony" in without else lags.synchrony(track, span)
        motion = 0.0 if "lip motion" in without else motion_log_odds(face, span)
        # A second voice hides a match, so a mismatch then says less.
        synchrony *= share**2 if synchrony < 0 else 1
        during[turn].append(Cooccurrence(track, turn, span, synchrony, motion, share * live[track]))
    return [each for rivals in during.values() for each in _share_out(rivals, nodes)]


def _share_out(rivals: list[Cooccurrence], nodes: Nodes) -> list[Cooccurrence]:
    sizes = [nodes.tracks[m.track].box_at(m.span.middle).area * bool(m.prominence) for m in rivals]
    shared = []
    for m, size in zip(rivals, sizes, strict=True):
        together = [other.span.overlap(m.span) / m.span.seconds for other in rivals]
        crowd = sum(area * share for area, share in zip(sizes, together, strict=True))
        others = (
            other.synchrony * share for other, share in zip(rivals, together, strict=True) if other is not m
        )
        shared.append(replace(m, prominence=size and m.prominence * size / crowd, rival=max([0.0, *others])))
    return shared
