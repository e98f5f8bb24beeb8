"""How likely it is that two groups of figures are one person."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from index.experts.calibration import LINKING, Expert, voice_outweighed
from index.experts.pooling import Pool, pools
from index.identity.namesakes import Names, name_log_odds
from index.identity.prior import Population
from index.identity.sharing import SharedVideos
from index.records.evidence import Embedding
from index.storage.database import Database

# Link at 95%: a split is easier to notice and to mend than a wrong merge.
LINK_LOG_ODDS = 3.0
# An expert is cited as evidence from this many log-odds.
WORTH_CITING = 1.0
SEARCHING = {name: expert.unwary for name, expert in LINKING.items()}
# The cue of a figure that is only tied to its person. It is not sure enough to lead to other videos.
TIED = "screen time"
# Pairs that are compared at once.
BATCH = 4096


@dataclass
class Group:
    """Figures that are taken to be one person."""

    figures: set[int] = field(default_factory=set)
    videos: set[int] = field(default_factory=set)
    pools: dict[str, Pool] = field(default_factory=dict)
    names: Names = field(default_factory=Names)
    # The person to whom an edit has tied these figures.
    pin: int | None = None

    @classmethod
    def of(cls, embeddings: Iterable[Embedding]) -> "Group":
        return cls(pools=pools(embeddings))

    def absorb(self, other: "Group") -> None:
        self.figures |= other.figures
        self.videos |= other.videos
        self.names |= other.names
        self.pin = self.pin or other.pin
        for expert, pool in other.pools.items():
            self.pools[expert] = self.pools[expert] + pool if expert in self.pools else pool


Pair = tuple[Group, Group]


@dataclass(frozen=True)
class Match:
    log_odds: float
    cues: tuple[str, ...] = ()

    @property
    def confidence(self) -> float:
        return round((1 + math.tanh(self.log_odds / 2)) / 2, 3)


class Scorer:
    """Adds up the prior and the evidence, for the library as it is now."""

    def __init__(self, db: Database) -> None:
        self.population, self.shared = Population(db), SharedVideos(db)

    def resemblances(self, pairs: Sequence[Pair], least: float) -> Iterator[tuple[int, Match]]:
        """The positions of the pairs that reach these log-odds by face and voice alone."""
        for n, looks in enumerate(compare_looks(pairs, SEARCHING)):
            # The prior can only lower them.
            if looks.log_odds >= least:
                log_odds = looks.log_odds + self.population.log_odds(*(each.videos for each in pairs[n]))
                if log_odds >= least:
                    yield n, Match(log_odds, looks.cues)

    def match(self, first: Group, second: Group, looks: Match) -> Match:
        """By all that is known: edits, names, shared videos, and their looks."""
        if first.pin and second.pin:
            return Match(-math.inf)
        shared = first.videos & second.videos
        by_name = name_log_odds(first.names, second.names, bool(shared))
        if by_name > 0:
            return Match(looks.log_odds + by_name, (*looks.cues, "name"))
        log_odds = looks.log_odds + by_name
        # No prior and no shared video can make up for looks that tell against them.
        if log_odds < -LINK_LOG_ODDS:
            return Match(log_odds)
        if shared:
            log_odds += self.shared.log_odds(first.figures, second.figures, shared)
        else:
            log_odds += self.population.log_odds(first.videos, second.videos)
        return Match(log_odds, looks.cues or ("lips",))

    def confirm(self, first: Group, second: Group, looks: Match) -> Match:
        """For groups whose face and voice may only be tied: both must then agree."""
        match = self.match(first, second, looks)
        return match if {"face", "voice"} <= set(match.cues) else Match(-math.inf)

    def tie(self, face: Group, voice: Group, looks: Match) -> Match:
        """For a face and a voice of one video, of which one is known from nowhere else.

        Their video has the first word, so no prior is added. Only that one figure can be harmed.
        """
        shared = face.videos & voice.videos
        if (face.pin and voice.pin) or min(len(face.videos), len(voice.videos)) > 1:
            return Match(-math.inf)
        alike = looks.log_odds + min(0.0, name_log_odds(face.names, voice.names, together=True))
        return Match(alike + self.shared.log_odds(face.figures, voice.figures, shared), (TIED,))


def compare_looks(pairs: Iterable[Pair], experts: dict[str, Expert] = LINKING) -> Iterator[Match]:
    """What face and voice alone say of each pair."""
    left = iter(pairs)
    while batch := list(islice(left, BATCH)):
        said = {cue: np.zeros(len(batch), np.float32) for cue in ("face", "voice")}
        for name, expert in experts.items():
            if rows := [
                n for n, (one, other) in enumerate(batch) if name in one.pools and name in other.pools
            ]:
                sides = (Pool(np.array([batch[n][side].pools[name].sums for n in rows])) for side in (0, 1))
                said[expert.cue][rows] = expert.compare_rows(*sides)
        totals = said["face"] + said["voice"] - voice_outweighed(said["face"], said["voice"])
        for total, *each in np.transpose([totals, *said.values()]).tolist():
            yield Match(total, tuple(cue for cue, own in zip(said, each, strict=True) if own >= WORTH_CITING))
