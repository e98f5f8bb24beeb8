"""The cues. Each gives features of two sets of nodes, which the fitted weights turn into log-odds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from index.experts.calibration import EXPERTS, LINKING, voice_outweighed
from index.experts.pooling import Pool
from index.records.box import Box
from index.records.evidence import Floats, Shot
from index.records.names import fits, identity_key, is_full, name_key
from index.records.spans import Span, overlapping_pairs
from retrieval.association.cooccurrences import Cooccurrence
from retrieval.association.lips import is_photograph, lip_features
from retrieval.association.naming import Claim, firm_claims
from retrieval.association.nodes import Groups, Nodes

# One row for each set of nodes, with a 1 for each member.
Sets: TypeAlias = csr_array
Link = tuple[int, int, float]
# Each has one row for each of these sets, and one column for each of those.
Features = dict[str, Floats]

# People are heard over their own silent pictures, so one co-occurrence says only so much.
COOCCURRENCE_LIMITS = -4.0, 10.0
# A face is in an earlier one's seat if their boxes overlap this much. The last few in a seat are remembered.
SEAT_OVERLAP, SEAT_MEMORY = 0.4, 3
# The speech detector tells voices apart within this reach.
CHANNEL_REACH_SECONDS = 6.0
# A face that fills this share of the picture's height is what the shot is about.
CLOSE_UP = 0.25
SAME_NAME = 4.0
NEVER = -100.0


class Cue(Protocol):
    name: str

    def features(self, these: Sets, those: Sets) -> Features: ...


class Prior:
    """Two sets are two people unless something says otherwise."""

    name = "prior"

    def features(self, these: Sets, those: Sets) -> Features:
        return {"strangers": np.ones((these.shape[0], those.shape[0]), np.float32)}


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


class Links:
    """Links between single nodes, summed over two sets. Many say less than their sum."""

    def __init__(
        self, name: str, nodes: Nodes, links: dict[str, Iterable[Link]], most: float = np.inf
    ) -> None:
        self.name, self._most = name, most
        self._links = {feature: _both_ways(own, nodes) for feature, own in links.items()}

    def features(self, these: Sets, those: Sets) -> Features:
        sums = {feature: (these @ links @ those.T).toarray() for feature, links in self._links.items()}
        return {feature: np.minimum(np.log1p(value), self._most) for feature, value in sums.items()}


class LipCue:
    """What one measure of the lips says, over all the co-occurrences of two sets."""

    def __init__(self, name: str, nodes: Nodes, said: Iterable[tuple[Cooccurrence, float]]) -> None:
        self.name, (least, most) = name, COOCCURRENCE_LIMITS
        self._links = _both_ways(
            ((m.track, nodes.of_turn(m.turn), min(max(x, least), most)) for m, x in said), nodes
        )

    def features(self, these: Sets, those: Sets) -> Features:
        return lip_features(self.name, (these @ self._links @ those.T).toarray())


class ScreenTime:
    """The share of one set's speech that is heard over the other's face, which exposes reaction shots."""

    name = "screen time"

    def __init__(self, nodes: Nodes, cooccurrences: Sequence[Cooccurrence]) -> None:
        sizes = [min(1.0, float(track.boxes[:, 3].mean()) / CLOSE_UP) for track in nodes.tracks]
        links = (
            (nodes.of_turn(m.turn), m.track, m.span.seconds * m.prominence * sizes[m.track])
            for m in cooccurrences
        )
        self._over = _both_ways(links, nodes)
        self._speech = np.array([span.seconds for span in nodes.spans], np.float32) * nodes.is_heard

    def features(self, these: Sets, those: Sets) -> Features:
        spoken = np.add.outer(these @ self._speech, those @ self._speech).clip(1e-3)
        return {self.name: np.sqrt((these @ self._over @ those.T).toarray() / spoken)}


class Tags:
    """Log-odds from what the sets' nodes are called: the worst of any clash, else the best of any match."""

    def __init__(self, name: str, nodes: Nodes, tagged: Iterable[tuple[int, int]], table: Floats) -> None:
        self.name = name
        self._tags = _matrix(((node, tag, 1.0) for node, tag in tagged), (len(nodes), len(table)))
        self._verdicts = [(v, csr_array(table == v, dtype=np.float32)) for v in np.unique(table)[::-1] if v]

    def features(self, these: Sets, those: Sets) -> Features:
        log_odds = np.zeros((these.shape[0], those.shape[0]), np.float32)
        for verdict, pairs in self._verdicts:
            log_odds[(these @ self._tags @ pairs @ (those @ self._tags).T).nonzero()] = verdict
        return {self.name: log_odds}


