"""Cues from what nodes are called: by captions, a speaker file or an outside diarizer."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from index.records.evidence import Floats
from index.records.names import fits, identity_key, is_full, name_key
from index.records.spans import overlapping_pairs
from retrieval.association.cues.sets import Cue, Features, Link, Sets, both_ways, matrix, summed
from retrieval.association.naming import Claim, firm_claims
from retrieval.association.nodes import Groups, Nodes

SAME_NAME, CAPTIONED = 4.0, 2.0
NEVER = -100.0


class Tags:
    """Log-odds from what the sets' nodes are called: the worst of any clash, else the best of any match."""

    def __init__(self, name: str, nodes: Nodes, tagged: Iterable[tuple[int, int]], table: Floats) -> None:
        self.name = name
        self._tags = matrix(((node, tag, 1.0) for node, tag in tagged), (len(nodes), len(table)))
        self._verdicts = [(v, csr_array(table == v, dtype=np.float32)) for v in np.unique(table)[::-1] if v]

    def features(self, these: Sets, those: Sets) -> Features:
        log_odds = np.zeros((these.shape[0], those.shape[0]), np.float32)
        ours = these @ self._tags
        if ours.nnz:
            theirs = (those @ self._tags).T.tocsr()
            for verdict, pairs in self._verdicts:
                log_odds[(ours @ pairs @ theirs).nonzero()] = verdict
        return {self.name: log_odds}


class Diarizer:
    """How far an outside diarizer's speakers agree in two sets. It is often wrong, so it is only evidence."""

    name = "diarizer"

    def __init__(self, nodes: Nodes) -> None:
        guessed = {nodes.of_turn(n): t for n, t in enumerate(nodes.turns) if t.cluster is not None}
        links = [(node, turn.cluster or 0, turn.span.seconds) for node, turn in guessed.items()]
        self._seconds = matrix(links, (len(nodes), 1 + max(cluster for _, cluster, _ in links)))

    def features(self, these: Sets, those: Sets) -> Features:
        ours, theirs = ((sets @ self._seconds).toarray() for sets in (these, those))
        return {self.name: ours @ theirs.T / np.outer(ours.sum(axis=1), theirs.sum(axis=1)).clip(1e-6)}


def label_cues(nodes: Nodes) -> list[Cue]:
    cues: list[Cue] = []
    if any(turn.cluster is not None for turn in nodes.turns):
        cues.append(Diarizer(nodes))
    if labels := {label: tag for tag, label in enumerate(sorted({label for label in nodes.labels if label}))}:
        labelled = [(node, labels[label]) for node, label in enumerate(nodes.labels) if label]
        cues.append(
            Tags("speakers", nodes, labelled, NEVER * (1 - 2 * np.eye(len(labels), dtype=np.float32)))
        )
    return cues


class Captioned:
    """A face that a caption introduces, while a voice with no face speaks, is likely that speaker."""

    name = "caption"

    def __init__(self, links: Iterable[Link], nodes: Nodes) -> None:
        self._links = both_ways(links, nodes)

    def features(self, these: Sets, those: Sets) -> Features:
        return {self.name: np.minimum(summed(self._links, these, those), CAPTIONED)}


def caption_cue(nodes: Nodes, claims: Sequence[Claim], groups: Groups) -> Cue | None:
    """None if no such face is still without a voice."""
    seen, heard = set(groups[~nodes.is_heard]), set(groups[nodes.is_heard])
    mute = [claim for claim in firm_claims(claims, groups) if groups[claim.node] not in heard]
    during = overlapping_pairs([claim.mention.span for claim in mute], [turn.span for turn in nodes.turns])
    pairs = ((mute[claim].node, nodes.of_turn(turn)) for claim, turn in during)
    links = [(face, voice, CAPTIONED) for face, voice in pairs if groups[voice] not in seen]
    return Captioned(links, nodes) if links else None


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
