"""Bring the readings of one name under one spelling."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from index.records.names import name_words

# A spelling that was once read with this certainty stands, even one letter away from another.
SURE = 0.9
# A doubtful spelling may be one letter out for each so many letters.
LETTERS_PER_SLIP = 7


def common_spellings(readings: Iterable[tuple[str, float]]) -> dict[str, str]:
    """For each name, given with the certainty of each of its readings, the spelling to show."""
    certainties: dict[str, list[float]] = defaultdict(list)
    for name, certainty in readings:
        certainties[name].append(certainty)

    def standing(name: str) -> tuple[bool, bool, float, str]:
        sure = max(certainties[name]) >= SURE
        # A recogniser drops accents far more often than it invents them.
        return sure, sure and not name.isascii(), sum(certainties[name]), name

    chosen: dict[str, str] = {}
    spellings = {}
    for name in sorted(certainties, key=standing, reverse=True):
        letters = "".join(name_words(name))
        slips = 0 if standing(name)[0] else len(letters) // LETTERS_PER_SLIP
        distance, nearest = min(
            ((Levenshtein.distance(letters, other), other) for other in chosen), default=(0, "")
        )
        spellings[name] = (
            chosen[nearest] if nearest and distance <= slips else chosen.setdefault(letters, name)
        )
    return spellings
