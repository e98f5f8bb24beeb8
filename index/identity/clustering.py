"""Join groups of figures into people, surest pairs first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise

import numpy as np

from index.experts.calibration import LINKING
from index.identity.scoring import LINK_LOG_ODDS, Group, Match, ToldApart, likeness
from index.storage.vectors import build, neighbours

# Each round looks at this many neighbours of a group. Later rounds reach the rest.
ROUND_NEIGHBOURS = 8
# Among more groups of one name than this, a round compares only those next to each other.
MOST_NAMESAKES = 30


class Grouping:
    """Groups are known by their position. One that has joined another keeps its place."""

    def __init__(self, groups: list[Group], figures: int, told_apart: ToldApart) -> None:
        self.groups = groups
        self._figures, self._told_apart = figures, told_apart
        self._joined: dict[int, int] = {}
        self._links: dict[int, Match] = {}

    def root(self, group: int) -> int:
        while group in self._joined:
            group = self._joined[group]
        return group

    def link(self, group: int) -> Match | None:
        """The weakest link between a group and its name, or its person's core. None if there is no link."""
        links = []
        while group in self._links:
            links.append(self._links[group])
            group = self._joined[group]
        return min(links, key=lambda link: link.log_odds, default=None)

    def join(self, pairs: Iterable[tuple[int, int]]) -> bool:
        """Join those of the pairs that are one person, and say whether there were any."""
        distinct = {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}
        before = len(self._joined)
        for doubt, *pair in sorted((-self._weigh(*pair).log_odds, *pair) for pair in distinct):
            if -doubt < LINK_LOG_ODDS:
                break
            # Whole groups are compared, so one figure that resembles two people can't chain them.
            kept, other = sorted(map(self.root, pair), key=self._standing)
            if kept != other and (link := self._weigh(kept, other)).log_odds >= LINK_LOG_ODDS:
                if "name" not in link.cues:
                    self._links[other] = link
                self._joined[other] = kept
                self.groups[kept].absorb(self.groups[other])
        return len(self._joined) > before

    def join_all(self) -> None:
        while self.join(self._likely_pairs()):
            pass

    def _weigh(self, first: int, second: int) -> Match:
        return likeness(
            self.groups[self.root(first)], self.groups[self.root(second)], self._figures, self._told_apart
        )

    def _standing(self, group: int) -> tuple[bool, int, int]:
        return not self.groups[group].names, -len(self.groups[group].figures), group

    def _likely_pairs(self) -> Iterator[tuple[int, int]]:
        roots = {n: group for n, group in enumerate(self.groups) if n not in self._joined}
        for name, expert in LINKING.items():
            if known := [n for n, group in roots.items() if name in group.pools]:
                vectors = np.stack([roots[n].pools[name].direction for n in known])
                near = neighbours(build(vectors, known), vectors, expert.faintest, ROUND_NEIGHBOURS)
                yield from ((n, other) for n, others in zip(known, near, strict=True) for other in others)
        bearers = defaultdict(list)
        for n, group in roots.items():
            for key in group.names:
                bearers[key].append(n)
        for namesakes in bearers.values():
            yield from pairwise(namesakes) if len(namesakes) > MOST_NAMESAKES else combinations(namesakes, 2)
