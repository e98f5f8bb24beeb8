"""How likely it is that two groups of figures are one person."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from index.experts import pooling
from index.experts.calibration import EXPERTS, LINKING
from index.records.evidence import Embedding, Floats
from index.records.names import fits, is_full

# Poor embeddings resemble each other, so one of no reliability has to be this much more similar.
POOR_SAMPLE_MARGIN = 0.25
# The log-odds that two people with the same full name are one, before their faces are compared.
SAME_NAME = 5.5
# A user may well call someone other than the caption does, but it counts against a link.
OTHER_NAME = -4.0
# Link at 95%: a split is easier to notice and to mend than a wrong merge.
LINK_LOG_ODDS = 3.0
# Even a new library is treated as one of this many figures.
SMALLEST_LIBRARY = 100


@dataclass(frozen=True)
class Pool:
    """The embeddings of one expert."""

    sums: Floats

    @cached_property
    def direction(self) -> Floats:
        return pooling.direction(self.sums)

    @cached_property
    def reliability(self) -> float:
        return float(pooling.reliability(self.sums))

    @cached_property
    def tightness(self) -> float:
        return float(pooling.tightness(self.sums))

    def similarity(self, other: "Pool") -> float:
        """The cosine, less what both sides gained from averaging, which brings strangers closer too."""
        return max(self.tightness, other.tightness) * float(self.direction @ other.direction)


@dataclass
class Group:
    """Figures that are taken to be one person."""

    figures: set[int] = field(default_factory=set)
    videos: set[int] = field(default_factory=set)
    pools: dict[str, Pool] = field(default_factory=dict)
    # Name keys: those read in videos, and those that a user gave.
    written: set[str] = field(default_factory=set)
    given: set[str] = field(default_factory=set)
    # The person to whom an edit has tied these figures.
    pin: int | None = None

    @property
    def names(self) -> set[str]:
        return self.given if self.given and self.pin else self.given | self.written

    def add(self, embedding: Embedding) -> None:
        self._pool(embedding.expert, Pool(pooling.summands(embedding)))

    def absorb(self, other: "Group") -> None:
        self.figures |= other.figures
        self.videos |= other.videos
        self.written |= other.written
        self.given |= other.given
        self.pin = self.pin or other.pin
        for expert, pool in other.pools.items():
            self._pool(expert, pool)

    def _pool(self, expert: str, pool: Pool) -> None:
        ours = self.pools.get(expert)
        self.pools[expert] = Pool(ours.sums + pool.sums) if ours else pool


# Whether the analysis of a video that has both found them to be two people.
ToldApart = Callable[[Group, Group], bool]


@dataclass(frozen=True)
class Match:
    log_odds: float
    cues: tuple[str, ...] = ()

    @property
    def confidence(self) -> float:
        return round((1 + math.tanh(self.log_odds / 2)) / 2, 3)


def resemblance(first: Group, second: Group, figures: int) -> Match:
    """By face and voice alone. The more `figures` a library has, the likelier a chance resemblance is."""
    log_odds, cues = _prior(figures), []
    for name, expert in LINKING.items():
        if (ours := first.pools.get(name)) and (theirs := second.pools.get(name)):
            lead = ours.similarity(theirs) - expert.neutral
            reliability = min(ours.reliability, theirs.reliability)
            if lead < 0:
                log_odds += max(expert.worst, expert.slope * lead) * reliability
            elif (lead := lead - POOR_SAMPLE_MARGIN * (1 - reliability) ** 2) > 0:
                log_odds += expert.slope * lead
                cues.append(EXPERTS[name].cue)
    return Match(log_odds, tuple(cues))


def likeness(first: Group, second: Group, figures: int, told_apart: ToldApart) -> Match:
    """By all that is known: edits, names, shared videos, face and voice."""
    never = Match(-math.inf)
    if first.pin and second.pin:
        return never
    shared = first.names & second.names
    together = not first.videos.isdisjoint(second.videos)
    looks = resemblance(first, second, figures)
    if any(map(is_full, shared)) or (shared and together) or first.given & second.given:
        return Match(looks.log_odds - _prior(figures) + SAME_NAME, (*looks.cues, "name"))
    if looks.log_odds < LINK_LOG_ODDS:
        return looks
    if _differ(first.given, second.given) or (together and told_apart(first, second)):
        return never
    if first.written & second.written:
        return looks
    if _differ(first.written, second.written):
        return never
    return Match(looks.log_odds + OTHER_NAME, looks.cues) if _differ(first.names, second.names) else looks


def _prior(figures: int) -> float:
    return -math.log(max(figures, SMALLEST_LIBRARY))


def _differ(ours: set[str], theirs: set[str]) -> bool:
    """Whether both have names, and no name of one could be a form of the other's fullest."""
    ours, theirs = (set(filter(is_full, keys)) or keys for keys in (ours, theirs))
    return bool(ours and theirs) and not any(fits(one, other) for one in ours for other in theirs)
