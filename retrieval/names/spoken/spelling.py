"""How to spell a name that was only heard, and how far to trust that."""

import math
from collections.abc import Collection, Sequence

from index.records.names import plain_words
from index.records.sounds import SAME, written_form
from retrieval.names.lexicon import Kind, look_up

# The log-odds that a spelling is right: a constant, then a weight for each of `features`.
# `training/spoken_names.py` fits them.
WEIGHTS = (-3.42, 2.12, 4.25, 0.49)
# A name that was heard this clearly gives way only to another spelling of the same sounds. Robert Hayes's
# daughter Roberta may well be in the same video.
CLEAR = 0.75


def spell(heard: str, certainties: Sequence[float], written: Collection[str]) -> tuple[str, float]:
    """The form that is written in the video, if there is one, and the probability that it is right."""
    constant, *weights = WEIGHTS
    log_odds = constant + sum(
        weight * value for weight, value in zip(weights, features(heard, certainties), strict=True)
    )
    spelling = 1 / (1 + math.exp(-log_odds))
    form = written_form(heard, written, 1.0 if spelling >= CLEAR else SAME) if " " in heard else None
    return (form, 1.0) if form else (heard, spelling)


def features(heard: str, certainties: Sequence[float]) -> tuple[float, float, float]:
    """How sure the recogniser was, whether each word is a known name, and how usual the rarest one is."""
    entries = [look_up(word) for word in plain_words(heard) if len(word) > 1] or [look_up(heard)]
    usual = [entries[0].given, *(entry.family for entry in entries[1:])]
    return (
        sum(math.log(max(certainty, 0.01)) for certainty in certainties),
        float(all(Kind.NAME in entry.kinds for entry in entries)),
        min(usual) if entries[1:] else max(entries[0].given, entries[0].family),
    )
