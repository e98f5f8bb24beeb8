"""Whether what association found is so."""

from collections import Counter
from collections.abc import Iterator, Sequence

from index.records.answers import Role
from index.records.programme import Appearance, Figure
from index.records.spans import Span
from training.corpus import EXTRA, Labelled


def judged_appearances(truth: Labelled, figures: Sequence[Figure]) -> Iterator[tuple[Appearance, bool]]:
    """Each appearance of which the labels can say whether its person and its role are right."""
    tracks, turns = truth.evidence.tracks, truth.evidence.turns
    # The library will recast these.
    tied = [
        Span(*lips[:2])
        for f in figures
        for each in f.appearances
        for lips in each.lips
        if lips.log_odds > 0 and lips.speaking
    ]
    for figure in figures:
        seconds: Counter[str | None] = Counter()
        for nodes, own, who in ((tracks, figure.tracks, truth.tracks), (turns, figure.turns, truth.turns)):
            for n in own:
                seconds[who[n]] += nodes[n].span.seconds * bool(who[n])
        person = max(seconds, key=seconds.__getitem__, default=None)
        for each in figure.appearances:
            if each.role is not Role.SPEAKING and any(map(each.span.overlap, tied)):
                continue
            face = _longest(each, tracks, figure.tracks, truth.tracks)
            voice = _longest(each, turns, figure.turns, truth.turns)
            if each.role is Role.SPEAKING and face and voice:
                yield each, face == voice == person
            elif each.role is Role.OFFSCREEN and voice:
                if (in_view := truth.in_view(each.span.middle)) is not None or truth.kind == "meeting":
                    yield each, voice == person and not in_view
            elif each.role is Role.SILENT and face not in (None, EXTRA):
                during = [
                    (turn.span.overlap(each.span), who) for turn, who in zip(turns, truth.turns, strict=True)
                ]
                if all(who or not shared for shared, who in during):
                    speaks = sum(shared for shared, who in during if who == face) > each.span.seconds / 2
                    yield each, face == person and not speaks


def _longest(
    appearance: Appearance, nodes: Sequence, own: Sequence[int], who: list[str | None]
) -> str | None:
    shared = {n: nodes[n].span.overlap(appearance.span) for n in own}
    return who[max(shared, key=shared.__getitem__)] if any(shared.values()) else None
