"""Bring an analysis that an earlier release packed up to date. Each step works on plain dicts and lists."""

from typing import Any

import numpy as np

from index.records.evidence import AGREEMENT_UNIT, LIP_RATE
from index.records.spans import Span, intersect
from index.storage.arrays import unpack_array

Plain = dict[str, Any]


def _from_verdicts(evidence: Plain, programme: Plain) -> tuple[Plain, Plain]:
    """Format 1 kept mentions but not their text, the words of one subtitle track, and lips at one lag."""
    figures, mentions, words = programme["figures"], evidence.pop("mentions"), evidence["subtitles"]
    for record in (*evidence["tracks"], *evidence["turns"], *figures):
        record["embeddings"] = record.pop("samples")
    _drop_the_forgotten(evidence, figures)

    lag = round(evidence.pop("lag") * LIP_RATE)
    for track in evidence["tracks"]:
        column = unpack_array(track.pop("synchrony"))[:, None] / AGREEMENT_UNIT
        track |= {"agreement": column.round().astype(np.int8), "first_lag": lag}

    # A label that gave no mention was no name, or a forgotten one.
    labels = {mention["label"]: mention["label"] for mention in mentions} | {None: None}
    for turn in evidence["turns"]:
        turn["label"] = labels.setdefault(turn["label"], f"speaker {len(labels)}")
    evidence["judged"] = [mention for mention in mentions if not mention["label"]]

    cues = [{"span": each["span"], "lines": [{"text": each["text"]}]} for each in words]
    evidence["subtitles"] = [{"cues": cues, "aligned": True}] if cues else []
    return evidence, programme | {
        "mentions": mentions,
        "subtitles": [each | {"lines": [(0, cue, 0)]} for cue, each in enumerate(words)],
        "lags": {"file": lag, "tracks": [lag] * len(evidence["tracks"])},
    }


def _drop_the_forgotten(evidence: Plain, figures: list[Plain]) -> None:
    """Their tracks and turns were only emptied, and association would make someone of them again."""
    heard = set()
    for figure in figures:
        speech = [Span(**each["span"]) for each in figure["appearances"] if each["role"] != "silent"]
        heard |= {n for n in figure["turns"] if intersect([Span(**evidence["turns"][n]["span"])], speech)}
    for kind, in_use in (("tracks", set()), ("turns", heard)):
        kept = [n for n, node in enumerate(evidence[kind]) if node["embeddings"] or n in in_use]
        places = {old: new for new, old in enumerate(kept)}
        evidence[kind] = [evidence[kind][n] for n in kept]
        for figure in figures:
            figure[kind] = [places[n] for n in figure[kind] if n in places]


STEPS = (_from_verdicts,)
FORMAT = len(STEPS) + 1
