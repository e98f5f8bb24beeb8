"""How far the tie between a group's face and its voice may be trusted outside this file."""

from collections.abc import Collection, Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from retrieval.association.cooccurrences import IN_SYNC, Cooccurrence
from retrieval.association.nodes import Groups, Nodes

# A weaker bond than this, with no caption or label to vouch for it, is left to the library.
SURE_LOG_ODDS = 4.0
# Lips that are merely hard to read stay above this much synchrony.
DUBBED_LOG_ODDS = -4.0
# It takes this much speech to learn half of how readable someone's lips are.
UNTRIED_SECONDS = 2.0


class Sync(IntEnum):
    """What a group's lips say of its own voice."""

    UNSEEN = 0
    # They match it somewhere, so a mismatch elsewhere is a voice-over.
    MATCHED = 1
    # They never do: the voice may be an interpreter's, and must not lead to other videos.
    DUBBED = 2


def sync_of(groups: Groups, nodes: Nodes, cooccurrences: Sequence[Cooccurrence]) -> NDArray[np.intp]:
    best, total = np.zeros((2, groups.max(initial=-1) + 1))
    for m in cooccurrences:
        if (group := groups[m.track]) == groups[nodes.of_turn(m.turn)]:
            best[group], total[group] = max(best[group], m.synchrony), total[group] + m.synchrony
    return np.select(
        [(best > IN_SYNC) | (total > IN_SYNC), total < DUBBED_LOG_ODDS],
        [Sync.MATCHED, Sync.DUBBED],
        Sync.UNSEEN,
    )


def doubtful(
    bonds: NDArray[np.float32], sync: NDArray[np.intp], vouched: Collection[int]
) -> NDArray[np.bool_]:
    """The groups whose face and voice become two figures, which the library joins unless it knows better."""
    sure = (sync == Sync.DUBBED) | ((sync == Sync.MATCHED) & (bonds >= SURE_LOG_ODDS))
    return np.asarray(~sure & ~np.isin(np.arange(len(bonds)), list(vouched)))


def readability(groups: Groups, nodes: Nodes, cooccurrences: Sequence[Cooccurrence]) -> list[float]:
    """For each track, the share of its person's speech in their other tracks that the lips plainly match."""
    own = np.zeros((len(nodes.tracks), 2))
    for m in cooccurrences:
        if groups[m.track] == groups[nodes.of_turn(m.turn)]:
            own[m.track] += m.span.seconds * (m.synchrony > IN_SYNC), m.span.seconds
    whole = np.zeros((len(groups), 2))
    np.add.at(whole, groups[: len(own)], own)
    matched, spoken = (whole[groups[: len(own)]] - own).T
    return list(matched / (spoken + UNTRIED_SECONDS))
