"""Join groups of figures into people, surest pairs first."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from index.experts.calibration import LINKING
from index.experts.pooling import unit
from index.identity.namesakes import among_lookalikes
from index.identity.scoring import LINK_LOG_ODDS, Group, Match, Pair, Scorer, compare_looks
from index.storage.vectors import build, neighbours

# Each round looks at this many neighbours of a group. Later rounds reach the rest.
ROUND_NEIGHBOURS = 8
# Among more groups of one name than this, a round compares only those next to each other.
MOST_NAMESAKES = 30

# Gives the match of two groups, from them and what their looks say.
Weigh = Callable[[Group, Group, Match], Match]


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
        lone = {n for n in left if len(self.groups[n].videos) == 1}
        rivals = [
            (one, other)
            for one, other in self._roots_of(pairs)
            if (one in lone or other in lone)
            and self.groups[one].videos.isdisjoint(self.groups[other].videos)
        ]
        for pair, match in zip(rivals, self._weighed(rivals, self._scorer.match), strict=True):
            elsewhere |= {n: max(elsewhere[n], match.log_odds) for n in pair if n in lone}
        doubts = {id(self.groups[n]): log_odds for n, log_odds in elsewhere.items()}

        def tied(one: Group, other: Group, looks: Match) -> Match:
            match = self._scorer.tie(one, other, looks)
            return replace(
                match, log_odds=match.log_odds - max(doubts.get(id(each), 0.0) for each in (one, other))
            )

        if self._join(partners, tied, 0.0):
            self._join(pairs, self._scorer.confirm, LINK_LOG_ODDS)

    def _join(self, pairs: Iterable[tuple[int, int]], weigh: Weigh, least: float) -> bool:
        roots, before = self._roots_of(pairs), len(self._joined)
        weighed = zip(self._weighed(roots, weigh), roots, strict=True)
        for _, pair in sorted((-match.log_odds, pair) for match, pair in weighed if match.log_odds >= least):
            # Whole groups are compared, so one figure that resembles two people can't chain them.
            kept, other = sorted(map(self.root, pair), key=self._standing)
            if kept != other and (link := next(self._weighed([(kept, other)], weigh))).log_odds >= least:
                if "name" not in link.cues:
                    self._links[other] = link
                self._joined[other] = kept
                self.groups[kept].absorb(self.groups[other])
        return len(self._joined) > before

    def _roots_of(self, pairs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        """The pairs as they are now, each once."""
        roots = ((self.root(one), self.root(other)) for one, other in pairs)
        return list({(min(pair), max(pair)) for pair in roots if pair[0] != pair[1]})

    def _weighed(self, pairs: list[tuple[int, int]], weigh: Weigh) -> Iterator[Match]:
        groups = self._groups_of(pairs)
        return (weigh(*pair, looks) for pair, looks in zip(groups, compare_looks(groups), strict=True))

    def _groups_of(self, pairs: list[tuple[int, int]]) -> list[Pair]:
        return [(self.groups[one], self.groups[other]) for one, other in pairs]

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
        named = [pair for pair in self._roots_of(pairs) if all(self.groups[n].names.read for n in pair)]
        for position, _ in self._scorer.resemblances(self._groups_of(named), LINK_LOG_ODDS):
            one, other = named[position]
            lookalikes[one].append(self.groups[other].names)
            lookalikes[other].append(self.groups[one].names)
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
