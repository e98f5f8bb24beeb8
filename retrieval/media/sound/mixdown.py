"""Bring sound of any rate and layout down to 16 kHz mono."""

from collections.abc import Iterator

import av
import numpy as np
from av.filter import Graph
from numpy.typing import NDArray

from index.records.evidence import Floats
from retrieval.media.sound.channels import Source
from retrieval.media.sound.filters import form_of, has_no_layout, sound_graph
from retrieval.media.soundtrack import SAMPLE_RATE

# Sound is passed on in pieces of this many samples: one call a packet would cost more than decoding it.
PIECE = SAMPLE_RATE // 2
# Timestamps may jitter this much. Lips need better, so a smaller error counts too if it lasts.
JITTER_SECONDS, DRIFT_SECONDS = 0.1, 0.01
# The share of one packet in the running mean of that error.
DRIFT_WEIGHT = 0.05
# The resampler holds back less than this.
LOOKAHEAD_SECONDS = 0.02
# Where the legs' difference has this many times the power of their sum, one of them is inverted.
INVERTED = 4

Piece = tuple[float, NDArray[np.int16]]


class Mixdown:
    """Starts afresh at each gap and each change of format, so that neither moves the sound in time."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._graph: Graph | None = None
        self._form = ("", "", 0)
        # When the next sample to come in is due, and when the next to go out is.
        self._due = self._out = 0.0
        self._drift = 0.0

    def convert(self, sound: av.AudioFrame, time: float) -> Iterator[Piece]:
        form = form_of(sound)
        self._drift += DRIFT_WEIGHT * (time - self._due - self._drift)
        astray = abs(time - self._due) > JITTER_SECONDS or abs(self._drift) > DRIFT_SECONDS
        if self._graph is None or form != self._form or astray:
            yield from self.flush()
            self._graph, self._form = _graph(sound, self._source.blend(sound)), form
            self._due, self._out, self._drift = time, time, 0.0
        self._due += sound.samples / sound.sample_rate
        self._graph.push(sound)
        while self._due - self._out > PIECE / SAMPLE_RATE + LOOKAHEAD_SECONDS:
            yield self._pull(self._graph)

    def flush(self) -> Iterator[Piece]:
        graph, self._graph = self._graph, None
        if graph:
            graph.push(None)
            while True:
                try:
                    yield self._pull(graph)
                except EOFError:
                    return

    def _pull(self, graph: Graph) -> Piece:
        time, piece = self._out, graph.pull()
        assert isinstance(piece, av.AudioFrame)
        samples = piece.to_ndarray()[0].astype(np.int16)
        if len(samples) == 2 * piece.samples:
            samples = _both_legs(samples[::2].astype(np.float32), samples[1::2].astype(np.float32))
        self._out += len(samples) / SAMPLE_RATE
        return time, samples


def _both_legs(left: Floats, right: Floats) -> NDArray[np.int16]:
    """Judged piece by piece, since a single insert in a programme may be out of phase."""
    middle, side = (left + right) / 2, (left - right) / 2
    return np.rint(side if side @ side > INVERTED * (middle @ middle) else middle).astype(np.int16)


def _graph(sound: av.AudioFrame, blend: str | None) -> Graph:
    channels = sound.layout.nb_channels
    if not blend and channels > 2 and has_no_layout(sound):
        blend = "0.5*c0+0.5*c1"
    layout = "stereo" if channels == 2 and not blend else "mono"
    form = "aformat", f"sample_fmts=s16:sample_rates={SAMPLE_RATE}:channel_layouts={layout}"
    graph = sound_graph(sound, [("pan", f"mono|c0={blend}"), form] if blend else [form])
    graph.set_audio_frame_size(PIECE)
    return graph
