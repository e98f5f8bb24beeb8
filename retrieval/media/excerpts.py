"""Encode stretches of indexed videos, one after another, as one MP4 file."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from av.filter import Graph

from index.errors import RetrieveError
from index.evidence import Floats
from index.records import Video
from index.spans import Span
from retrieval.media.frame import Frame
from retrieval.media.pictures import SHORT_SIDE, Size, fitted, scaled
from retrieval.media.rates import usual_rate
from retrieval.media.seeking import decode_stretch
from retrieval.media.writer import BROADCAST, Writer

# The black picture that goes with sound alone.
BLANK_SIZE = 640, 360
# Black, in the brightness plane and in the two of colour.
BLACK = 16, 128, 128
# The library keeps times to the millisecond.
ROUNDING_SECONDS = 0.001
# Sound that strays further than this from its timestamps is cut or padded. Less is only jitter.
SOUND_SLACK_SECONDS = 0.02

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
                pacer, mixer = _Pacer(each.span, count, rate, size), _Mixer(each.span.start, last - first)
                for piece in _play(each, pacer, mixer):
                    if isinstance(piece, Frame):
                        writer.picture(draw(piece))
                        done += 1
                        if progress:
                            progress(done / total)
                    else:
                        writer.sound(piece)
    except av.FFmpegError as error:
        raise RetrieveError(f"The MP4 file could not be written: {error.strerror}.") from error


class _Pacer:
    """Picks, for each frame of the output, the source's frame that is due."""

    def __init__(self, span: Span, count: int, rate: Fraction, size: Size) -> None:
        self._span, self._count, self._step, self._size = span, count, float(1 / rate), size
        self._shown: Frame | None = None
        self._done = 0

    def take(self, frame: Frame) -> Iterator[Frame]:
        since = frame.time - self._shown.time if self._shown else self._step
        # A frame at the very end is the next shot's first.
        if since > 0 and frame.time < self._span.end - ROUNDING_SECONDS:
            yield from self.fill(frame.time - min(since, self._step) / 2)
            self._shown = frame

    def fill(self, until: float = np.inf) -> Iterator[Frame]:
        while self._done < self._count and (time := self._span.start + self._done * self._step) < until:
            self._done += 1
            yield _between_bars(self._shown, self._size, time)


class _Mixer:
    """Brings sound of any rate and layout to broadcast stereo: so many samples, from a given time."""

    def __init__(self, start: float, count: int) -> None:
        self._start, self._count, self._done = start, count, 0
        self._graph: Graph | None = None
        self._form, self._origin = ("", "", 0), start

    def take(self, time: float, sound: av.AudioFrame) -> Iterator[Floats]:
        rate = sound.sample_rate
        if time + sound.samples / rate < self._start or time > self._start + self._count / BROADCAST.rate:
            return
        if self._graph is None or (sound.format.name, sound.layout.name, rate) != self._form:
            yield from self._feed(None)
            self._graph, self._form = _stereo_graph(sound), (sound.format.name, sound.layout.name, rate)
            self._origin = self._start + self._done / BROADCAST.rate
        sound.pts, sound.time_base = round((time - self._origin) * rate), Fraction(1, rate)
        yield from self._feed(sound)

    def fill(self) -> Iterator[Floats]:
        yield from self._feed(None)
        for done in range(self._done, self._count, BROADCAST.rate):
            yield np.zeros((2, min(BROADCAST.rate, self._count - done)), np.float32)

    def _feed(self, sound: av.AudioFrame | None) -> Iterator[Floats]:
        if self._graph:
            self._graph.push(sound)
            while True:
                try:
                    samples = self._graph.pull().to_ndarray()[:, : self._count - self._done]
                except (BlockingIOError, EOFError):
                    return
                self._done += samples.shape[1]
                yield samples.astype(np.float32)


def _play(excerpt: Excerpt, pacer: _Pacer, mixer: _Mixer) -> Iterator[Frame | Floats]:
    video = excerpt.video
    track = json.loads(video.recipe).get("audio_track")
    for piece in decode_stretch(video.path, excerpt.span, video.seconds, track):
        if isinstance(piece, Frame):
            yield from pacer.take(piece)
        else:
            yield from mixer.take(*piece)
            if not video.width:
                yield from pacer.fill(piece[0])
    yield from pacer.fill()
    yield from mixer.fill()


def _stereo_graph(sound: av.AudioFrame) -> Graph:
    graph = Graph()
    graph.threads = 1
    rate, channels = sound.sample_rate, sound.layout.nb_channels
    steps = [graph.add_abuffer(None, rate, sound.format, sound.layout, time_base=Fraction(1, rate))]
    if channels == 1 or sound.layout.name.endswith("channels"):
        # Mono keeps its level, and of a master's separate tracks the first pair is the programme.
        steps.append(graph.add("pan", f"stereo|c0=c0|c1=c{min(1, channels - 1)}"))
    in_step = f"async=1:first_pts=0:min_hard_comp={SOUND_SLACK_SECONDS}"
    # Folding surround sound into two channels must not overload them.
    steps.append(graph.add("aresample", f"{BROADCAST.rate}:{in_step}:rematrix_maxval=1"))
    steps.append(graph.add("aformat", f"sample_fmts=fltp:channel_layouts={BROADCAST.layout}"))
    graph.link_nodes(*steps, graph.add("abuffersink")).configure()
    return graph


def _between_bars(frame: Frame | None, size: Size, time: float) -> Frame:
    """The frame between black bars, or black alone."""
    if frame and (frame.width, frame.height) == size:
        return replace(frame, time=time)
    width, height = size
    luma, blue, red = (
        np.full((height // step, width // step), black, np.uint8)
        for step, black in zip((1, 2, 2), BLACK, strict=True)
    )
    if frame:
        inner = fitted((frame.width, frame.height), size)
        left, top = (width - inner[0]) // 4 * 2, (height - inner[1]) // 4 * 2
        method = cv2.INTER_AREA if inner[1] < frame.height else cv2.INTER_CUBIC
        for canvas, plane, step in ((luma, frame.luma, 1), (blue, frame.blue, 2), (red, frame.red, 2)):
            place = canvas[top // step : (top + inner[1]) // step, left // step : (left + inner[0]) // step]
            place[:] = cv2.resize(plane, place.shape[::-1], interpolation=method)
    return Frame(time, width, height, luma, blue, red)
