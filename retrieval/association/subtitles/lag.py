"""Estimate how long subtitles come after the words, which varies through a live programme.

A hidden Markov model lets the lag drift and jump from one half minute to the next.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from index.records.evidence import Shot, Turn
from index.records.spans import Span
from retrieval.association.subtitles.fit import LAGS, SPREADS, STEP, Array, Fit, Words
from retrieval.association.subtitles.matching import Comparison

BLOCK_SECONDS = 30.0
# From block to block the lag drifts by about this much, and this often it jumps, as into a prepared report.
DRIFT_SECONDS, JUMP_CHANCE = 0.3, 0.02
# The chance that subtitles were made for another cut of the programme and fit at no lag, and that this
# changes from one block to the next.
MISFIT_CHANCE, MISFIT_CHANGE = 0.1, 0.002
# A recognised sentence that is found in the subtitles gives their lag to about this, at these odds.
FOUND_SPREAD, FOUND_ODDS = 0.6, 10_000.0
# The log-odds against them for each letter of one that is missing. Edited subtitles do leave some out.
MISSING_LETTER = 0.04
# A speech this long can be checked for a change of voice within it.
TWO_LOOKS_SECONDS = 4.0


@dataclass(frozen=True, eq=False)
class Lag:
    # For each block of the subtitles' time, the probability of each of LAGS. The rest is that none fits.
    chances: Array

    def at(self, time: float) -> float:
        lag = float(LAGS[gaussian_filter1d(self._block(time), SPREADS[0] / STEP, mode="constant").argmax()])
        # A lag too small to measure is none.
        return lag if abs(lag) > 2 * SPREADS[0] and self._block(time).sum() > 0.5 else 0.0

    def move(self, span: Span) -> Span:
        lag = self.at(span.start)
        return Span(max(0.0, span.start - lag), span.end - lag)

    def certainty(self, span: Span) -> float:
        """The probability that the moved span lies mostly on its own words."""
        near = np.abs(LAGS - self.at(span.start)) <= max(SPREADS[1], span.seconds / 2)
        return min(1.0, float(self._block(span.start)[near].sum()))

    def _block(self, time: float) -> Array:
        return np.asarray(self.chances[int(np.clip(time // BLOCK_SECONDS, 0, len(self.chances) - 1))])


def estimate_lag(
    words: Sequence[Words],
    turns: Sequence[Turn],
    shots: Sequence[Shot],
    seconds: float,
    comparison: Comparison,
) -> Lag:
    scores = np.zeros((int((seconds + LAGS[-1]) // BLOCK_SECONDS) + 1, len(LAGS)))
    for time, score in (*_by_words(comparison), *_by_sound(words, Fit(turns, shots, seconds))):
        if 0 <= (block := int(time // BLOCK_SECONDS)) < len(scores):
            scores[block] += score
    return Lag(_smooth(scores))


def _by_words(comparison: Comparison) -> Iterator[tuple[float, Array | float]]:
    for each in comparison.found:
        yield (
            each.time + each.lag,
            np.log1p(FOUND_ODDS * np.exp(-0.5 * ((LAGS - each.lag) / FOUND_SPREAD) ** 2)),
        )
    for each in comparison.missing:
        yield each.time, -MISSING_LETTER * each.letters


def _by_sound(words: Sequence[Words], fit: Fit) -> Iterator[tuple[float, Array]]:
    """This carries the lag between samples, and is all there is for a translation or with no recogniser."""
    speeches: list[Words] = []
    for each in words:
        yield each.span.start, fit.of_timing(each)
        if each.changes or not speeches:
            speeches.append(each)
        elif each.speaker and each.speaker == speeches[-1].speaker:
            speeches[-1] = replace(speeches[-1], span=Span(speeches[-1].span.start, each.span.end))
    last: dict[str, Span] = {}
    for each in speeches:
        if not each.speaker:
            continue
        span = each.span
        if span.seconds > TWO_LOOKS_SECONDS:
            yield span.start, fit.of_voices(span.start + span.seconds / 4, span.end - span.seconds / 4, True)
        if own := last.pop(each.speaker, None):
            yield span.start, fit.of_voices(span.middle, own.middle, True)
        if other := next(reversed(last.values()), None):
            yield span.start, fit.of_voices(span.middle, other.middle, False)
        last[each.speaker] = span


def _smooth(scores: Array) -> Array:
    """The forward-backward algorithm over the lags, with one more state for subtitles that do not fit."""
    prior = 0.45 * _bell(0.0, SPREADS[0]) + 0.4 * _bell(5.0, 2.0) + 0.15 / len(LAGS)
    start = np.append(prior * (1 - MISFIT_CHANCE), MISFIT_CHANCE)
    drift = np.array([_bell(lag, DRIFT_SECONDS) for lag in LAGS])
    moves = np.full((len(start), len(start)), MISFIT_CHANGE)
    moves[:-1, :-1] = (1 - JUMP_CHANCE - MISFIT_CHANGE) * drift + JUMP_CHANCE * prior
    moves[-1] = np.append(MISFIT_CHANGE * prior, 1 - MISFIT_CHANGE)

    scores = np.pad(scores, ((0, 0), (0, 1)))
    likelihoods = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances = np.empty_like(likelihoods)
    ahead, behind = start, np.ones(len(start))
    for block, likelihood in enumerate(likelihoods):
        chances[block] = _normalised(ahead * likelihood)
        ahead = chances[block] @ moves
    for block in reversed(range(len(likelihoods))):
        chances[block] = _normalised(chances[block] * behind)
        behind = _normalised(moves @ (likelihoods[block] * behind))
    return np.asarray(chances[:, :-1])


def _bell(centre: float, spread: float) -> Array:
    return _normalised(np.exp(-0.5 * ((LAGS - centre) / spread) ** 2))


def _normalised(weights: Array) -> Array:
    return weights / float(weights.sum())
