"""Tell whether a file whose bytes have changed is the same programme: retagged, remuxed or encoded anew."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from index.corrections.erasing.traces import Erasure
from index.records.box import Box
from index.records.evidence import Evidence, Track, Turn
from index.records.spans import Span, overlapping_pairs, union

# In two encodings a cut, or an edge of speech, lies within this many seconds: three frames.
SLACK_SECONDS = 0.12
# Files whose lengths differ by less than this start together. Others may have lost or gained a leader.
SAME_LENGTH_SECONDS, LONGEST_LEADER_SECONDS = 0.5, 180.0
# The share of cuts and edges that agree. It is about 0.15 by chance.
AGREEMENT = 0.5
# Up to this many, they say nothing either way. To tell a shift from chance, this many must agree.
FEW_BEATS, MANY_BEATS = 4, 8
# How alike the faces, their places and the voices are: about 0.85 in a new encoding, and 0.4 in
# another clip of the same person. If many cuts and edges agree, they need only not be plainly others.
SAME_LOOK, SIMILAR_LOOK = 0.65, 0.45
# Voices this alike, moment by moment, are one recording: other words of one speaker reach 0.7.
SAME_SOUND = 0.8

Times = NDArray[np.float64]


def shift_between(old: Evidence, erasures: Sequence[Erasure], new: Evidence) -> float | None:
    """By how many seconds everything comes later in the new file. None if that is another programme."""
    before, after = _beats(old, [span for each in erasures for span in each.speech]), _beats(new, [])
    is_as_long = abs(old.recording.seconds - new.recording.seconds) < SAME_LENGTH_SECONDS
    for reach in (SAME_LENGTH_SECONDS, LONGEST_LEADER_SECONDS):
        shift, agreeing = _best_shift(before, after, reach)
        shared = Span(shift, shift + old.recording.seconds).within(Span(0, new.recording.seconds))
        count = sum(
            ((shared.start < t) & (t < shared.end)).sum() for t in (*(b + shift for b in before), *after)
        )
        agrees = 2 * agreeing >= AGREEMENT * count
        if is_as_long and reach == SAME_LENGTH_SECONDS:
            shift, fits = (shift if agreeing > 1 else 0.0), agrees or count <= FEW_BEATS
        else:
            fits = agrees and agreeing >= MANY_BEATS
        least = SIMILAR_LOOK if agreeing >= MANY_BEATS else SAME_LOOK
        if fits and _likeness(old, erasures, new, shift) >= least:
            return round(shift, 3)
    return None


def _beats(evidence: Evidence, erased: Sequence[Span]) -> list[Times]:
    """The times of the cuts, of the starts of speech and of its ends."""
    speech = union([*(turn.span for turn in evidence.turns), *erased], SLACK_SECONDS)
    kinds = [s.span.start for s in evidence.shots], [s.start for s in speech], [s.end for s in speech]
    last = evidence.recording.seconds - SAME_LENGTH_SECONDS
    return [np.array([time for time in times if SAME_LENGTH_SECONDS < time < last]) for times in kinds]


def _best_shift(before: list[Times], after: list[Times], reach: float) -> tuple[float, int]:
    """The shift at which most beats agree, and how many do."""
    gaps = [
        theirs[np.searchsorted(theirs, time - reach) : np.searchsorted(theirs, time + reach)] - time
        for ours, theirs in zip(before, after, strict=True)
        for time in ours
    ]
    shifts = np.sort(np.concatenate([*gaps, []]))
    if not shifts.size:
        return 0.0, 0
    counts = np.searchsorted(shifts, shifts + 2 * SLACK_SECONDS, "right") - np.arange(shifts.size)
    first, most = int(counts.argmax()), int(counts.max())
    return float(np.median(shifts[first : first + most])), most


def _likeness(old: Evidence, erasures: Sequence[Erasure], new: Evidence, shift: float) -> float:
    """From 0 to 1: the mean of what can be compared at the same moments, each by its median."""
    places = [(track.span.middle, track.box_at(track.span.middle)) for track in old.tracks]
    places += [(spot.span.middle, spot.box) for each in erasures for spot in each.spots if spot.box]
    overlaps = [
        _overlap(new, time + shift, box) for time, box in places if 0 < time + shift < new.recording.seconds
    ]
    voices = _cosines(old.turns, new.turns, shift)
    if voices and np.median(voices) >= SAME_SOUND:
        return 1.0
    kinds = overlaps, _cosines(old.tracks, new.tracks, shift), voices
    return float(np.mean([float(np.median(values)) for values in kinds if values] or [1.0]))


def _overlap(evidence: Evidence, time: float, box: Box) -> float:
    faces = (track.box_at(time) for track in evidence.tracks if track.span.start <= time < track.span.end)
    return max(map(box.iou, faces), default=0.0)


def _cosines(old: Sequence[Track | Turn], new: Sequence[Track | Turn], shift: float) -> list[float]:
    """For each old face or voice, that with the likest new one at its time."""
    best: dict[int, float] = {}
    for n, other in overlapping_pairs([later(each.span, shift) for each in old], [each.span for each in new]):
        vectors = {each.expert: each.vector for each in new[other].embeddings}
        if ours := next((each for each in old[n].embeddings if each.expert in vectors), None):
            best[n] = max(best.get(n, 0.0), float(ours.vector @ vectors[ours.expert]))
    return list(best.values())


def later(span: Span, seconds: float) -> Span:
    return Span(round(span.start + seconds, 3), round(span.end + seconds, 3))
