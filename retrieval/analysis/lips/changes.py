"""What the speaking faces say about turns: where the speaker changes, and where they plainly go on."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from index.records.evidence import LIP_RATE, Floats, Track, Turn
from index.records.programme import Lags
from index.records.spans import overlapping_pairs
from retrieval.association.lips import synchrony_log_odds

# A change of speaker must gain this much agreement, summed over steps.
CHANGE_COST = 3.0
# Between the agreement of a speaker and of anyone else.
HALFWAY = 0.13
# With these log-odds of synchrony a turn is the face's, and this long a turn has given the face a voice.
PLAINLY_SPEAKING, KNOWN_VOICE_SECONDS = 4.0, 2.0
# The share of the turn for which the face must be there.
WITHIN = 0.9
# The voice is described afresh after this long.
KNOWN_FOR_SECONDS = 20.0


def speaker_changes(tracks: Sequence[Track], lags: Lags) -> list[float]:
    by_shot = defaultdict(list)
    for track, lag in zip(tracks, lags.tracks, strict=True):
        gain = (track.synchrony(lag) - HALFWAY) * track.clarity
        by_shot[track.shot].append((round(track.span.start * LIP_RATE), gain))
    changes = []
    for faces in by_shot.values():
        first, end = min(start for start, _ in faces), max(start + len(gain) for start, gain in faces)
        # The last column stands for nobody on screen.
        gains = np.zeros((end - first, len(faces) + 1), np.float32)
        for column, (start, gain) in enumerate(faces):
            gains[start - first : start - first + len(gain), column] = gain
        changes += [(first + step) / LIP_RATE for step in _best_changes(gains)]
    return sorted(changes)


def continuations(tracks: Sequence[Track], lags: Lags, turns: Sequence[Turn]) -> set[int]:
    """The turns whose voice need not be described, since the same face has just been heard speaking."""
    known_until: dict[int, float] = defaultdict(float)
    found = set()
    for turn, track in sorted(
        overlapping_pairs([turn.span for turn in turns], [track.span for track in tracks])
    ):
        span = turns[turn].span
        if (
            tracks[track].span.overlap(span) < WITHIN * span.seconds
            or synchrony_log_odds(tracks[track], lags.tracks[track], span) < PLAINLY_SPEAKING
        ):
            continue
        if span.start < known_until[track]:
            found.add(turn)
        elif span.seconds >= KNOWN_VOICE_SECONDS:
            known_until[track] = span.start + KNOWN_FOR_SECONDS
    return found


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
