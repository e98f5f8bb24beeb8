"""Bring a stretch of sound of any rate and layout to broadcast stereo."""

from collections.abc import Iterator
from fractions import Fraction

import av
import numpy as np
from av.filter import Graph

from index.records.evidence import Floats
from retrieval.media.encoding.writer import BROADCAST
from retrieval.media.seeking import Sound
from retrieval.media.sound.channels import Source
from retrieval.media.sound.filters import form_of, has_no_layout, sound_graph

# Sound that strays further than this from its timestamps is cut or padded. Less is only jitter.
SOUND_SLACK_SECONDS = 0.02


class Stereo:
    """Gives exactly `count` samples from the time `start`, with silence where the source has none."""

    def __init__(self, start: float, count: int) -> None:
        self._start, self._count, self._done = start, count, 0
        self._tracks = [_Track(start, count)]
        # The sum of what some of the tracks have already given.
        self._ahead = np.zeros((2, 0), np.float32)

    def take(self, sound: Sound) -> Iterator[Floats]:
        self._tracks += [_Track(self._start, self._count) for _ in range(len(self._tracks), sound.count)]
        self._add(track := self._tracks[sound.number], track.take(sound.time, sound.frame, sound.source))
        yield self._give(min(track.done for track in self._tracks[: sound.count]))

    def fill(self) -> Iterator[Floats]:
        for track in self._tracks:
            self._add(track, track.feed(None))
        yield self._give(max(track.done for track in self._tracks))
        for done in range(self._done, self._count, BROADCAST.rate):
            yield np.zeros((2, min(BROADCAST.rate, self._count - done)), np.float32)

    def _add(self, track: "_Track", pieces: Iterator[Floats]) -> None:
        for piece in pieces:
            if (end := track.done - self._done) > 0:
                self._ahead = np.pad(self._ahead, ((0, 0), (0, max(0, end - self._ahead.shape[1]))))
                self._ahead[:, max(0, end - piece.shape[1]) : end] += piece[:, -end:]

    def _give(self, until: int) -> Floats:
        ready, self._ahead = np.split(self._ahead, [max(0, until - self._done)], axis=1)
        self._done += ready.shape[1]
        return ready


class _Track:
    def __init__(self, start: float, count: int) -> None:
        self._start, self._count, self.done = start, count, 0
        self._graph: Graph | None = None
        self._form, self._origin = ("", "", 0), start

    def take(self, time: float, sound: av.AudioFrame, source: Source) -> Iterator[Floats]:
        rate = sound.sample_rate
        if time + sound.samples / rate < self._start or time > self._start + self._count / BROADCAST.rate:
            return
        if self._graph is None or form_of(sound) != self._form:
            yield from self.feed(None)
            self._graph, self._form = _stereo_graph(sound, source.blend(sound)), form_of(sound)
            self._origin = self._start + self.done / BROADCAST.rate
        sound.pts, sound.time_base = round((time - self._origin) * rate), Fraction(1, rate)
        yield from self.feed(sound)

    def feed(self, sound: av.AudioFrame | None) -> Iterator[Floats]:
        if self._graph:
            self._graph.push(sound)
            while True:
                try:
                    samples = self._graph.pull().to_ndarray()[:, : self._count - self.done]
                except (BlockingIOError, EOFError):
                    return
                self.done += samples.shape[1]
                yield samples.astype(np.float32)


def _stereo_graph(sound: av.AudioFrame, blend: str | None) -> Graph:
    filters = []
    if blend:
        filters.append(("pan", f"stereo|c0={blend}|c1={blend}"))
    elif (channels := sound.layout.nb_channels) == 1 or has_no_layout(sound):
        # Mono keeps its level.
        filters.append(("pan", f"stereo|c0=c0|c1=c{min(1, channels - 1)}"))
    in_step = f"async=1:first_pts=0:min_hard_comp={SOUND_SLACK_SECONDS}"
    # Folding surround sound into two channels must not overload them.
    filters.append(("aresample", f"{BROADCAST.rate}:{in_step}:rematrix_maxval=1"))
    filters.append(("aformat", f"sample_fmts=fltp:channel_layouts={BROADCAST.layout}"))
    return sound_graph(sound, filters)
