"""Hits as whole frames of their sources, for an editor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from index.records.answers import Hit, Video
from index.records.timecode import source_timecode
from retrieval.media.rates import usual_rate


@dataclass(frozen=True)
class Cut:
    hit: Hit
    # The hit's video. Sound alone is given the frame rate of the others.
    source: Video
    # Frames from the start of the file; the end is exclusive.
    start: int
    end: int

    @property
    def rate(self) -> Fraction:
        return Fraction(*self.source.frame_rate)

    @property
    def frames(self) -> int:
        return self.end - self.start


def cuts_of(hits: Sequence[Hit]) -> list[Cut]:
    others = usual_rate(hit.video for hit in hits).as_integer_ratio()
    cuts = []
    for hit in hits:
        source = hit.video if hit.video.frame_rate[0] else replace(hit.video, frame_rate=others)
        frames, seconds = source.frame_rate
        start, end = (round(time * frames / seconds) for time in (hit.span.start, hit.span.end))
        cuts.append(Cut(hit, source, start, max(end, start + 1)))
    return cuts


def timecode_of(video: Video, frame: int) -> str:
    return source_timecode(video, float(frame / Fraction(*video.frame_rate))) or ""
