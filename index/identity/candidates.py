"""The probability of each name that someone has been given, from all of their videos."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from index.records.mentions import NAMING_CONFIDENCE
from index.records.names import GENERATIONS, fullest, identity_key, name_words

# No reading is certain, or two that differ could not be weighed.
SUREST = 0.9999
# Two different names that are both this likely keep people apart, however alike they look.
SURE = 0.8
# Two names on one face may be twins. This many are credits or topics.
TOO_MANY_NAMES = 3
# A wrong name seldom lands on one person twice, so each further video multiplies a reading's odds by this.
# It is no higher because credits do come back: readings below 0.25 never add up.
AGREEMENT = 3.0
# The share of people who are often under credits or topics. Each name on them is a toss-up, however it looks.
UNDER_CREDITS, TOSS_UP = 0.03, 0.5
# Someone who is often seen is usually named often, so odds fall with this power of videos for each reading.
SELDOM_NAMED = 0.5
# On one face, two spellings of this length that are a letter apart are one name, once misread.
LONG_NAME = 7


class Reading(NamedTuple):
    """A name that one video gives someone, by whatever means."""

    name: str
    confidence: float
    video: int
    # The probability that a name which was only heard is spelt right. Hearing it again adds nothing to that.
    spelling: float = 1.0


@dataclass(frozen=True)
class Candidate:
    # The fullest form of the name, then the others that were read.
    forms: tuple[str, ...]
    probability: float


def weigh_names(readings: Iterable[Reading], videos: int = 1) -> list[Candidate]:
    """The candidates for someone who is in so many videos, likeliest first. At most one name is right."""
    by_name = _by_name(readings)
    support, all_false = [], 0.0
    for own in by_name:
        surest: dict[int, float] = defaultdict(float)
        for reading in own:
            surest[reading.video] = max(surest[reading.video], min(reading.confidence, SUREST))
        first, *others = (math.log(p / (1 - p)) for p in sorted(surest.values(), reverse=True))
        agreeing = sum(max(0.0, log_odds + math.log(AGREEMENT)) for log_odds in others)
        support.append(first + agreeing - SELDOM_NAMED * math.log(max(1, videos / len(surest))))
        all_false += sum(math.log((1 - p) / TOSS_UP) for p in surest.values() if p > TOSS_UP)
    # Each is weighed against every reading being false by chance. Credits need two names to show.
    rivals = [0.0, *support, *[math.log(UNDER_CREDITS) - all_false] * (len(by_name) > 1)]
    most = max(rivals)
    whole = sum(math.exp(log_odds - most) for log_odds in rivals)
    candidates = [
        Candidate(
            tuple(dict.fromkeys(reading.name for reading in own)),
            math.exp(log_odds - most) / whole * max(reading.spelling for reading in own),
        )
        for own, log_odds in zip(by_name, support, strict=True)
    ]
    return sorted(candidates, key=lambda candidate: (-candidate.probability, candidate.forms))


def credited(readings: Iterable[Reading]) -> set[str]:
    """Of the names that one face was given, those that are false because it was given so many."""
    candidates = weigh_names(readings)
    if len(candidates) < TOO_MANY_NAMES:
        return set()
    return {form for each in candidates if each.probability < NAMING_CONFIDENCE for form in each.forms}


def is_misreading(first: str, second: str) -> bool:
    """Whether two names are so alike that, on one face, they are one name."""
    from rapidfuzz.distance import Levenshtein

    ours, theirs = identity_key(first), identity_key(second)
    differing = {*name_words(first)} ^ {*name_words(second)}
    # An initial or a "Jr" is there to tell two people apart.
    if min(len(ours), len(theirs)) < LONG_NAME or any(len(w) == 1 or w in GENERATIONS for w in differing):
        return False
    return Levenshtein.distance(ours, theirs) <= 1


def _by_name(readings: Iterable[Reading]) -> list[list[Reading]]:
    """The readings of each name. Its fullest form leads, in the spelling that has most behind it."""
    spelt: dict[str, list[Reading]] = defaultdict(list)
    for reading in sorted(
        readings, key=lambda reading: (-reading.spelling, -reading.confidence, reading.name)
    ):
        if reading.confidence > 0:
            spelt[identity_key(reading.name)].append(reading)
    by_form: dict[str, list[Reading]] = {}
    for own in sorted(spelt.values(), key=lambda own: (-own[0].spelling, -sum(r.confidence for r in own))):
        form = next((form for form in by_form if is_misreading(form, own[0].name)), own[0].name)
        by_form.setdefault(form, []).extend(own)
    # A doubtful long form must not ride on a sure short one.
    surest = {form: max(reading.confidence for reading in own) for form, own in by_form.items()}
    full = {
        form: fullest(form, (other for other in by_form if surest[other] >= min(TOSS_UP, surest[form])))
        for form in by_form
    }
    by_name: dict[str, list[Reading]] = defaultdict(list)
    for form in sorted(by_form, key=lambda form: form != full[form]):
        by_name[full[form]] += by_form[form]
    return list(by_name.values())
