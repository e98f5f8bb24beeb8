"""How well one subtitle fits the sound at each possible lag.

Every score is a log-likelihood ratio against subtitles that have nothing to do with the sound.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from index.experts.calibration import most_telling
from index.records.evidence import Shot, Turn
from index.records.spans import Span, union

Array = NDArray[np.float64]

STEP = 0.1
# Live subtitles are some 5 s late and may be three times that; prepared ones may be a little early.
LAGS = np.arange(-50, 201) * STEP
# Prepared subtitles start within the first of these of the speech, and live ones within the second.
SPREADS = (0.25, 0.7)
# The share of marked changes of speaker, and of other starts of cues, that fall on a boundary between turns.
CHANGES_ON_BOUNDARY, CUES_ON_BOUNDARY = 0.9, 0.15
# As a boundary, a change of voice counts 1. A start after a pause and a cut count for this much.
PAUSE_SECONDS, PAUSE_WEIGHT, CUT_WEIGHT = 0.3, 0.2, 0.05
# Subtitles stay up through a shorter silence than this.
SILENCE_SECONDS = 1.0
# Silence is this much rarer under a subtitle than elsewhere. Neighbouring seconds say much the same, so
# each counts as part of an observation.
SILENCE_UNDER_WORDS, WEIGHT_PER_SECOND = 0.2, 0.7
# How often the voices contradict the labels even at the right lag.
VOICE_ERROR = 0.05
# How often they agree by chance is counted over all lags, with this many more at which it is a toss-up.
EVEN_CHANCE_LAGS = 30


@dataclass(frozen=True)
class Words:
    span: Span
    # Whether the speaker changes at the start, and who it is, as far as the subtitles say.
    changes: bool
    speaker: str | None


class Fit:
    def __init__(self, turns: Sequence[Turn], shots: Sequence[Shot], seconds: float) -> None:
        self._times = np.arange(-LAGS[-1], seconds + LAGS[-1], STEP, dtype=np.float64)
        inside = (self._times >= 0) & (self._times < seconds + STEP)
        self._voices, self._seconds = _Voices(turns), seconds
        density = self._boundaries(turns, shots)
        self._density = density / max(float(density[inside].mean()), 1e-9)

        speech = np.zeros(len(self._times), bool)
        for span in union((turn.span for turn in turns), SILENCE_SECONDS):
            speech[slice(*np.searchsorted(self._times, [span.start, span.end]))] = True
        usual = max(float(speech[inside].mean()), STEP)
        log_odds = np.where(speech, (1 - SILENCE_UNDER_WORDS * (1 - usual)) / usual, SILENCE_UNDER_WORDS)
        self._speech_so_far = np.cumsum(np.log(log_odds)) * STEP * WEIGHT_PER_SECOND

    def of_timing(self, words: Words) -> Array:
        """Words should lie on speech and start on a boundary."""
        share = CHANGES_ON_BOUNDARY if words.changes else CUES_ON_BOUNDARY
        start, end = words.span.start - LAGS, words.span.end - LAGS
        before, after = np.interp([start, end], self._times, self._speech_so_far)
        on_boundary = 1 - share + share * np.interp(start, self._times, self._density)
        return np.asarray(after - before + np.log(on_boundary))

    def of_voices(self, first: float, second: float, same: bool) -> Array:
        """At two moments of the subtitles, one speaker's words should be in one voice, and two's in two."""
        ours, theirs = (self._voices.at(time - LAGS) for time in (first, second))
        difference = self._voices.difference(ours, theirs)
        agrees = VOICE_ERROR + (1 - 2 * VOICE_ERROR) * (1 - difference if same else difference)
        agrees = gaussian_filter1d(agrees, SPREADS[0] / STEP)
        inside = (min(first, second) >= LAGS) & (max(first, second) - LAGS <= self._seconds)
        chance = (agrees[inside].sum() + EVEN_CHANCE_LAGS / 2) / (inside.sum() + EVEN_CHANCE_LAGS)
        return np.where(inside, np.log(agrees / chance), 0.0)

    def _boundaries(self, turns: Sequence[Turn], shots: Sequence[Shot]) -> Array:
        """How strongly each moment looks like the start of a new speaker."""
        order = np.arange(len(turns))
        starts = np.array([turn.span.start for turn in turns])
        paused = starts - [-np.inf, *(turn.span.end for turn in turns)][:-1] > PAUSE_SECONDS
        weights = self._voices.difference(order, order - 1) + PAUSE_WEIGHT * paused
        marks = np.zeros(len(self._times))
        for times, weight in ((starts, weights), ([shot.span.start for shot in shots], CUT_WEIGHT)):
            np.add.at(marks, np.searchsorted(self._times[:-1] + STEP / 2, times), weight)
        return np.asarray(sum(gaussian_filter1d(marks, spread / STEP) for spread in SPREADS))


class _Voices:
    """The turns' voices, by position. Position -1 is nobody's, and differs from all."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self._starts = [turn.span.start for turn in turns]
        voices = {
            n: voice for n, turn in enumerate(turns) if (voice := most_telling(turn.embeddings, "voice"))
        }
        size = max((len(voice.vector) for voice in voices.values()), default=0)
        self._vectors = np.zeros((len(turns) + 1, size), np.float32)
        for place in range(len(turns)):
            # A turn that was not described goes on in the voice before it.
            self._vectors[place] = voices[place].vector if place in voices else self._vectors[place - 1]
        # Experts differ in scale, so voices are judged by the range among neighbours in this programme.
        likeness = (self._vectors[:-1] * self._vectors[1:]).sum(axis=1)
        self._strangers, self._same = (float(np.quantile(likeness, q)) if turns else 0.0 for q in (0.2, 0.9))

    def at(self, times: Array) -> NDArray[np.intp]:
        return np.searchsorted(self._starts, times, "right") - 1

    def difference(self, ours: NDArray[np.intp], theirs: NDArray[np.intp]) -> Array:
        """From 0, for turns in one voice, to 1."""
        likeness = (self._vectors[ours] * self._vectors[theirs]).sum(axis=1)
        apart = (self._same - likeness) / max(self._same - self._strangers, 1e-6)
        return np.asarray(np.clip(apart, 0.0, 1.0) ** 2, np.float64)
