"""Look for recognised words in a set of subtitles, to find its lag or that it is another programme's.

Runs of letters are compared, so that misheard words, edited subtitles and scripts without spaces all match.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import regex

from index.records.names import plain_words
from index.records.spans import Span
from index.records.subtitles import SubtitleCue, SubtitleTrack
from retrieval.association.subtitles.fit import LAGS, Array
from retrieval.names.utterances import Utterance

# The letters in a run: about two words. One that the subtitles have more often than this places nothing.
RUN, COMMONEST = 10, 20
# The runs of one sentence agree on the lag to within this many seconds.
AGREEING_SECONDS = 2.5
# A sentence is found by so many of its runs, and this share. Far from its time, a stock phrase must not do.
NEAR, FAR = (8, 0.15), (25, 0.35)
# It is missing if under this share is there, though its words were recognised with this mean probability.
ABSENT, CLEARLY_HEARD = 0.05, 0.7
# Subtitles are another programme's when so many letters are missing, and under this share as many are found.
REJECTING_LETTERS, FOUND_SHARE = 100, 0.25

# A character of these scripts says as much as several letters.
_WIDE = {regex.compile(r"[\p{Han}\p{Hangul}]"): 5, regex.compile(r"[\p{Hiragana}\p{Katakana}]"): 2}


@dataclass(frozen=True)
class Sentence:
    """A recognised cue that was found in the subtitles, or is missing from them."""

    cue: int
    time: float
    letters: int
    lag: float = 0.0


@dataclass(frozen=True)
class Comparison:
    found: tuple[Sentence, ...] = ()
    missing: tuple[Sentence, ...] = ()

    @property
    def confirms(self) -> bool:
        return _letters(self.found) > FOUND_SHARE * _letters(self.missing)

    @property
    def rejects(self) -> bool:
        return not self.confirms and _letters(self.missing) >= REJECTING_LETTERS


def compare(utterances: Sequence[Utterance], heard: SubtitleTrack | None) -> Comparison:
    if not heard or not heard.cues:
        return Comparison()
    written, times = _timed_letters([(each.text, each.span) for each in utterances])
    places = defaultdict(list)
    for place in range(len(written) - RUN + 1):
        places[written[place : place + RUN]].append(place)
    in_order = np.sort(times)

    found, missing = [], []
    for number, cue in enumerate(heard.cues):
        said, when = _timed_letters(_timed_words(cue))
        runs = [places.get(said[at : at + RUN], []) for at in range(len(said) - RUN + 1)]
        if len(runs) < NEAR[0]:
            continue
        lags = np.sort(
            [times[p] - when[at] for at, own in enumerate(runs) if len(own) <= COMMONEST for p in own]
        )
        near = _agreeing(lags[(lags >= LAGS[0]) & (lags <= LAGS[-1])])
        for agreeing, (count, share) in ((near, NEAR), (_agreeing(lags), FAR)):
            if len(agreeing) >= max(count, share * len(runs)):
                found.append(Sentence(number, cue.span.middle, len(said), float(np.median(agreeing))))
                break
        else:
            if len(near) < ABSENT * len(runs) and is_clear(cue):
                shown = np.diff(np.searchsorted(in_order, [cue.span.start, cue.span.end])).item()
                missing.append(Sentence(number, cue.span.middle, min(len(said), shown)))
    comparison = Comparison((*found,), (*missing,))
    return comparison if comparison.confirms or not _is_translation(utterances, heard) else Comparison()


def is_clear(cue: SubtitleCue) -> bool:
    return fmean(cue.lines[0].certainties or [0.0]) >= CLEARLY_HEARD


def _is_translation(utterances: Sequence[Utterance], heard: SubtitleTrack) -> bool:
    import chardet

    texts = ([each.text for each in utterances], [cue.lines[0].text for cue in heard.cues])
    written, said = (chardet.detect(" ".join(text).lower().encode())["language"] for text in texts)
    return written not in (said, heard.language)


def _timed_words(cue: SubtitleCue) -> list[tuple[str, Span]]:
    line = cue.lines[0]
    return [
        (word, Span(start, end))
        for word, start, end in zip(
            line.text.split(), line.starts, [*line.starts[1:], cue.span.end], strict=False
        )
    ]


def _timed_letters(parts: Sequence[tuple[str, Span]]) -> tuple[str, Array]:
    letters, times = [], [np.zeros(0)]
    for text, span in parts:
        plain = "".join(plain_words(text))
        for script, width in () if plain.isascii() else _WIDE.items():
            plain = script.sub(r"\g<0>" * width, plain)
        letters.append(plain)
        times.append(span.start + span.seconds * np.arange(len(plain)) / max(1, len(plain)))
    return "".join(letters), np.concatenate(times)


def _agreeing(lags: Array) -> Array:
    """The most of the sorted lags that lie close together."""
    ends = np.searchsorted(lags, lags + AGREEING_SECONDS)
    first = int((ends - np.arange(len(lags))).argmax()) if len(lags) else 0
    return lags[first : ends[first]] if len(lags) else lags


def _letters(sentences: Sequence[Sentence]) -> int:
    return sum(sentence.letters for sentence in sentences)
