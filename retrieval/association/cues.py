"""The cues. Each gives log-odds that two sets of nodes are one person."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Protocol, TypeAlias

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit

from index.experts import pooling
from index.experts.calibration import EXPERTS
from index.records.box import Box
from index.records.evidence import Floats, Shot
from index.records.names import fits, name_key, name_words
from index.records.spans import Span, overlapping_pairs
from retrieval.association.cooccurrences import OUT_OF_SYNC, Cooccurrence
from retrieval.association.lips import MOTION_LOG_ODDS, is_photograph
from retrieval.association.naming import Claim, firm_claims
from retrieval.association.nodes import Groups, Nodes

# One row for each set of nodes, with a 1 for each member.
Sets: TypeAlias = csr_array
Link = tuple[int, int, float]

# The probability that a face and a voice are one person when never met, and when the voice is heard
# over that face alone; and the log-odds gained as the second lasts, over about this many seconds.
STRANGERS, COMPANIONS = 0.1, 0.8
CONSTANCY, CONSTANCY_SECONDS = 1.5, 10.0
# A narrator is heard over many faces, and one may match by chance, so each must do more to claim the voice.
PASSER_BY = 0.002
PRIOR = float(logit(STRANGERS))
# People are heard over their own silent pictures, so one co-occurrence, or a still mouth, says only so much.
COOCCURRENCE_LIMITS = -2.5, 7.0
STILL_MOUTH = -3.0
MOST_SYNCHRONY = 12.0
# Two live faces at once. Only the very same face, as on a video wall, outweighs this.
TWO_FACES = -10.5
# Two turns at once. The speech detector sometimes hears two in one.
TWO_VOICES = -7.0
SAME_SEAT, SEAT_OVERLAP, SEAT_MEMORY = 3.0, 0.4, 3
# Turns that the speech detector hears as one speaker or as two, within its own reach.
SAME_CHANNEL, OTHER_CHANNEL, CHANNEL_REACH_SECONDS = 4.0, -1.0, 6.0
SAME_NAME = 4.0
NEVER = -100.0


class Cue(Protocol):
    name: str

    def log_odds(self, these: Sets, those: Sets) -> Floats:
        """One row for each of these sets, and one column for each of those."""


class ExpertCue:
    """One expert's opinion of the sets' pooled embeddings."""

    def __init__(self, expert: str, nodes: Nodes) -> None:
        self._expert = EXPERTS[expert]
        self.name = self._expert.cue
        found = {
            node: s
            for node, embeddings in enumerate(nodes.embeddings)
            for s in embeddings
            if s.expert == expert
        }
        rows = [pooling.summands(embedding) for embedding in found.values()]
        self._sums = np.zeros((len(nodes), len(rows[0])), np.float32)
        self._sums[list(found)] = rows

    def log_odds(self, these: Sets, those: Sets) -> Floats:
        (ours, our_trust), (theirs, their_trust) = self._pool(these), self._pool(those)
        log_odds = np.zeros((len(ours), len(theirs)), np.float32)
        rows, columns = np.flatnonzero(our_trust), np.flatnonzero(their_trust)
        reliability = np.sqrt(np.outer(our_trust[rows], their_trust[columns]))
        log_odds[np.ix_(rows, columns)] = self._expert.log_odds(ours[rows] @ theirs[columns].T, reliability)
        return log_odds

    def _pool(self, sets: Sets) -> tuple[Floats, Floats]:
        sums = sets @ self._sums
        return pooling.direction(sums), pooling.reliability(sums)


class Links:
    """Log-odds between single nodes, summed over two sets up to a limit."""

    def __init__(self, name: str, nodes: Nodes, links: Iterable[Link], limits: tuple[float, float]) -> None:
        self.name, self._limits = name, limits
        one_way = _matrix(links, (len(nodes), len(nodes)))
        self._links = one_way + one_way.T

    def log_odds(self, these: Sets, those: Sets) -> Floats:
        return np.asarray((these @ self._links @ those.T).toarray().clip(*self._limits))


class ScreenTime:
    """The share of one set's speech that is heard over the other's face, which exposes reaction shots."""

    name = "screen time"

    def __init__(self, nodes: Nodes, cooccurrences: Sequence[Cooccurrence]) -> None:
        links = ((nodes.of_turn(m.turn), m.track, m.span.seconds * m.prominence) for m in cooccurrences)
        self._over = _matrix(links, (len(nodes), len(nodes)))
        self._speech = np.array([span.seconds for span in nodes.spans], np.float32) * nodes.is_heard

    def log_odds(self, these: Sets, those: Sets) -> Floats:
        ours, theirs = self._heard_over(these, those).toarray(), self._heard_over(those, these).T.toarray()
        return np.asarray(np.where(np.abs(ours) > np.abs(theirs), ours, theirs))

    def _heard_over(self, voices: Sets, faces: Sets) -> csr_array:
        log_odds = (voices @ self._over @ faces.T).tocoo()
        share = log_odds.data / (voices @ self._speech)[log_odds.row]
        constancy = CONSTANCY * share**2 * (1 - np.exp(-log_odds.data / CONSTANCY_SECONDS))
        least = np.where(voices @ (self._speech == 0), STRANGERS, PASSER_BY)[log_odds.row]
        log_odds.data = logit(least + (COMPANIONS - least) * share) - PRIOR + constancy
        return log_odds


class Tags:
    """Log-odds from what the sets' nodes are called: the worst of any clash, else the best of any match."""

    def __init__(self, name: str, nodes: Nodes, tagged: Iterable[tuple[int, int]], table: Floats) -> None:
        self.name = name
        self._tags = _matrix(((node, tag, 1.0) for node, tag in tagged), (len(nodes), len(table)))
        self._verdicts = [
            (log_odds, csr_array(table == log_odds, dtype=np.float32))
            for log_odds in np.unique(table)[::-1]
            if log_odds
        ]

    def log_odds(self, these: Sets, those: Sets) -> Floats:
        log_odds = np.zeros((these.shape[0], those.shape[0]), np.float32)
        for verdict, pairs in self._verdicts:
            log_odds[(these @ self._tags @ pairs @ (those @ self._tags).T).nonzero()] = verdict
        return log_odds


