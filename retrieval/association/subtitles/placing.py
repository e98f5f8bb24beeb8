"""From a video's subtitles to its words and its speakers' names, at the times when they are heard."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace

from index.records.evidence import Recording, Shot, Turn
from index.records.mentions import Mention
from index.records.programme import Subtitle
from index.records.spans import Span
from index.records.subtitles import SubtitleTrack
from retrieval.association.subtitles.fit import LAGS, Words
from retrieval.association.subtitles.lag import Lag, estimate_lag
from retrieval.names.speaker_labels import Label
from retrieval.names.utterances import Utterance, find_utterances

# Not every change of speaker is marked, so a label is trusted over later cues for this long at most,
# and not across a pause.
REACH_SECONDS, PAUSE_SECONDS = 8.0, 1.5
# How far one live cue may stray from the lag of its neighbours.
SCRAP_SECONDS = 1.2


def place_subtitles(
    tracks: Sequence[SubtitleTrack], recording: Recording, turns: Sequence[Turn], shots: Sequence[Shot]
) -> tuple[list[Subtitle], list[Mention]]:
    """Take the first set of subtitles that names speakers, or else the first, and correct its lag."""
    ranked = sorted(range(len(tracks)), key=lambda track: tracks[track].secondary)
    choices = {
        n: found for n in ranked if not tracks[n].aligned and (found := find_utterances(tracks[n].cues))
    }
    if not choices:
        return next((_as_they_are(tracks[n], n) for n in ranked if tracks[n].aligned), []), []
    track = max(choices, key=lambda n: any(each.label and each.label.name for each in choices[n]))
    utterances = choices[track]
    origin = _origin(utterances[0].span.start, utterances[-1].span.start, recording)
    utterances = [replace(each, span=_earlier(each.span, origin)) for each in utterances]
    words = [Words(each.span, each.changes, each.label.name if each.label else None) for each in utterances]
    lag = estimate_lag(words, turns, shots, recording.seconds)
    whole = Span(0.0, recording.seconds)
    subtitles = [
        Subtitle(lag.move(each.span).within(whole), each.text, tuple((track, *at) for at in each.lines))
        for each in utterances
    ]
    return (
        [subtitle for subtitle in subtitles if subtitle.span.seconds > 0],
        [mention for mention in _mentions(utterances, lag, turns) if mention.span.overlap(whole)],
    )


def place_turns(
    given: Sequence[Turn], recording: Recording, heard: Sequence[Turn], shots: Sequence[Shot]
) -> list[Turn]:
    """Correct the lag of turns that were read from subtitles, by the turns that were heard."""
    origin = _origin(given[0].span.start, given[-1].span.start, recording)
    words = [
        Words(_earlier(turn.span, origin), not place or turn.label != given[place - 1].label, turn.label)
        for place, turn in enumerate(given)
    ]
    lag = estimate_lag(words, heard, shots, recording.seconds)
    return [Turn(span, label=each.speaker) for each in words if (span := lag.move(each.span)).seconds > 0]


def _as_they_are(track: SubtitleTrack, number: int) -> list[Subtitle]:
    return [
        Subtitle(cue.span, line.text, ((number, c, n),))
        for c, cue in enumerate(track.cues)
        for n, line in enumerate(cue.lines)
        if line.text
    ]


def _origin(first: float, last: float, recording: Recording) -> float:
    """The subtitles' time at the video's start. A broadcaster's count from its timecode, such as 10:00:00."""
    if last < recording.seconds + LAGS[-1]:
        return 0.0
    if recording.timecode:
        hours, minutes, seconds = map(int, recording.timecode[:8].split(":"))
        if 0 <= first - (start := hours * 3600 + minutes * 60 + seconds) < recording.seconds:
            return start
    return first // 3600 * 3600


def _earlier(span: Span, seconds: float) -> Span:
    return Span(span.start - seconds, span.end - seconds)


def _mentions(utterances: Sequence[Utterance], lag: Lag, turns: Sequence[Turn]) -> Iterator[Mention]:
    starts = sorted(turn.span.start for turn in turns)
    for label, span in _introduced(utterances):
        if label.name:
            confidence = label.confidence * lag.certainty(span)
            yield Mention(label.name, "subtitles", _trimmed(lag.move(span), starts), confidence)


def _trimmed(span: Span, starts: list[float]) -> Span:
    """Less the scraps of neighbouring turns at either end, since each cue's own lag differs a little."""
    scrap = min(SCRAP_SECONDS, span.seconds / 3)
    inside = starts[bisect(starts, span.start) : bisect(starts, span.end)]
    return Span(
        max((time for time in inside if time < span.start + scrap), default=span.start),
        min((time for time in inside if time > span.end - scrap), default=span.end),
    )


def _introduced(utterances: Sequence[Utterance]) -> Iterator[tuple[Label, Span]]:
    """Each label with its words: to the end of their sentence, or to the next mark if changes are marked."""
    marks_changes = any(each.chevrons for each in utterances)
    label, span, last = None, Span(0.0, 0.0), None
    for each in utterances:
        near = each.span.start - span.end < PAUSE_SECONDS and each.span.end - span.start < REACH_SECONDS
        carries_on = each.label is not None or marks_changes or not (last and last.ends_sentence)
        if label and near and carries_on and not each.changes and each.label in (None, label):
            span = Span(span.start, max(span.end, each.span.end))
        else:
            if label:
                yield label, span
            label, span = each.label, each.span
        last = each
    if label:
        yield label, span
