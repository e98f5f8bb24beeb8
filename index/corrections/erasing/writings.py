"""Where names are written in an analysis, and taking them out by place alone."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from index.corrections.erasing.prose import Line, Prose
from index.records.box import Box
from index.records.evidence import Evidence
from index.records.mentions import Mention
from index.records.programme import Naming, Programme
from index.records.spans import Span, overlapping
from index.records.subtitles import CueLine, SubtitleTrack
from index.records.text import TextLine

# The sources of a `Writing` that is no mention: a line of text in the picture and, in erasures that have no
# hashes to go by, a subtitle where it is heard and a cue on its track's own clock.
WORDS, CUE, TEXT = "words", "cue", "text"
# A caption's title lies within this many of its name's heights.
TITLE_REACH = 2.0

# A line of subtitles: its track, its cue and its place in that.
Place = tuple[int, int, int]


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


def found_at(places: Sequence[Writing], writings: Sequence[Writing]) -> list[list[Writing]]:
    """For each place, the writings that are there."""
    # A mention may have no length.
    spans = ([Span(w.span.start, w.span.end + 1) for w in side] for side in (places, writings))
    return [
        [writings[n] for n in near if place.is_at(writings[n])]
        for place, near in zip(places, overlapping(*spans), strict=True)
    ]


def writing_of(mention: Mention) -> Writing:
    return Writing(mention.source, mention.span, mention.box)


@dataclass
class Named:
    """The parts of an analysis that hold a name."""

    # Whole strings: names of mentions and figures, speakers' labels, tags, and other people's descriptions.
    strings: set[str] = field(default_factory=set)
    # Positions of text in the picture, of the programme's subtitles, and of lines of cues.
    text: set[int] = field(default_factory=set)
    subtitles: set[int] = field(default_factory=set)
    lines: set[Place] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.strings or self.text or self.subtitles or self.lines)


class Written:
    """All the text of an analysis, in which names are looked for."""

    def __init__(self, evidence: Evidence, programme: Programme, salt: bytes) -> None:
        entries = list(_entries(evidence, programme))
        self._places = [(part, place) for part, place, _ in entries]
        self.prose = Prose([line for _, _, line in entries], salt)

    def parts(self, lines: Iterable[int]) -> Named:
        named = Named()
        for part, place in map(self._places.__getitem__, lines):
            getattr(named, part).add(place)
        return named


def _entries(evidence: Evidence, programme: Programme) -> Iterator[tuple[str, object, Line]]:
    namings = [each for figure in programme.figures for each in (figure.naming, *figure.suggestions) if each]
    said: list[Mention | Naming] = [*programme.mentions, *evidence.judged, *namings]
    strings = {text: each.source == "speech" for each in said for text in (each.name, each.description)}
    strings |= dict.fromkeys(
        [*(turn.label for turn in evidence.turns), *evidence.recording.tags.values()], False
    )
    for text, is_heard in strings.items():
        if text:
            yield "strings", text, Line(text, is_heard=is_heard)
    for n, line in enumerate(evidence.text):
        yield "text", n, Line(line.text, n > 0 and line.span.overlap(evidence.text[n - 1].span) > 0)
    for n, subtitle in enumerate(programme.subtitles):
        yield "subtitles", n, Line(subtitle.text, n > 0, subtitle.source == "recognised")
    for t, track in enumerate(evidence.subtitles):
        lines = [((t, c, n), own) for c, cue in enumerate(track.cues) for n, own in enumerate(cue.lines)]
        for at, (place, own) in enumerate(lines):
            yield "lines", place, Line(own.text, at > 0, track.recogniser is not None)
        yield from (("lines", place, Line(own.voice)) for place, own in lines if own.voice)


def text_without(
    text: Sequence[TextLine], writings: Sequence[Writing], kept: Sequence[Mention]
) -> list[TextLine]:
    """Less the marked lines, and the marked captions with their titles. The `kept` mentions keep theirs."""
    marked = [writing for writing in writings if writing.source == TEXT]
    around = [Writing(TEXT, w.span, _with_title(w.box)) for w in writings if w.source == "caption" and w.box]
    spared = [Writing(TEXT, mention.span, mention.box) for mention in kept if mention.box]
    places = [Writing(TEXT, line.span, line.box) for line in text]

    def lying_on(others: list[Writing]) -> set[int]:
        found = enumerate(found_at(places, others))
        return {n for n, there in found if any(_is_on(text[n].box, each.box) for each in there)}

    titles = {n for n, there in enumerate(found_at(places, around)) if there}
    gone = lying_on(marked) | (titles - lying_on(spared))
    return [line for n, line in enumerate(text) if n not in gone]


def subtitles_without(tracks: Sequence[SubtitleTrack], lines: Collection[Place]) -> Iterator[SubtitleTrack]:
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


def _with_title(name: Box) -> Box:
    reach = TITLE_REACH * name.height
    return Box(name.x - reach, name.y - reach, name.width + 2 * reach, name.height + 2 * reach)


def _is_on(line: Box, other: Box | None) -> bool:
    """The boxes of neighbouring lines overlap a little."""
    return other is not None and line.within(other).area > min(line.area, other.area) / 2
