"""Choose among Tesseract's readings of a name, and say how likely that one is to be right.

`python -m training.voting` fits the weights.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from retrieval.analysis.text.ocr import Reading, most_certain
from retrieval.names.judge import Features, Judge, shipped
from retrieval.names.wording import find_names

RECORD = Path(__file__).with_name("voting.json")


def vote(readings: Sequence[Reading], script: str) -> Reading:
    weighed = [
        (sum(value * _weights().get(feature, 0.0) for feature, value in features.items()), reading)
        for _, reading, features in rivals(readings, script, shipped())
    ]
    if not weighed:
        return most_certain(readings)
    log_odds, reading = max(weighed, key=lambda pair: pair[0])
    return replace(reading, exact=round(1 / (1 + math.exp(-log_odds)), 3))


def rivals(readings: Sequence[Reading], script: str, judge: Judge) -> Iterator[tuple[str, Reading, Features]]:
    """Each name that was read, with its surest reading, and what speaks for it."""
    found = find_names((reading.text for reading in readings), judge)
    voters: dict[str, list[Reading]] = defaultdict(list)
    as_name: dict[str, float] = defaultdict(lambda: -math.inf)
    for reading in readings:
        for wording in found[reading.text][:1]:
            voters[wording.name].append(reading)
            as_name[wording.name] = max(as_name[wording.name], wording.log_odds)
    for name, own in voters.items():
        surest, weight = max(own, key=lambda each: each.certainty), sum(each.certainty for each in own)
        rival = max((sum(r.certainty for r in its) for its in voters.values() if its is not own), default=0.0)
        features = {"any": 1.0, script: 1.0, "letters": math.log(len(name)), "certainty": surest.certainty}
        features |= {"votes": math.log1p(weight), "rival's votes": math.log1p(rival)}
        lead = as_name[name] - max(
            (its for other, its in as_name.items() if other != name), default=as_name[name]
        )
        yield name, surest, features | {"as name": as_name[name], "lead as name": math.tanh(lead / 2)}


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(RECORD.read_bytes()))
