"""One decoded picture, kept as planes so that only what is looked at gets converted."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from cv2.typing import MatLike

from index.records.box import WHOLE_PICTURE, Box
from retrieval.media.colour import Matrix, converted

Image = MatLike


@dataclass(frozen=True, eq=False)
class Frame:
    """An upright picture in 8-bit YUV. Every frame of a file has one displayed size.

    The planes are as they were stored: they may be narrower or wider than the picture, and hold two fields.
    """

    time: float
    width: int
    height: int
    luma: Image
    blue: Image
    red: Image
    interlaced: bool = False
    matrix: Matrix = Matrix.BT601

    @classmethod
    def from_image(cls, image: Image, time: float = 0.0) -> Self:
        """Wrap a BGR image, less its last row or column if their number is odd."""
        height, width = (side // 2 * 2 for side in image.shape[:2])
        planes = cv2.cvtColor(image[:height, :width], cv2.COLOR_BGR2YUV_I420)
        blue, red = planes[height:].reshape(2, height // 2, width // 2)
        return cls(time, width, height, planes[:height], blue, red)

    @cached_property
    def woven(self) -> Image:
        """The brightness at the displayed size, with both fields, which suits whatever stands still."""
        square = self.luma.shape[1] == self.width
        return self.luma if square else cv2.resize(self.luma, (self.width, self.height))

    @property
    def field(self) -> Image:
        """The brightness at a single moment."""
        return self.luma[::2] if self.interlaced else self.luma

    def grey(self, width: int, height: int, box: Box = WHOLE_PICTURE) -> Image:
        """The brightness of part of the picture, at this size. The box must lie inside the picture."""
        return self._sample(self.luma, box, (width, height))

    def colour(self, width: int, height: int, box: Box = WHOLE_PICTURE) -> Image:
        """As `grey`, in BGR."""
        even = width + width % 2, height + height % 2
        half = even[0] // 2, even[1] // 2
        planes = (
            self._sample(self.luma, box, even),
            self._sample(self.blue, box, half),
            self._sample(self.red, box, half),
        )
        # OpenCV knows only this matrix.
        packed = np.concatenate(converted(planes, self.matrix, Matrix.BT601), axis=None)
        return cv2.cvtColor(packed.reshape(-1, even[0]), cv2.COLOR_YUV2BGR_I420)[:height, :width]

    def cut_out(self, width: int, height: int, box: Box) -> Image:
        """As `colour`, for a box that may reach outside the picture. That part is black."""
        seen, across, down = box.within(WHOLE_PICTURE), width / box.width, height / box.height
        image = np.zeros((height, width, 3), np.uint8)
        part = image[
            round((seen.y - box.y) * down) : round((seen.bottom - box.y) * down),
            round((seen.x - box.x) * across) : round((seen.right - box.x) * across),
        ]
        if part.size:
            part[:] = self.colour(part.shape[1], part.shape[0], seen)
        return image

    def around(self, centre: tuple[float, float], aside: float, up: float, down: float) -> Box:
        """The box that reaches this far from a point, all in fractions of the picture's height."""
        aside *= self.height / self.width
        return Box(centre[0] - aside, centre[1] - up, 2 * aside, up + down)

    def _sample(self, plane: Image, box: Box, size: tuple[int, int]) -> Image:
        if not self.interlaced:
            return cv2.resize(cut(plane, box), size)
        if box.height * len(plane) / 2 >= size[1]:
            return cv2.resize(cut(plane[::2], box), size)
        # One field has too few lines. Blending the two keeps most of their detail, and leaves no comb.
        return cv2.resize(cv2.blur(cut(plane, box), (1, 2)), size)


def jpeg(image: Image, quality: int = 70) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def cut(plane: Image, box: Box) -> Image:
    height, width = plane.shape
    top, left = min(round(box.y * height), height - 1), min(round(box.x * width), width - 1)
    return plane[
        top : max(round(box.bottom * height), top + 1), left : max(round(box.right * width), left + 1)
    ]
