"""Join groups of figures into people, surest pairs first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from index.experts.calibration import LINKING
from index.experts.pooling import unit
from index.identity.namesakes import among_lookalikes
from index.identity.scoring import LINK_LOG_ODDS, Group, Match, Scorer
from index.storage.vectors import build, neighbours

# Each round looks at this many neighbours of a group. Later rounds reach the rest.
ROUND_NEIGHBOURS = 8
# Among more groups of one name than this, a round compares only those next to each other.
MOST_NAMESAKES = 30


class Clustering:
    """Groups are known by their position. One that has joined another keeps its place."""

    def __init__(self, groups: list[Group], scorer: Scorer) -> None:
        self.groups = groups
        self._scorer = scorer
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
        return self._join(pairs, self._scorer.match, LINK_LOG_ODDS)

    def tie(self, partners: list[tuple[int, int]], pairs: list[tuple[int, int]]) -> None:
        """Last of all, join a face and a voice that are left, unless either is likelier someone else."""
        left = {self.root(n) for pair in partners if self.root(pair[0]) != self.root(pair[1]) for n in pair}
        elsewhere: dict[int, float] = defaultdict(float)
        for pair in {(self.root(one), self.root(other)) for one, other in pairs}:
            one, other = (self.groups[n] for n in pair)
            if (
                lone := [n for n in pair if n in left and len(self.groups[n].videos) == 1]
            ) and one.videos.isdisjoint(other.videos):
                log_odds = self._scorer.match(one, other).log_odds
                elsewhere |= {n: max(elsewhere[n], log_odds) for n in lone}
        doubts = {id(self.groups[n]): log_odds for n, log_odds in elsewhere.items()}

        def tied(one: Group, other: Group) -> Match:
            match = self._scorer.tie(one, other)
            return replace(
                match, log_odds=match.log_odds - max(doubts.get(id(each), 0.0) for each in (one, other))
            )

        if self._join(partners, tied, 0.0):
            self._join(pairs, self._scorer.confirm, LINK_LOG_ODDS)

    def _join(
        self, pairs: Iterable[tuple[int, int]], weigh: Callable[[Group, Group], Match], least: float
    ) -> bool:
        roots = {tuple(sorted(map(self.root, pair))) for pair in pairs}
        weighed = ((-weigh(self.groups[a], self.groups[b]).log_odds, a, b) for a, b in roots if a != b)
        before = len(self._joined)
        for doubt, *pair in sorted(weighed):
            if -doubt < least:
                break
            # Whole groups are compared, so one figure that resembles two people can't chain them.
            kept, other = sorted(map(self.root, pair), key=self._standing)
            if kept != other and (link := weigh(self.groups[kept], self.groups[other])).log_odds >= least:
                if "name" not in link.cues:
                    self._links[other] = link
                self._joined[other] = kept
                self.groups[kept].absorb(self.groups[other])
        return len(self._joined) > before

    def join_all(self, partners: list[tuple[int, int]]) -> None:
        """`partners` are pairs that are worth weighing although they may look and sound nothing alike."""
        pairs = list(self._likely_pairs())
        self.pass_over_credits(pairs)
        self._scorer.population.count(group.videos for group in self.groups)
        while self.join(pairs + partners):
            self._scorer.population.count(group.videos for group in self.roots().values())
            pairs = list(self._likely_pairs())
        self.tie(partners, pairs)

    def pass_over_credits(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Drop names that prove to be credits, since one face has so many. They must not keep it apart."""
        lookalikes = defaultdict(list)
        for pair in {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}:
            one, other = (self.groups[n] for n in pair)
            if (
                one.names.read
                and other.names.read
                and self._scorer.resemblance(one, other, LINK_LOG_ODDS).log_odds >= LINK_LOG_ODDS
            ):
                lookalikes[pair[0]].append(other.names)
                lookalikes[pair[1]].append(one.names)
        for n, names in lookalikes.items():
            if not self.groups[n].pin:
                self.groups[n].names = among_lookalikes(self.groups[n].names, names)

    def roots(self) -> dict[int, Group]:
        return {n: group for n, group in enumerate(self.groups) if n not in self._joined}

    def _standing(self, group: int) -> tuple[bool, int, int]:
        return not self.groups[group].names.all, -len(self.groups[group].figures), group

    def _likely_pairs(self) -> Iterator[tuple[int, int]]:
        roots = self.roots()
        for name, expert in LINKING.items():
            if known := [n for n, group in roots.items() if name in group.pools]:
                vectors = np.stack([unit(roots[n].pools[name].mean) for n in known])
                near = neighbours(build(vectors, known), vectors, expert.faintest, ROUND_NEIGHBOURS)
                yield from ((n, other) for n, others in zip(known, near, strict=True) for other in others)
        bearers = defaultdict(list)
        for n, group in roots.items():
            for key in group.names.keys:
                bearers[key].append(n)
        for namesakes in bearers.values():
            yield from pairwise(namesakes) if len(namesakes) > MOST_NAMESAKES else combinations(namesakes, 2)
