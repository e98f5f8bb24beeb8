"""Choose the stretches of footage that a rough cut of some hits is made of."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from index.errors import RetrieveError
from index.records.answers import Hit, Video
from index.records.spans import Span

# Hits this close are adjacent. A shorter gap, left out, would look like a fault.
ADJACENT_SECONDS = 1.0


@dataclass(frozen=True)
class Cutting:
    """How hits become clips."""

    # Whether adjacent hits make one clip.
    join: bool = False
    # Seconds to add before and after each clip, as far as its file reaches.
    handles: float = 0.0
    # Hits that come best first, as a query gives them, are put in programme order unless this is set. Any
    # other order was chosen, and is kept.
    keep_order: bool = False

    def __post_init__(self) -> None:
        if not self.handles >= 0:
            raise RetrieveError(f"Handles are 0 seconds or more, not {self.handles}.")


@dataclass(frozen=True)
class Clip:
    span: Span
    hits: tuple[Hit, ...]

    @property
    def video(self) -> Video:
        return self.hits[0].video


def clips_of(hits: Sequence[Hit], cutting: Cutting) -> list[Clip]:
    """No footage comes twice: stretches that overlap make one clip, in the place of its first hit."""
    stretches: dict[int, list[tuple[Span, int]]] = defaultdict(list)
    for place, hit in enumerate(hits):
        stretches[hit.video.id] += [(span, place) for span in _wanted(hit)]
    # With their handles, stretches overlap across a gap of less than this.
    reach = max(2 * cutting.handles, ADJACENT_SECONDS * cutting.join)
    joined: list[tuple[Span, set[int]]] = []
    for own in stretches.values():
        for number, (span, place) in enumerate(sorted(own)):
            if number and round(span.start - joined[-1][0].end, 3) < reach:
                last, places = joined.pop()
                places.add(place)
                joined.append((Span(last.start, max(last.end, span.end)), places))
            else:
                joined.append((span, {place}))
    ranks = [(-hit.score, hit.video.id, hit.span.start) for hit in hits]
    if keep_order := cutting.keep_order or ranks != sorted(ranks):
        joined.sort(key=lambda pair: min(pair[1]))
    clips = [_clip(span, [hits[n] for n in sorted(places)], cutting.handles) for span, places in joined]
    return clips if keep_order else sorted(clips, key=_programme_order)


def _wanted(hit: Hit) -> list[Span]:
    """Spoken words are kept whole across a cut. Text, such as a logo, may stand for the whole programme."""
    said = [quote.span for quote in hit.quotes if not quote.shown]
    shown = [quote.span.within(hit.span) for quote in hit.quotes if quote.span.overlap(hit.span)]
    return said or shown or [hit.span]


def _clip(span: Span, hits: list[Hit], handles: float) -> Clip:
    end = min(span.end + handles, max(span.end, hits[0].video.seconds))
    return Clip(Span(max(0.0, span.start - handles), end), tuple(hits))


def _programme_order(clip: Clip) -> tuple[object, ...]:
    return clip.video.broadcast.date or datetime.date.max, clip.video.path, clip.span