def gather_cues(nodes: Nodes, cooccurrences: Sequence[Cooccurrence], shots: Sequence[Shot]) -> list[Cue]:
    experts = sorted({embedding.expert for embeddings in nodes.embeddings for embedding in embeddings})
    synchrony = (
        (m.track, nodes.of_turn(m.turn), float(np.clip(m.synchrony, *COOCCURRENCE_LIMITS)))
        for m in cooccurrences
    )
    motion = (
        (m.track, nodes.of_turn(m.turn), float(np.clip(m.motion, *COOCCURRENCE_LIMITS)))
        for m in cooccurrences
    )
    live = {node: track.span for node, track in enumerate(nodes.tracks) if not is_photograph(track)}
    speech = {nodes.of_turn(position): turn.span for position, turn in enumerate(nodes.turns)}
    labels = {label: tag for tag, label in enumerate(sorted({label for label in nodes.labels if label}))}
    labelled = [(node, labels[label]) for node, label in enumerate(nodes.labels) if label]
    same_label = np.eye(len(labels), dtype=np.float32)
    return [
        *(ExpertCue(expert, nodes) for expert in experts),
        Links("synchrony", nodes, synchrony, (OUT_OF_SYNC, MOST_SYNCHRONY)),
        Links("lip motion", nodes, motion, (STILL_MOUTH, MOTION_LOG_ODDS[-1])),
        ScreenTime(nodes, cooccurrences),
        Links("camera view", nodes, _same_seats(nodes, shots), (0.0, SAME_SEAT)),
        Links("two faces", nodes, _simultaneous(live, TWO_FACES), (TWO_FACES, 0.0)),
        Links("two voices", nodes, _simultaneous(speech, TWO_VOICES), (TWO_VOICES, 0.0)),
        Links("continuity", nodes, _neighbouring_turns(nodes, shots), (2 * OTHER_CHANNEL, SAME_CHANNEL)),
        Tags("speakers", nodes, labelled, NEVER * (1 - 2 * same_label)),
    ]


def name_cue(nodes: Nodes, claims: Sequence[Claim], groups: Groups) -> Cue | None:
    """Different written names are different people. None if the groups already agree with the names."""
    tagged = {(claim.node, claim.mention.name) for claim in firm_claims(claims, groups)}
    names = {name: tag for tag, name in enumerate(sorted({name for _, name in tagged}))}
    table = np.zeros((len(names), len(names)), np.float32)
    for first, second in combinations(names, 2):
        if name_key(first) == name_key(second):
            table[names[first], names[second]] = SAME_NAME
        elif not fits(first, second):
            table[names[first], names[second]] = NEVER
    table += table.T + SAME_NAME * np.diag([len(name_words(name)) > 1 for name in names])
    holders, tags = np.array([(groups[node], names[name]) for node, name in tagged], int).reshape(-1, 2).T
    if not (table[np.ix_(tags, tags)] == np.where(holders[:, None] == holders, NEVER, SAME_NAME)).any():
        return None
    return Tags("name", nodes, [(node, names[name]) for node, name in tagged], table)


def _matrix(links: Iterable[Link], shape: tuple[int, int]) -> csr_array:
    rows, columns, values = np.array(list(links)).reshape(-1, 3).T
    return csr_array((values, (rows.astype(int), columns.astype(int))), shape=shape, dtype=np.float32)


def _same_seats(nodes: Nodes, shots: Sequence[Shot]) -> Iterator[Link]:
    """Link each face to the last few that were in its place, in the same camera view."""
    earlier: dict[int, list[tuple[int, Box]]] = defaultdict(list)
    for node, track in enumerate(nodes.tracks):
        box, view = track.box_at(track.span.middle), shots[track.shot].view
        seated = [other for other, seat in earlier[view][-20 * SEAT_MEMORY :] if seat.iou(box) > SEAT_OVERLAP]
        yield from ((other, node, SAME_SEAT) for other in seated[-SEAT_MEMORY:])
        earlier[view].append((node, box))


def _simultaneous(spans: dict[int, Span], log_odds: float) -> Iterator[Link]:
    """Link nodes that are there at once: fully from a second, since a dissolve overlaps for a moment."""
    nodes, times = list(spans), list(spans.values())
    for one, other in overlapping_pairs(times, times):
        if one < other:
            yield nodes[one], nodes[other], log_odds * min(1.0, times[one].overlap(times[other]))


def _neighbouring_turns(nodes: Nodes, shots: Sequence[Shot]) -> Iterator[Link]:
    cuts = np.array([shot.span.start for shot in shots])
    for one, turn in enumerate(nodes.turns):
        for other in range(one + 1, len(nodes.turns)):
            later = nodes.turns[other]
            gap = later.span.start - turn.span.end
            if gap >= CHANNEL_REACH_SECONDS or turn.channel is None:
                break
            log_odds = SAME_CHANNEL if later.channel == turn.channel else OTHER_CHANNEL
            # The detector often misses a change of speaker at a cut.
            if log_odds > 0 and np.ptp(cuts.searchsorted([turn.span.middle, later.span.middle])):
                log_odds /= 4
            yield (
                nodes.of_turn(one),
                nodes.of_turn(other),
                log_odds * (1 - max(gap, 0.0) / CHANNEL_REACH_SECONDS / 2),
            )
