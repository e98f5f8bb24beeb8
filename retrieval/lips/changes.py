"""Find the moments within a shot at which the speaking face changes."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from index.evidence import LIP_RATE, Floats, Track
from retrieval.lips.odds import OTHER_MEAN, SPEAKER_MEAN

# A change of speaker must gain this much agreement, summed over steps.
CHANGE_COST = 4.0


def speaker_changes(tracks: Sequence[Track]) -> list[float]:
    by_shot = defaultdict(list)
    for track in tracks:
        by_shot[track.shot].append(track)
    changes = []
    for faces in by_shot.values():
        starts = [round(track.span.start * LIP_RATE) for track in faces]
        first, end = (
            min(starts),
            max(at + len(track.synchrony) for at, track in zip(starts, faces, strict=True)),
        )
        # The last column stands for nobody on screen.
        gains = np.zeros((end - first, len(faces) + 1), np.float32)
        for column, (start, track) in enumerate(zip(starts, faces, strict=True)):
            gain = (track.synchrony - (SPEAKER_MEAN + OTHER_MEAN) / 2) * track.clarity
            gains[start - first : start - first + len(gain), column] = gain
        changes += [(first + step) / LIP_RATE for step in _best_changes(gains)]
    return sorted(changes)


def _best_changes(gains: Floats) -> list[int]:
    """The steps at which the best path through the columns changes column (Viterbi)."""
    totals = [0.0] * gains.shape[1]
    paths: list[tuple[int, ...]] = [()] * gains.shape[1]
    for step, row in enumerate(gains.tolist()):
        best = max(totals)
        leader = paths[totals.index(best)]
        for column, gain in enumerate(row):
            if best - CHANGE_COST > totals[column]:
                totals[column], paths[column] = best - CHANGE_COST, (*leader, step)
            totals[column] += gain
    return list(paths[totals.index(max(totals))])
