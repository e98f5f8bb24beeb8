"""Encode pictures and sound as an MP4 file that any player or browser opens."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import numpy as np

from index.records.evidence import Floats
from retrieval.media.colour import Matrix, converted, usual_matrix
from retrieval.media.frame import Frame, Image
from retrieval.media.soundtrack import SAMPLE_RATE


@dataclass(frozen=True)
class SoundFormat:
    rate: int
    layout: str
    bits_per_second: int


# FFmpeg's numbers.
BT709, BT601, LIMITED_RANGE = 1, 6, 1
SPEECH = SoundFormat(SAMPLE_RATE, "mono", 40_000)
BROADCAST = SoundFormat(48_000, "stereo", 192_000)


class Writer:
    """H.264 and AAC. Pictures follow one another at `rate` a second, and so do stretches of sound.

    `size` is the width and height, both even; pictures of another size are scaled to it. Write sound about
    as fast as pictures, since whichever runs ahead waits in memory.
    """

    def __init__(
        self,
        path: Path,
        size: tuple[int, int],
        rate: int | Fraction,
        crf: int = 23,
        preset: str = "veryfast",
        sound: SoundFormat = SPEECH,
    ) -> None:
        self._file = av.open(f"file:{path}", "w", format="mp4", options={"movflags": "+faststart"})
        self._video = self._file.add_stream("libx264", rate, {"crf": str(crf), "preset": preset})
        self._video.width, self._video.height = size
        self._video.pix_fmt = "yuv420p"
        # Some players go by the size, whatever the tag says, so the two agree.
        self._matrix = usual_matrix(*size)
        codec = self._video.codec_context
        codec.colorspace = BT709 if self._matrix is Matrix.BT709 else BT601
        codec.color_primaries, codec.color_trc, codec.color_range = BT709, BT709, LIMITED_RANGE
        self._audio = self._file.add_stream("aac", sound.rate, layout=sound.layout)
        # The default coder takes several times as long, for a gain that is heard only at low bit rates.
        self._audio.options = {"aac_coder": "fast"} if sound is BROADCAST else {}
        self._audio.bit_rate = sound.bits_per_second
        self._sound = sound
        self._pictures = self._samples = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._file:
            if failure is None:
                self._file.mux([*self._video.encode(None), *self._audio.encode(None)])

    def picture(self, image: Image | Frame) -> None:
        """Add one BGR image or decoded frame."""
        source = (
            image if isinstance(image, Frame) else Frame.from_image(np.ascontiguousarray(image, np.uint8))
        )
        planes = converted((source.luma, source.blue, source.red), source.matrix, self._matrix)
        packed = np.concatenate(planes, axis=None, dtype=np.uint8)
        frame = av.VideoFrame.from_ndarray(packed.reshape(-1, source.width), "yuv420p")
        frame.pts = self._pictures
        self._pictures += 1
        self._file.mux(self._video.encode(frame))

    def sound(self, samples: Floats) -> None:
        """Add samples in -1..1: a flat array for mono, or a row for each channel."""
        if samples.size:
            rows = np.ascontiguousarray(np.atleast_2d(samples), np.float32)
            frame = av.AudioFrame.from_ndarray(rows, "fltp", self._sound.layout)
            frame.sample_rate, frame.pts = self._sound.rate, self._samples
            self._samples += frame.samples
            self._file.mux(self._audio.encode(frame))