class Diarizer:
    """How far an outside diarizer's speakers agree in two sets. It is often wrong, so it is only evidence."""

    name = "diarizer"

    def __init__(self, nodes: Nodes) -> None:
        guessed = {nodes.of_turn(n): t for n, t in enumerate(nodes.turns) if t.cluster is not None}
        links = [(node, turn.cluster or 0, turn.span.seconds) for node, turn in guessed.items()]
        self._seconds = _matrix(links, (len(nodes), 1 + max(cluster for _, cluster, _ in links)))

    def features(self, these: Sets, those: Sets) -> Features:
        ours, theirs = ((sets @ self._seconds).toarray() for sets in (these, those))
        return {self.name: ours @ theirs.T / np.outer(ours.sum(axis=1), theirs.sum(axis=1)).clip(1e-6)}


def gather_cues(nodes: Nodes, cooccurrences: Sequence[Cooccurrence], shots: Sequence[Shot]) -> list[Cue]:
    experts = sorted({embedding.expert for embeddings in nodes.embeddings for embedding in embeddings})
    live = {node: track.span for node, track in enumerate(nodes.tracks) if not is_photograph(track)}
    looks = {expert: ExpertCue(expert, nodes) for expert in experts}
    cues: list[Cue] = [Prior(), *looks.values()]
    sure = {cue.name: cue for expert, cue in looks.items() if expert in LINKING}
    if "face" in sure and "voice" in sure:
        cues.append(OtherFace(sure["face"], sure["voice"]))
    if cooccurrences:
        rivals = (
            (m.track, nodes.of_turn(m.turn), max(0.0, m.rival - max(0.0, m.synchrony))) for m in cooccurrences
        )
        cues += [
            LipCue("synchrony", nodes, ((m, m.synchrony) for m in cooccurrences)),
            LipCue("lip motion", nodes, ((m, m.motion) for m in cooccurrences)),
            Links("rival", nodes, {"rival": rivals}),
            ScreenTime(nodes, cooccurrences),
        ]
    cues += [
        Links("camera view", nodes, {"camera view": _same_seats(nodes, shots)}, most=1.0),
        Links("two faces", nodes, {"two faces": _simultaneous(live)}, most=1.0),
        Links("continuity", nodes, _neighbouring_turns(nodes, shots)),
    ]
    if any(turn.cluster is not None for turn in nodes.turns):
        cues.append(Diarizer(nodes))
    if labels := {label: tag for tag, label in enumerate(sorted({label for label in nodes.labels if label}))}:
        labelled = [(node, labels[label]) for node, label in enumerate(nodes.labels) if label]
        cues.append(
            Tags("speakers", nodes, labelled, NEVER * (1 - 2 * np.eye(len(labels), dtype=np.float32)))
        )
    return cues


def name_cue(nodes: Nodes, claims: Sequence[Claim], groups: Groups) -> Cue | None:
    """Different written names are different people. None if the groups already agree with the names."""
    tagged = {(claim.node, claim.mention.name) for claim in firm_claims(claims, groups)}
    names = {name: tag for tag, name in enumerate(sorted({name for _, name in tagged}))}
    table = np.zeros((len(names), len(names)), np.float32)
    for first, second in combinations(names, 2):
        if identity_key(first) == identity_key(second):
            table[names[first], names[second]] = SAME_NAME
        elif not fits(first, second):
            table[names[first], names[second]] = NEVER
    table += table.T + SAME_NAME * np.diag([is_full(name_key(name)) for name in names])
    holders, tags = np.array([(groups[node], names[name]) for node, name in tagged], int).reshape(-1, 2).T
    if not (table[np.ix_(tags, tags)] == np.where(holders[:, None] == holders, NEVER, SAME_NAME)).any():
        return None
    return Tags("name", nodes, [(node, names[name]) for node, name in tagged], table)


def _matrix(links: Iterable[Link], shape: tuple[int, int]) -> csr_array:
    rows, columns, values = np.array(list(links)).reshape(-1, 3).T
    return csr_array((values, (rows.astype(int), columns.astype(int))), shape=shape, dtype=np.float32)


def _both_ways(links: Iterable[Link], nodes: Nodes) -> csr_array:
    one_way = _matrix(links, (len(nodes), len(nodes)))
    return one_way + one_way.T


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


def _neighbouring_turns(nodes: Nodes, shots: Sequence[Shot]) -> dict[str, Iterable[Link]]:
    """Turns that the speech detector hears as one voice or as two. It often misses a change at a cut."""
    cuts = np.array([shot.span.start for shot in shots])
    shot_of = cuts.searchsorted([turn.span.middle for turn in nodes.turns])
    same, over_cut, changed = (list[Link]() for _ in range(3))
    for one, turn in enumerate(nodes.turns):
        for other in range(one + 1, len(nodes.turns)):
            later = nodes.turns[other]
            gap = later.span.start - turn.span.end
            if gap >= CHANNEL_REACH_SECONDS or turn.channel is None:
                break
            links = (
                changed
                if later.channel != turn.channel
                else same
                if shot_of[one] == shot_of[other]
                else over_cut
            )
            links.append(
                (nodes.of_turn(one), nodes.of_turn(other), 1 - max(gap, 0.0) / CHANNEL_REACH_SECONDS)
            )
    return {"one channel": same, "one channel over a cut": over_cut, "two channels": changed}
