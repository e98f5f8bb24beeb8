"""How likely it is that two groups of figures are one person."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from index.evidence import Floats, Sample
from index.names import fits


@dataclass(frozen=True)
class Expert:
    """Turns a cosine similarity into log-odds, along a line fitted to real pairs."""

    cue: str
    # The similarity that says nothing either way, and the gain for each unit above it.
    neutral: float
    slope: float
    # The most that a mismatch counts. A voice may be dubbed, or bound to the wrong face.
    worst: float

    @property
    def faintest(self) -> float:
        """A pair less similar than this is not worth weighing."""
        return self.neutral - 0.02


# Only these experts are good enough to link people across videos.
EXPERTS = {
    "sface": Expert("face", neutral=0.35, slope=50.0, worst=-20.0),
    "campplus": Expert("voice", neutral=0.41, slope=50.0, worst=-4.0),
}
# Poor samples resemble each other, so one of no reliability has to be this much more similar.
POOR_SAMPLE_MARGIN = 0.25
# The log-odds that two people with the same full name are one, before their faces are compared.
SAME_NAME = 5.5
# A user may well call someone other than the caption does, but it counts against a link.
OTHER_NAME = -4.0
# Link at 95%: a split is easier to notice and to mend than a wrong merge.
LINK_ODDS = 3.0
# Even a new library is treated as one of this many figures.
SMALLEST_LIBRARY = 100
# Keeps a pool of worthless samples from being empty.
LEAST_WEIGHT = 0.01


@dataclass(frozen=True)
class Pool:
    """The samples of one expert, weighted by their reliability."""

    total: Floats
    weight: float
    # That of the best sample.
    reliability: float

    @cached_property
    def length(self) -> float:
        return float(np.linalg.norm(self.total)) or 1.0

    @property
    def direction(self) -> Floats:
        return self.total / np.float32(self.length)

    def similarity(self, other: "Pool") -> float:
        """The cosine, less what both sides gained from averaging, which brings strangers closer too."""
        tightness = max(self.length / self.weight, other.length / other.weight)
        return tightness * float(self.total @ other.total) / (self.length * other.length)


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

    def add(self, sample: Sample) -> None:
        weight = max(sample.reliability, LEAST_WEIGHT)
        self._pool(sample.expert, Pool(sample.vector * np.float32(weight), weight, sample.reliability))

    def absorb(self, other: "Group") -> None:
        self.figures |= other.figures
        self.videos |= other.videos
        self.written |= other.written
        self.given |= other.given
        self.pin = self.pin or other.pin
        for expert, pool in other.pools.items():
            self._pool(expert, pool)

    def _pool(self, expert: str, pool: Pool) -> None:
        if ours := self.pools.get(expert):
            pool = Pool(
                ours.total + pool.total, ours.weight + pool.weight, max(ours.reliability, pool.reliability)
            )
        self.pools[expert] = pool


# Whether the analysis of a video that has both found them to be two people.
ToldApart = Callable[[Group, Group], bool]


@dataclass(frozen=True)
class Likeness:
    odds: float
    cues: tuple[str, ...] = ()

    @property
    def confidence(self) -> float:
        return round((1 + math.tanh(self.odds / 2)) / 2, 3)


def is_full(key: str) -> bool:
    """Whether a name is more than a first name or a surname. Chinese and Korean names have no space."""
    return " " in key or (len(key) > 2 and all(ord(letter) >= 0x1100 for letter in key) and not key.isascii())


def resemblance(first: Group, second: Group, figures: int) -> Likeness:
    """By face and voice alone. The more `figures` a library has, the likelier a chance resemblance is."""
    odds, cues = _prior(figures), []
    for name, expert in EXPERTS.items():
        if (ours := first.pools.get(name)) and (theirs := second.pools.get(name)):
            lead = ours.similarity(theirs) - expert.neutral
            reliability = min(ours.reliability, theirs.reliability)
            if lead < 0:
                odds += max(expert.worst, expert.slope * lead) * reliability
            elif (lead := lead - POOR_SAMPLE_MARGIN * (1 - reliability) ** 2) > 0:
                odds += expert.slope * lead
                cues.append(expert.cue)
    return Likeness(odds, tuple(cues))


def likeness(first: Group, second: Group, figures: int, told_apart: ToldApart) -> Likeness:
    """By all that is known: edits, names, shared videos, face and voice."""
    never = Likeness(-math.inf)
    if first.pin and second.pin:
        return never
    shared = first.names & second.names
    together = not first.videos.isdisjoint(second.videos)
    looks = resemblance(first, second, figures)
    if any(map(is_full, shared)) or (shared and together) or first.given & second.given:
        return Likeness(looks.odds - _prior(figures) + SAME_NAME, (*looks.cues, "name"))
    if looks.odds < LINK_ODDS:
        return looks
    if _differ(first.given, second.given) or (together and told_apart(first, second)):
        return never
    if first.written & second.written:
        return looks
    if _differ(first.written, second.written):
        return never
    return Likeness(looks.odds + OTHER_NAME, looks.cues) if _differ(first.names, second.names) else looks


def _prior(figures: int) -> float:
    return -math.log(max(figures, SMALLEST_LIBRARY))


def _differ(ours: set[str], theirs: set[str]) -> bool:
    """Whether both have names, and no name of one could be a form of the other's fullest."""
    ours, theirs = (set(filter(is_full, keys)) or keys for keys in (ours, theirs))
    return bool(ours and theirs) and not any(fits(one, other) for one in ours for other in theirs)
