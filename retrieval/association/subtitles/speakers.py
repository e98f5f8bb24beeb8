"""The names that subtitles give their speakers, each at the time of the words that it labels."""

from bisect import bisect
from collections.abc import Iterator, Sequence

from index.records.evidence import Turn
from index.records.mentions import Mention
from index.records.spans import Span
from retrieval.association.subtitles.lag import Lag
from retrieval.names.speaker_labels import Label
from retrieval.names.utterances import Utterance

# Not every change of speaker is marked, so a label is trusted over later cues for this long at most,
# and not across a pause.
REACH_SECONDS, PAUSE_SECONDS = 8.0, 1.5
# How far one live cue may stray from the lag of its neighbours.
SCRAP_SECONDS = 1.2


def labelled_speakers(utterances: Sequence[Utterance], lag: Lag, turns: Sequence[Turn]) -> Iterator[Mention]:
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
