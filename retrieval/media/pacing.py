"""Bring a stretch of frames to the rate and size of the file that is being written."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import cv2
import numpy as np

from index.records.spans import Span
from retrieval.media.colour import Matrix
from retrieval.media.frame import Frame
from retrieval.media.pictures import Size, fitted

# Black, in the brightness plane and in the two of colour.
BLACK = 16, 128, 128
# The library keeps times to the millisecond.
ROUNDING_SECONDS = 0.001


class Pacer:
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
    return Frame(time, width, height, luma, blue, red, matrix=frame.matrix if frame else Matrix.BT601)
