"""Group recognised words into cues, each a sentence or less from one speaker."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from index.experts.calibration import EXPERTS, most_telling
from index.records.evidence import Turn
from index.records.spans import Span
from index.records.subtitles import CueLine, SubtitleCue
from retrieval.analysis.speech.words import Word
from retrieval.names.spoken.sentences import ends_sentence

LONGEST_SECONDS, PAUSE_SECONDS = 8.0, 1.0
# Words and turns are each timed to about this, so a break this near to a change of speaker is that change.
NEAR_SECONDS = 0.7
# A comma makes as good a break as a pause this long.
COMMA_SECONDS = 0.4
# Within a sentence the speaker seldom changes, so the voices must differ by these log-odds.
OTHER_VOICE = -3.0


def make_cues(words: Sequence[Word], turns: Sequence[Turn]) -> list[SubtitleCue]:
    words = [word for word in words if word.text.strip()]
    breaks = {
        n
        for n in range(1, len(words))
        if words[n].starts_word
        and (
            ends_sentence(_last_word(words, n)) or words[n].span.start - words[n - 1].span.end > PAUSE_SECONDS
        )
    }
    starts = [word.span.start for word in words]
    for time in _changes(turns):
        near = range(
            max(1, bisect_left(starts, time - NEAR_SECONDS)), bisect_left(starts, time + NEAR_SECONDS)
        )
        if breaks.isdisjoint(near) and (place := _best_break(words, near, time)):
            breaks.add(place)
    return [
        _cue(part)
        for first, last in pairwise([0, *sorted(breaks), len(words)] if words else [])
        for part in _short_enough(words[first:last])
    ]


def _last_word(words: Sequence[Word], end: int) -> str:
    return "".join(word.text for word in words[max(0, end - 4) : end]).rpartition(" ")[2]


def _changes(turns: Sequence[Turn]) -> Iterator[float]:
    """When a voice gives way to another, or speech starts or stops."""
    for one, other in pairwise(turns):
        if other.span.start - one.span.end > NEAR_SECONDS:
            yield from (one.span.end, other.span.start)
        elif other.span.end > one.span.end and _differ(one, other):
            yield other.span.start


def _differ(one: Turn, other: Turn) -> bool:
    if one.label or other.label:
        return one.label != other.label
    ours, theirs = (most_telling(turn.embeddings, "voice") for turn in (one, other))
    if one.channel != other.channel or not ours or not theirs:
        return one.channel != other.channel
    reliability = np.array(ours.reliability * theirs.reliability)
    return bool(EXPERTS[ours.expert].log_odds(ours.vector @ theirs.vector, reliability) < OTHER_VOICE)


def _best_break(words: Sequence[Word], places: range, time: float, reach: float = 1.0) -> int | None:
    """The word that best starts a new cue: one after a pause or a comma, and near the time."""

    def merit(n: int) -> float:
        pause = words[n].span.start - words[n - 1].span.end + COMMA_SECONDS * words[n - 1].is_mark
        return pause - abs(words[n].span.start - time) / reach

    return max((n for n in places if words[n].starts_word), key=merit, default=None)


def _short_enough(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    span = Span(words[0].span.start, words[-1].span.end)
    if span.seconds > LONGEST_SECONDS and (
        n := _best_break(words, range(1, len(words)), span.middle, span.seconds)
    ):
        yield from _short_enough(words[:n])
        yield from _short_enough(words[n:])
    else:
        yield words


def _cue(words: Sequence[Word]) -> SubtitleCue:
    """Whisper's pieces are joined where no space parts them."""
    spaced = np.cumsum([word.text[:1].isspace() for word in words])
    groups = [
        [word for _, word in group] for _, group in groupby(zip(spaced, words, strict=True), lambda p: p[0])
    ]
    line = CueLine(
        " ".join(re.sub(r"\s", "", "".join(word.text for word in group)) for group in groups),
        starts=tuple(round(group[0].span.start, 2) for group in groups),
        certainties=tuple(
            round(min(w.certainty for w in group if w is group[0] or not w.is_mark), 2) for group in groups
        ),
    )
    start = round(words[0].span.start, 2)
    end = max(word.span.end for word in words if word is words[0] or not word.is_mark)
    return SubtitleCue(Span(start, round(max(end, start + 0.1), 2)), (line,))
