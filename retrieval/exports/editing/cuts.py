"""Clips as whole frames of their sources, for an editor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from index.records.answers import Hit, Video
from index.records.timecode import source_timecode
from retrieval.exports.editing.clips import Clip
from retrieval.exports.lines import hit_label
from retrieval.media.rates import usual_rate


@dataclass(frozen=True)
class Cut:
    clip: Clip
    # The clip's video, with the frame rate at which it is counted.
    source: Video
    # Frames from the start of the file; the end is exclusive.
    start: int
    end: int

    @classmethod
    def of(cls, clip: Clip, source: Video) -> "Cut":
        frames, seconds = source.frame_rate
        start, end = (round(time * frames / seconds) for time in (clip.span.start, clip.span.end))
        return cls(clip, source, start, max(end, start + 1))

    @property
    def rate(self) -> Fraction:
        return Fraction(*self.source.frame_rate)

    @property
    def frames(self) -> int:
        return self.end - self.start

    @property
    def timecodes(self) -> str:
        return f"{timecode_of(self.source, self.start)} {timecode_of(self.source, self.end)}"

    @property
    def parts(self) -> list[Hit]:
        """The first hit of each person in each role."""
        first: dict[object, Hit] = {}
        for hit in sorted(self.clip.hits, key=lambda hit: hit.span):
            first.setdefault((hit.person, hit.role), hit)
        return list(first.values())


def cuts_of(clips: Sequence[Clip]) -> list[Cut]:
    """Sound alone is given the frame rate of the others."""
    others = usual_rate(clip.video for clip in clips).as_integer_ratio()
    return [
        Cut.of(clip, clip.video if clip.video.frame_rate[0] else replace(clip.video, frame_rate=others))
        for clip in clips
    ]


def timecode_of(video: Video, frame: int) -> str:
    return source_timecode(video, float(frame / Fraction(*video.frame_rate))) or ""


def part_label(hit: Hit) -> str:
    return f"{hit_label(hit)}, {hit.role}" if hit.role else hit_label(hit)
