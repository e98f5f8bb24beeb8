"""Tell what moves from what stands still, in the pictures of a still camera."""

from collections.abc import Sequence

import cv2
import numpy as np

from retrieval.media.frame import Frame, Image

# The background is the median of this many pictures, spread over the time.
SAMPLES = 15
# A pixel has changed from this many levels, or this many times the picture's median change if that is more.
LEAST_CHANGE, NOISE_MARGIN = 8, 4
# The exposure and the noise are measured on one pixel in this many, each way.
STEP = 5
# What is left of a tremble once it is allowed for, in pixels.
SLACK = 0.5
# Many recordings have a flickering edge.
EDGE_ROWS = 2


def planes(frame: Frame, rows: int) -> Image:
    """Brightness and colour as the three channels of one image, with at most this many rows."""
    rows = min(rows, frame.height)
    size = max(1, round(frame.width * rows / frame.height)), rows
    return cv2.merge([cv2.resize(plane, size) for plane in (frame.field, frame.blue, frame.red)])


def median_of(pictures: Sequence[Image]) -> Image:
    chosen = np.unique(np.linspace(0, len(pictures) - 1, SAMPLES).round().astype(int))
    stack = [pictures[n] for n in chosen]
    # A sort of whole pictures at a time, which is far quicker than np.median.
    for done in range(len(stack) // 2 + 1):
        for n in range(len(stack) - 1 - done):
            stack[n], stack[n + 1] = cv2.min(stack[n], stack[n + 1]), cv2.max(stack[n], stack[n + 1])
    return stack[(len(stack) - 1) // 2]


class Background:
    """The empty scene, which may tremble and change its exposure from one picture to the next."""

    def __init__(self, pictures: Sequence[Image]) -> None:
        self._scene = _smooth(median_of(pictures))
        light = self._scene[..., 0].astype(np.float32)
        down, across = np.gradient(light)
        self._ways = np.stack([light, across, down, np.ones_like(light)], axis=-1)
        self._sampled = self._ways[::STEP, ::STEP].reshape(-1, 4).astype(float)
        self._slack = SLACK * np.hypot(across, down)

    def change(self, picture: Image) -> tuple[Image, float]:
        """How far each pixel is from the background, and from how far that is more than noise."""
        picture = _smooth(picture)
        # A small shift adds a multiple of the gradient, so one linear fit finds it and the exposure.
        seen = picture[::STEP, ::STEP, 0].ravel()
        misses = seen - self._sampled[:, 0]
        misses = np.abs(misses - np.median(misses))
        for _ in range(2):
            still = misses <= 3 * np.median(misses) + 1
            fit = np.linalg.lstsq(self._sampled[still], seen[still])[0]
            misses = np.abs(seen - self._sampled @ fit)
        light = np.abs(picture[..., 0] - cv2.transform(self._ways, fit[None])) - self._slack
        colour = cv2.transform(cv2.absdiff(picture, self._scene), np.array([[0.0, 1, 1]]))
        moved = cv2.convertScaleAbs(light.clip(0) + colour)
        moved[:EDGE_ROWS] = moved[-EDGE_ROWS:] = 0
        return moved, max(
            LEAST_CHANGE, NOISE_MARGIN * float(np.median(misses + colour[::STEP, ::STEP].ravel()))
        )


def _smooth(picture: Image) -> Image:
    return cv2.GaussianBlur(picture, (3, 3), 0)
