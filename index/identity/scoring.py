"""How likely it is that two groups of figures are one person."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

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

    def resemblance(self, first: Group, second: Group, least: float = -math.inf) -> Match:
        """By face and voice alone. The prior only lowers it, and is not worked out below the `least`."""
        if (looks := _looks(first, second, SEARCHING)).log_odds < least:
            return looks
        return Match(looks.log_odds + self.population.log_odds(first.videos, second.videos), looks.cues)

    def match(self, first: Group, second: Group) -> Match:
        """By all that is known: edits, names, shared videos, face and voice."""
        if first.pin and second.pin:
            return Match(-math.inf)
        looks, shared = _looks(first, second), first.videos & second.videos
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

    def confirm(self, first: Group, second: Group) -> Match:
        """For groups whose face and voice may only be tied: both must then agree."""
        match = self.match(first, second)
        return match if {"face", "voice"} <= set(match.cues) else Match(-math.inf)

    def tie(self, face: Group, voice: Group) -> Match:
        """For a face and a voice of one video, of which one is known from nowhere else.

        Their video has the first word, so no prior is added. Only that one figure can be harmed.
        """
        shared = face.videos & voice.videos
        if (face.pin and voice.pin) or min(len(face.videos), len(voice.videos)) > 1:
            return Match(-math.inf)
        looks = _looks(face, voice).log_odds + min(0.0, name_log_odds(face.names, voice.names, together=True))
        return Match(looks + self.shared.log_odds(face.figures, voice.figures, shared), (TIED,))


def _looks(first: Group, second: Group, experts: dict[str, Expert] = LINKING) -> Match:
    said = {
        expert.cue: float(expert.compare(first.pools[name], second.pools[name]))
        for name, expert in experts.items()
        if name in first.pools and name in second.pools
    }
    cues = tuple(cue for cue in said if said[cue] >= WORTH_CITING)
    return Match(
        sum(said.values()) - float(voice_outweighed(said.get("face", 0.0), said.get("voice", 0.0))), cues
    )
