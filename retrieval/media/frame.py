"""One decoded picture, kept as planes so that only what is looked at gets converted."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from cv2.typing import MatLike

from index.box import WHOLE_PICTURE, Box

Image = MatLike


@dataclass(frozen=True, eq=False)
class Frame:
    """An upright picture with square pixels, in 8-bit YUV 4:2:0. Every frame of a file has one size."""

    time: float
    luma: Image
    blue: Image
    red: Image

    @classmethod
    def from_image(cls, image: Image, time: float = 0.0) -> Self:
        """Wrap a BGR image, less its last row or column if their number is odd."""
        height, width = (side // 2 * 2 for side in image.shape[:2])
        planes = cv2.cvtColor(image[:height, :width], cv2.COLOR_BGR2YUV_I420)
        blue, red = planes[height:].reshape(2, height // 2, width // 2)
        return cls(time, planes[:height], blue, red)

    @property
    def width(self) -> int:
        return int(self.luma.shape[1])

    @property
    def height(self) -> int:
        return int(self.luma.shape[0])

    def colour(self, width: int, height: int, box: Box = WHOLE_PICTURE) -> Image:
        """Part of the picture as a BGR image of this size. The box must lie inside the picture."""
        even_width, even_height = width + width % 2, height + height % 2
        half = even_width // 2, even_height // 2
        planes = [
            cv2.resize(_cut(plane, box), size).ravel()
            for plane, size in ((self.luma, (even_width, even_height)), (self.blue, half), (self.red, half))
        ]
        packed = np.concatenate(planes).reshape(-1, even_width)
        return cv2.cvtColor(packed, cv2.COLOR_YUV2BGR_I420)[:height, :width]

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


def jpeg(image: Image, quality: int = 70) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def _cut(plane: Image, box: Box) -> Image:
    height, width = plane.shape
    top, left = min(round(box.y * height), height - 1), min(round(box.x * width), width - 1)
    return plane[
        top : max(round(box.bottom * height), top + 1), left : max(round(box.right * width), left + 1)
    ]
