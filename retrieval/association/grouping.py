"""Sort the nodes into people: join what the cues favour, surest first, then let each node reconsider."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.special import expit, softmax

from index.records.evidence import Floats
from retrieval.association.cooccurrences import Cooccurrence
from retrieval.association.cues.scene import Prior
from retrieval.association.cues.sets import Cue, Sets
from retrieval.association.nodes import Groups, Nodes
from retrieval.association.weights import weighed

Mask = NDArray[np.bool_]
Picked = Mask | NDArray[np.intp] | slice
ALL = slice(None)

# A round joins pairs within this many log-odds of its best, each group at most once.
ROUND_REACH = 1.5
# Joins surer than this may be made in any order.
CERTAIN = 9.0
# A node moves only for this much gain, so that it cannot swing back and forth.
MOVE_MARGIN = 1.0
RECONSIDERATIONS = 2
# A join this sure need not wait for those elsewhere.
PLAIN = 3.0
# Comparing all with all takes the square of the time. So joins are first made among so many nodes that are
# near in time, from these log-odds. The second is about two hours.
NEIGHBOURHOODS = (500, PLAIN), (5000, 0.0)
# Rows of odds held at once.
BLOCK = 256
# A cue is listed as evidence from this many log-odds.
WORTH_CITING = 1.0


@dataclass(frozen=True, eq=False)
class Verdicts:
    groups: Groups
    # For each node: the probability that it is in the right group, and the cues that put it there.
    certainty: Floats
    reasons: list[tuple[str, ...]]
    # For each group: the probability that its voice and its face are one person's.
    bond: Floats
    # For the group of a face and the group of a voice that is heard over it: the log-odds that they are one.
    ties: dict[tuple[int, int], float]


def group(cues: Sequence[Cue], nodes: Nodes) -> Groups:
    everyone = np.ones(len(nodes), np.bool_)
    return _settle(cues, _join_all(cues, nodes.given_groups(), everyone, nodes), everyone, nodes)


def group_again(cues: Sequence[Cue], more: Sequence[Cue], earlier: Groups, nodes: Nodes) -> Groups:
    """With more cues. A group that they speak against is broken up, and the others may still grow."""
    members, cues = _members(earlier), [*cues, *more]
    loose = (_paired(more, members, members) < 0)[earlier]
    groups = _join_all(cues, np.where(loose, len(nodes) + nodes.given_groups(), earlier), loose, nodes)
    return _settle(cues, groups, _changed(earlier, groups), nodes)


def _join_all(cues: Sequence[Cue], groups: Groups, loose: Mask, nodes: Nodes) -> Groups:
    in_time = np.argsort([span.start for span in nodes.spans], kind="stable")
    in_time = in_time[loose[in_time]]
    for size, least in NEIGHBOURHOODS:
        for neighbours in np.array_split(in_time, ceil(len(in_time) / size)) if len(in_time) > size else ():
            groups = _join(cues, groups, among=neighbours, least=least)
    return _join(cues, groups)


def _settle(cues: Sequence[Cue], groups: Groups, unsure: Mask, nodes: Nodes) -> Groups:
    """Let these nodes reconsider, and then those whose groups that has changed."""
    for _ in range(RECONSIDERATIONS):
        moved = groups.copy()
        for block, log_odds, _ in _alternatives(cues, groups, np.flatnonzero(unsure)):
            best, own = log_odds.argmax(axis=1), log_odds[np.arange(len(block)), groups[block]]
            # The last column stands for a group of the node's own.
            target = np.where(best == log_odds.shape[1] - 1, len(groups) + block, best)
            moved[block] = np.where(log_odds.max(axis=1) > own + MOVE_MARGIN, target, groups[block])
        if np.array_equal(moved, groups):
            break
        earlier, groups = groups, _join(cues, moved, fresh=_changed(groups, moved))
        unsure = _changed(earlier, groups)
    # One turn may have tied a face to a voice that, as a whole, is not its own.
    return part(groups, bonds(cues, groups, nodes) < 0, nodes)


def _changed(before: Groups, after: Groups) -> Mask:
    """The nodes whose company is no longer the same."""
    _, both, kept = np.unique(before * (after.max(initial=0) + 1) + after, False, True, True)
    return np.asarray(kept[both] < np.maximum(np.bincount(before)[before], np.bincount(after)[after]))


def part(groups: Groups, which: Mask, nodes: Nodes) -> Groups:
    """Make two groups of each of these: the face and the voice."""
    return np.unique(groups + len(groups) * (which[groups] & ~nodes.is_heard), return_inverse=True)[1]


def weigh(
    cues: Sequence[Cue], groups: Groups, nodes: Nodes, cooccurrences: Sequence[Cooccurrence]
) -> Verdicts:
    certainty, reasons = np.ones(len(groups), np.float32), []
    for block, log_odds, support in _alternatives(cues, groups, np.arange(len(groups))):
        alone = np.bincount(groups)[groups[block]] == 1
        certainty[block] = softmax(log_odds, axis=1)[
            np.arange(len(block)), np.where(alone, -1, groups[block])
        ]
        for row in support.T:
            reasons.append(
                tuple(dict.fromkeys(cues[at].name for at in np.argsort(-row) if row[at] >= WORTH_CITING))
            )
    pairs = sorted({(int(groups[m.track]), int(groups[nodes.of_turn(m.turn)])) for m in cooccurrences})
    faces, voices = (_members(groups)[[pair[side] for pair in pairs]] for side in (0, 1))
    ties = dict(zip(pairs, _paired(cues, faces, voices).tolist(), strict=True))
    return Verdicts(groups, certainty, reasons, expit(bonds(cues, groups, nodes)), ties)


def bonds(cues: Sequence[Cue], groups: Groups, nodes: Nodes) -> Floats:
    """For each group, the log-odds that its voice and its face are one person."""
    faces, voices = (csr_array(_members(groups) * kind) for kind in (~nodes.is_heard, nodes.is_heard))
    return _paired(cues, faces, voices)


def _paired(cues: Sequence[Cue], these: Sets, those: Sets) -> Floats:
    blocks = [np.diagonal(_log_odds(cues, these[block], those[block])) for block in _blocks(these.shape[0])]
    return np.concatenate([[], *blocks])


def _join(
    cues: Sequence[Cue], groups: Groups, among: Picked = ALL, fresh: Picked = ALL, least: float = 0.0
) -> Groups:
    """Join the groups of these nodes, or all groups, while any two have more than `least` log-odds.

    Only pairs with a `fresh` node are weighed at first, and after each round those with a group that grew.
    """
    groups = np.unique(groups, return_inverse=True)[1]
    numbers = np.unique(groups[among])
    grown = np.intersect1d(numbers, groups[fresh])
    pairs, log_odds = np.zeros((0, 2), np.intp), np.zeros(0, np.float32)
    while len(grown):
        members = _members(groups)
        more = list(_likely_pairs(cues, members, grown, numbers, least))
        pairs = np.concatenate([pairs, *(each for each, _ in more)])
        log_odds = np.concatenate([log_odds, *(each for _, each in more)])
        joins = _best_joins(pairs, log_odds)
        target = np.arange(members.shape[0])
        target[joins[:, 1]] = grown = joins[:, 0]
        groups, numbers = target[groups], np.setdiff1d(numbers, joins[:, 1], assume_unique=True)
        stand = ~np.isin(pairs, joins).any(axis=1)
        pairs, log_odds = pairs[stand], log_odds[stand]
    return np.unique(groups, return_inverse=True)[1]


def _likely_pairs(
    cues: Sequence[Cue], members: Sets, grown: NDArray[np.intp], numbers: NDArray[np.intp], least: float
) -> Iterator[tuple[NDArray[np.intp], Floats]]:
    """Pairs of a grown group and any other, each once and with the lower number first, and their log-odds."""
    others, is_grown = members[numbers], np.isin(numbers, grown)
    for block in _blocks(len(grown)):
        log_odds = _log_odds(cues, members[grown[block]], others)
        rows, columns = np.nonzero((log_odds > least) & (~is_grown | (grown[block, None] < numbers)))
        yield np.sort([grown[block][rows], numbers[columns]], axis=0).T, log_odds[rows, columns]


def _best_joins(pairs: NDArray[np.intp], log_odds: Floats) -> NDArray[np.intp]:
    """The surest pairs, with each group in one at most. A plain pair waits only for its own rivals."""
    best = np.zeros(pairs.max(initial=0) + 1, np.float32)
    np.maximum.at(best, pairs, log_odds[:, None])
    rival = np.where(log_odds > PLAIN, best[pairs].max(axis=1), best.max())
    keen = np.flatnonzero(log_odds >= np.minimum(rival, CERTAIN) - ROUND_REACH)
    joins, busy = [], set[int]()
    for one, other in pairs[keen[np.argsort(-log_odds[keen], kind="stable")]].tolist():
        if one not in busy and other not in busy:
            joins.append((one, other))
            busy |= {one, other}
    return np.array(joins, np.intp).reshape(-1, 2)


def _alternatives(
    cues: Sequence[Cue], groups: Groups, which: NDArray[np.intp]
) -> Iterator[tuple[NDArray[np.intp], Floats, Floats]]:
    """Blocks of nodes; their odds for every group, and for none; and each cue's support for their own.

    A node is compared with the rest of its own group, not with itself.
    """
    members = _members(groups)
    count = members.shape[0]
    for block in _blocks(len(which)):
        nodes = which[block]
        rows = np.arange(len(nodes))
        singles = csr_array((np.ones(len(nodes), np.float32), (rows, nodes)), shape=(len(nodes), len(groups)))
        rest = members[groups[nodes]] - singles
        opinions, candidates = [], vstack([members, rest], format="csr")
        for cue in cues:
            both = weighed("grouping", cue.features(singles, candidates))
            both[rows, groups[nodes]] = np.diagonal(both[:, count:])
            opinions.append(both[:, :count])
        log_odds = np.column_stack([sum(opinions), np.zeros(len(nodes), np.float32)])
        alone = rest.sum(axis=1) == 0
        log_odds[rows[alone], groups[nodes[alone]]] = -np.inf
        yield (
            nodes,
            log_odds,
            np.array(
                [
                    own[rows, groups[nodes]] * (cue.name != Prior.name)
                    for cue, own in zip(cues, opinions, strict=True)
                ]
            ),
        )


def _log_odds(cues: Sequence[Cue], these: Sets, those: Sets) -> Floats:
    return np.asarray(sum(weighed("grouping", cue.features(these, those)) for cue in cues))


def _members(groups: Groups) -> Sets:
    shape = groups.max(initial=-1) + 1, len(groups)
    return csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))), shape=shape)


def _blocks(count: int) -> list[NDArray[np.intp]]:
    return [np.arange(start, min(start + BLOCK, count)) for start in range(0, count, BLOCK)]
