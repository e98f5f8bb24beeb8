"""Where a face is on screen during a turn."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from index.spans import Span, overlapping_pairs
from retrieval.association.nodes import Nodes
from retrieval.lips.odds import lip_odds

# Log-odds over this, of both synchrony and motion, are a mouth that plainly speaks or plainly moves.
IN_SYNC, MOVING = 1.0, -0.5
# Where mouths move during speech but under this share of that time is in sync, the sound is dubbed.
UNDUBBED_SHARE = 0.15
# A second voice halves what a mouth can be expected to match.
OVERLAP_DISCOUNT = 0.7


@dataclass(frozen=True)
class Meeting:
    track: int
    turn: int
    span: Span
    # Log-odds that this mouth makes this turn's sound.
    lips: float
    # The face's claim on the viewer's attention, among the faces seen during the turn: 0..1.
    prominence: float


def find_meetings(nodes: Nodes, without: Collection[str] = ()) -> list[Meeting]:
    spans = [turn.span for turn in nodes.turns]
    pairs = sorted(overlapping_pairs([track.span for track in nodes.tracks], spans))
    shared = [nodes.tracks[track].span.within(spans[turn]) for track, turn in pairs]
    odds = [lip_odds(nodes.tracks[track], span) for (track, _), span in zip(pairs, shared, strict=True)]

    in_sync = {turn for (_, turn), lips in zip(pairs, odds, strict=True) if lips.synchrony > IN_SYNC}
    moving = {turn for (_, turn), lips in zip(pairs, odds, strict=True) if lips.motion > MOVING}
    synced_share = sum(spans[turn].seconds for turn in in_sync) / (
        sum(spans[turn].seconds for turn in moving) or 1
    )
    trust = min(1.0, synced_share / UNDUBBED_SHARE)

    overlapped: dict[int, float] = defaultdict(float)
    for turn, other in overlapping_pairs(spans, spans):
        if turn != other:
            overlapped[turn] += spans[turn].overlap(spans[other]) / spans[turn].seconds

    areas = [
        nodes.tracks[track].box_at(span.middle).area for (track, _), span in zip(pairs, shared, strict=True)
    ]
    rivals: dict[int, list[int]] = defaultdict(list)
    for position, (_, turn) in enumerate(pairs):
        rivals[turn].append(position)

    meetings = []
    for (track, turn), span, lips, area in zip(pairs, shared, odds, areas, strict=True):
        synchrony = lips.synchrony if lips.synchrony > 0 else lips.synchrony * trust
        synchrony *= 1 - OVERLAP_DISCOUNT * min(1.0, overlapped[turn])
        total = synchrony * ("synchrony" not in without) + lips.motion * ("lip motion" not in without)
        crowd = sum(areas[rival] * shared[rival].overlap(span) for rival in rivals[turn])
        meetings.append(Meeting(track, turn, span, total, area * span.seconds / crowd))
    return meetings
