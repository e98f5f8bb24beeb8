"""Encode stretches of indexed videos, one after another, as one MP4 file."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import av

from index.errors import RetrieveError
from index.records.answers import Video
from index.records.evidence import Floats
from index.records.spans import Span
from retrieval.media.encoding.stereo import Stereo
from retrieval.media.encoding.writer import BROADCAST, Writer
from retrieval.media.frame import Frame
from retrieval.media.pacing import Pacer
from retrieval.media.pictures import SHORT_SIDE, scaled
from retrieval.media.rates import usual_rate
from retrieval.media.seeking import decode_stretch

# The black picture that goes with sound alone.
BLANK_SIZE = 640, 360

Draw = Callable[[Frame], Frame]


@dataclass(frozen=True)
class Excerpt:
    video: Video
    span: Span


def write_excerpts(
    path: Path,
    excerpts: Sequence[Excerpt],
    max_height: int = SHORT_SIDE,
    crf: int = 18,
    preset: str = "veryfast",
    draw: Draw = lambda frame: frame,
    progress: Callable[[float], None] | None = None,
) -> None:
    """The largest picture sets the size and the commonest rate the rate. `draw` sees the source's times."""
    sizes = [(each.video.width, each.video.height) for each in excerpts if each.video.width]
    width, height = max(sizes, key=lambda size: size[0] * size[1], default=BLANK_SIZE)
    size = scaled((width, height), min(1.0, max_height / min(width, height)))
    rate = usual_rate(each.video for each in excerpts)
    counts = [max(1, round(each.span.seconds * rate)) for each in excerpts]
    done, total = 0, sum(counts)
    try:
        with Writer(path, size, rate, crf, preset, BROADCAST) as writer:
            for each, count in zip(excerpts, counts, strict=True):
                # Counted from the start of the whole, so that rounding cannot add up.
                first, last = (round(frames / rate * BROADCAST.rate) for frames in (done, done + count))
                pacer, stereo = Pacer(each.span, count, rate, size), Stereo(each.span.start, last - first)
                for piece in _play(each, pacer, stereo):
                    if isinstance(piece, Frame):
                        writer.picture(draw(piece))
                        done += 1
                        if progress:
                            progress(done / total)
                    else:
                        writer.sound(piece)
    except av.FFmpegError as error:
        raise RetrieveError(f"The MP4 file could not be written: {error.strerror}.") from error


def _play(excerpt: Excerpt, pacer: Pacer, stereo: Stereo) -> Iterator[Frame | Floats]:
    video = excerpt.video
    track = json.loads(video.recipe).get("audio_track")
    size = (video.width, video.height) if video.width else None
    for piece in decode_stretch(video.path, excerpt.span, video.seconds, track, size=size):
        if isinstance(piece, Frame):
            yield from pacer.take(piece)
        else:
            yield from stereo.take(piece)
            if not video.width:
                yield from pacer.fill(piece.time)
    yield from pacer.fill()
    yield from stereo.fill()
