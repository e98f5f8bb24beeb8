"""The matrices by which video turns red, green and blue into brightness and two planes of colour."""

from enum import Enum
from functools import cache

import cv2
import numpy as np
from cv2.typing import MatLike

from index.records.evidence import Floats

Planes = tuple[MatLike, MatLike, MatLike]
# The steps from black to white, and across a plane of colour.
LUMA_STEPS, CHROMA_STEPS = 219, 224


class Matrix(Enum):
    """The shares of red and blue in the brightness."""

    BT601 = 0.299, 0.114
    BT709 = 0.2126, 0.0722
    BT2020 = 0.2627, 0.0593


def usual_matrix(width: int, height: int) -> Matrix:
    """What players take for a picture that does not say."""
    return Matrix.BT709 if max(width, height) >= 1280 or min(width, height) > 576 else Matrix.BT601


def converted(planes: Planes, source: Matrix, target: Matrix) -> Planes:
    if source is target:
        return planes
    luma, *chroma = planes
    shift, blue, red = cv2.split(cv2.transform(cv2.merge(chroma), _change(source, target)))
    shift = cv2.resize(shift, luma.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return cv2.addWeighted(luma, 1, shift, 1, -128), blue, red


@cache
def _change(source: Matrix, target: Matrix) -> Floats:
    """From the two colours to a shift of the brightness and the two new colours, all about 128."""
    gains = (_from_rgb(target) @ np.linalg.inv(_from_rgb(source)))[:, 1:]
    return np.column_stack([gains, 128 - 128 * gains.sum(axis=1)]).astype(np.float32)


def _from_rgb(matrix: Matrix) -> Floats:
    red, blue = matrix.value
    luma = np.array([red, 1 - red - blue, blue])
    colours = (np.eye(3)[2] - luma) / (2 - 2 * blue), (np.eye(3)[0] - luma) / (2 - 2 * red)
    return np.array([LUMA_STEPS * luma, *(CHROMA_STEPS * colour for colour in colours)], np.float32)
