"""Find where a name is written in an analysis, and take it out by place alone."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from index.records.box import Box
from index.records.evidence import Evidence
from index.records.mentions import Mention
from index.records.names import is_short_for
from index.records.programme import Programme
from index.records.spans import Span
from index.records.subtitles import CueLine, SubtitleTrack
from index.records.text import TextLine
from index.storage.speech import occurrences, words

# The sources of a `Writing` that is no mention: a subtitle where it is heard, a cue on its track's own
# clock, and a line of text in the picture.
WORDS, CUE, TEXT = "words", "cue", "text"
# A caption's title lies within this many of its name's heights.
TITLE_REACH = 2.0


@dataclass(frozen=True)
class Writing:
    """When and where a name is written."""

    source: str
    span: Span
    box: Box | None = None

    def is_at(self, other: "Writing") -> bool:
        if self.source != other.source:
            return False
        shared, lengths = self.span.overlap(other.span), (self.span.seconds, other.span.seconds)
        if self.box and other.box:
            return self.box.iou(other.box) > 0 and shared >= min(lengths) / 2
        return self.span == other.span or shared > max(lengths) / 2

    def is_among(self, others: Sequence["Writing"]) -> bool:
        return any(map(self.is_at, others))


def writing_of(mention: Mention) -> Writing:
    return Writing(mention.source, mention.span, mention.box)


def find_writings(
    evidence: Evidence, programme: Programme, names: Collection[str], others: Collection[str]
) -> Iterator[Writing]:
    """Wherever one of the names is given, unless the `others` in the video may be meant."""

    def is_theirs(written: str, name: str) -> bool:
        return is_short_for(written, name) and not any(is_short_for(written, other) for other in others)

    for name in (name for name in names if is_theirs(name, name)):
        wanted = words(name)
        for mention in programme.mentions:
            if is_theirs(mention.name, name) or any(occurrences(wanted, [mention.description or ""])):
                yield writing_of(mention)
        for line in _holding(wanted, [line.text for line in evidence.text]):
            yield Writing(TEXT, evidence.text[line].span, evidence.text[line].box)
        for subtitle in _holding(wanted, [subtitle.text for subtitle in programme.subtitles]):
            yield Writing(WORDS, programme.subtitles[subtitle].span)
        for track in evidence.subtitles:
            named = _holding(wanted, [" ".join(line.text for line in cue.lines) for cue in track.cues])
            for number, cue in enumerate(track.cues):
                if number in named or any(is_theirs(_label(line), name) for line in cue.lines):
                    yield Writing(CUE, cue.span)


def text_without(
    text: Sequence[TextLine], writings: Sequence[Writing], kept: Sequence[Mention]
) -> list[TextLine]:
    """Less the marked lines, and the marked captions with their titles. The `kept` mentions keep theirs."""
    marked = [writing for writing in writings if writing.source == TEXT]
    around = [Writing(TEXT, w.span, _with_title(w.box)) for w in writings if w.source == "caption" and w.box]
    spared = [Writing(TEXT, mention.span, mention.box) for mention in kept if mention.box]
    places = (Writing(TEXT, line.span, line.box) for line in text)
    return [
        line
        for line, place in zip(text, places, strict=True)
        if not any(place.is_at(w) and _is_on(line.box, w.box) for w in marked)
        and not (
            place.is_among(around) and not any(place.is_at(w) and _is_on(line.box, w.box) for w in spared)
        )
    ]


def subtitles_without(
    tracks: Sequence[SubtitleTrack], lines: Collection[tuple[int, int, int]]
) -> Iterator[SubtitleTrack]:
    """The lines are emptied, not removed, since the programme refers to them by position."""
    for t, track in enumerate(tracks):
        cues = (
            replace(
                cue,
                lines=tuple(CueLine("") if (t, c, n) in lines else own for n, own in enumerate(cue.lines)),
            )
            for c, cue in enumerate(track.cues)
        )
        yield replace(track, cues=tuple(cues))


def _holding(wanted: list[str], lines: Sequence[str]) -> set[int]:
    return {line for first, last in occurrences(wanted, lines) for line in range(first, last + 1)}


def _label(line: CueLine) -> str:
    label, colon, _ = line.text.partition(":")
    return line.voice or (label if colon else "")


def _with_title(name: Box) -> Box:
    reach = TITLE_REACH * name.height
    return Box(name.x - reach, name.y - reach, name.width + 2 * reach, name.height + 2 * reach)


def _is_on(line: Box, other: Box | None) -> bool:
    """The boxes of neighbouring lines overlap a little."""
    return other is not None and line.within(other).area > min(line.area, other.area) / 2
