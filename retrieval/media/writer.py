"""Encode pictures and sound as an MP4 file that any player or browser opens."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import numpy as np

from index.evidence import Floats
from retrieval.media.frame import Image
from retrieval.media.soundtrack import SAMPLE_RATE

# Plenty for mono speech at 16 kHz.
SOUND_BITS_PER_SECOND = 40_000


class Writer:
    """H.264 and AAC. Pictures follow one another at `rate` a second, and so do stretches of 16 kHz sound.

    `size` is the width and height, both even; pictures of another size are scaled to it. Write sound about
    as fast as pictures, since whichever runs ahead waits in memory.
    """

    def __init__(
        self, path: Path, size: tuple[int, int], rate: int | Fraction, crf: int = 23, preset: str = "veryfast"
    ) -> None:
        self._file = av.open(f"file:{path}", "w", format="mp4", options={"movflags": "+faststart"})
        self._video = self._file.add_stream("libx264", rate, {"crf": str(crf), "preset": preset})
        self._video.width, self._video.height = size
        self._video.pix_fmt = "yuv420p"
        self._audio = self._file.add_stream("aac", SAMPLE_RATE, layout="mono")
        self._audio.bit_rate = SOUND_BITS_PER_SECOND
        self._pictures = self._samples = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        with self._file:
            if failure is None:
                self._file.mux([*self._video.encode(None), *self._audio.encode(None)])

    def picture(self, image: Image) -> None:
        """Add one BGR image."""
        frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image, np.uint8), "bgr24")
        frame.pts = self._pictures
        self._pictures += 1
        self._file.mux(self._video.encode(frame))

    def sound(self, samples: Floats) -> None:
        """Add mono samples in -1..1."""
        if len(samples):
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray([samples], np.float32), "fltp", "mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, self._samples
            self._samples += len(samples)
            self._file.mux(self._audio.encode(frame))
