"""Whose each turn, track and subtitle of a video is, as the library now has it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from index.records.analysis import Analysis
from index.records.answers import Hit, Role
from index.records.programme import Figure
from index.records.spans import Span, union
from retrieval.exports.lines import hit_label, one_line

# What lies further than this from all of its figure's hits made no hit, or has been forgotten.
REACH_SECONDS = 2.0


def turn_owners(analysis: Analysis) -> dict[int, Hit]:
    return _owners(analysis, [t.span for t in analysis.evidence.turns], lambda f: f.turns, Role.SILENT)


def track_owners(analysis: Analysis) -> dict[int, Hit]:
    return _owners(analysis, [t.span for t in analysis.evidence.tracks], lambda f: f.tracks, Role.OFFSCREEN)


def subtitle_owners(analysis: Analysis) -> dict[int, Hit]:
    spans = [line.span for line in analysis.programme.subtitles]
    return _owners(analysis, spans, lambda figure: figure.subtitles, Role.SILENT)


def speech(analysis: Analysis) -> list[tuple[Span, Hit]]:
    """The stretches that make up each person's speaking time."""
    return stretches(hit for hit in analysis.hits if hit.role is not Role.SILENT)


def stretches(hits: Iterable[Hit]) -> list[tuple[Span, Hit]]:
    """Each person's hits in order of time, joined across cuts, with one of those hits."""
    people = defaultdict(list)
    for hit in hits:
        people[hit.person].append(hit)
    joined = [(span, own[0]) for own in people.values() for span in union(hit.span for hit in own)]
    return sorted(joined, key=lambda pair: pair[0])


def speaker_names(hits: Sequence[Hit]) -> dict[str | None, str]:
    """A name for each person's id. Only the unnamed and namesakes need the id in it."""
    named = {hit.person: hit for hit in hits}
    names = Counter(hit.name for hit in named.values())
    return {
        person: one_line(hit.name) if hit.name and names[hit.name] == 1 else hit_label(hit)
        for person, hit in named.items()
    }


def _owners(
    analysis: Analysis, spans: Sequence[Span], parts: Callable[[Figure], Sequence[int]], never: Role
) -> dict[int, Hit]:
    """Each part goes with its figure's nearest hit, since a user may have split one figure among people."""
    hits = defaultdict(list)
    for hit in analysis.hits:
        if hit.role is not never:
            hits[hit.face_figure if never is Role.OFFSCREEN else hit.figure].append(hit)
    owners = {}
    for figure, own in hits.items():
        for number in parts(analysis.programme.figures[figure]):
            # Without overlap this is negative, and greatest for the nearest hit.
            shared = [hit.span.within(spans[number]).seconds for hit in own]
            if (most := max(shared)) > -REACH_SECONDS:
                owners[number] = own[shared.index(most)]
    return owners
