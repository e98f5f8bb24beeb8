"""Cut upright bodies out of what has changed in a picture, without their shadows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from index.records.evidence import Floats
from retrieval.media.frame import Image

# A silhouette's size. The body fills its rows, and a stride its columns.
ROWS, COLUMNS = 64, 44
# A body of fewer rows has no legs to speak of.
LEAST_ROWS = 32
# Gaps in an outline are bridged: down and across, in picture heights, and within a body, in its heights.
GAPS, THICKNESS = (0.15, 0.07), 0.22
# Shares of a body's height: the head and trunk, which give its middle, and how far its limbs reach from that.
TRUNK, REACH = 0.5, COLUMNS / ROWS / 2
# An outline is this many times as steep as the least change.
EDGE = 1.5
# Lines up to this share of a body's height are the scene's own, which a tremble has let through.
THIN = 0.05
# A body's top and bottom are steadied over this many sightings.
STEADYING = 15


@dataclass(frozen=True, eq=False)
class Body:
    """One sighting, in pixels. The mask is the part of the picture that starts at `left` and `top`."""

    time: float
    mask: Image
    left: int
    top: int
    middle: float

    @property
    def height(self) -> int:
        return len(self.mask)


def body_in(mask: Image, time: float, left: int = 0, top: int = 0) -> Body | None:
    """The body whose head is at the top of a mask, less whatever lies beyond the reach of its limbs."""
    _, y, _, height = cv2.boundingRect(mask)
    if height < LEAST_ROWS:
        return None
    middle = float(np.nonzero(mask[y : y + round(TRUNK * height)])[1].mean())
    start = max(0, round(middle - REACH * height))
    near = mask[y:, start : round(middle + REACH * height) + 1]
    x, y2, width, height = cv2.boundingRect(near)
    if height < LEAST_ROWS:
        return None
    own = near[y2 : y2 + height, x : x + width].copy()
    return Body(time, own, left + start + x, top + y + y2, left + middle + 0.5)


def find_bodies(moved: Image, least: float, time: float) -> Iterator[Body]:
    """A body has a sharp outline, which its shadow on a wall lacks."""
    outline = (cv2.morphologyEx(moved, cv2.MORPH_GRADIENT, np.ones((3, 3))) > EDGE * least).view(np.uint8)
    joined = _closed(outline, GAPS[0] * len(moved), GAPS[1] * len(moved))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(joined)
    for label in np.flatnonzero(boxes[1:, cv2.CC_STAT_HEIGHT] >= LEAST_ROWS) + 1:
        x, y, width, height = boxes[label, :4].tolist()
        area = np.s_[y : y + height, x : x + width]
        edge = outline[area] * (labels[area] == label)
        inside = _closed(edge, THICKNESS * height, THICKNESS * height) * (moved[area] > least)
        inside = _closed(inside * np.uint8(255), THIN * height, THIN * height)
        inside = cv2.morphologyEx(inside, cv2.MORPH_OPEN, np.ones((int(THIN * height) | 1, 1)))
        if body := body_in(inside, time, x, y):
            yield body


def silhouettes_of(bodies: Sequence[Body]) -> Floats:
    """At one size and centred. The head and the feet are where they usually are, even if a mask lost them."""
    from scipy.ndimage import median_filter  # Slow to import, and most runs seek no walks.

    tops, bottoms = (
        median_filter(np.array(side, float), STEADYING, mode="mirror")
        for side in zip(*((body.top, body.top + body.height) for body in bodies), strict=True)
    )
    silhouettes = []
    for body, top, bottom in zip(bodies, tops, bottoms, strict=True):
        scale = ROWS / (bottom - top)
        move = [
            [scale, 0, COLUMNS / 2 + scale * (body.left - body.middle)],
            [0, scale, scale * (body.top - top)],
        ]
        silhouettes.append(cv2.warpAffine(body.mask, np.array(move), (COLUMNS, ROWS)))
    return np.array(silhouettes, np.float32) / np.float32(255)


def _closed(mask: Image, rows: float, columns: float) -> Image:
    kernel = np.ones((int(rows) | 1, int(columns) | 1), np.uint8)
    pad = len(kernel)
    padded = cv2.copyMakeBorder(mask, pad, pad, pad, pad, cv2.BORDER_CONSTANT)
    return cv2.morphologyEx(padded, cv2.MORPH_CLOSE, kernel)[pad:-pad, pad:-pad]
