"""Steady grey crops of a mouth, one for each lip step."""

from collections.abc import Sequence

import cv2
import numpy as np

from index.records.evidence import LIP_RATE
from retrieval.analysis.faces.follower import Pose
from retrieval.media.frame import Frame, Image

# Pixels to a face height; the side of a crop; and of the patch in which the crop is steadied.
FACE_PIXELS, SIDE, PATCH = 64, 40, 56
# The crop holds on to the nose, which speech does not move, and drifts back by this share each step.
NOSE = np.array([[PATCH / 2, PATCH / 2 - 16]], np.float32)
NOSE_WINDOW = 31, 17
RECENTRE = 0.12


class MouthCutter:
    """Cuts along the path between two poses, and cancels what head motion and jitter remain."""

    def __init__(self, time: float) -> None:
        self._step = round(time * LIP_RATE)
        self._patch: Image | None = None
        self._offset = np.zeros(2)

    def cut(self, frames: Sequence[Frame], start: Pose, end: Pose) -> list[Image]:
        """The crops of every step not yet cut, up to the end pose, each from its nearest frame."""
        crops = []
        while self._step <= round(end.time * LIP_RATE):
            time = self._step / LIP_RATE
            frame = min(frames, key=lambda frame: abs(frame.time - time))
            share = min(1.0, max(0.0, (frame.time - start.time) / (end.time - start.time or 1.0)))
            x = start.mouth_x + share * (end.mouth_x - start.mouth_x)
            y = start.mouth_y + share * (end.mouth_y - start.mouth_y)
            height = start.box.height + share * (end.box.height - start.box.height)
            crops.append(self._steady(_patch(frame, x, y, height)))
            self._step += 1
        return crops

    def _steady(self, patch: Image) -> Image:
        if self._patch is not None:
            moved, found, _ = cv2.calcOpticalFlowPyrLK(
                self._patch, patch, NOSE, NOSE.copy(), winSize=NOSE_WINDOW, maxLevel=0, criteria=(3, 6, 0.03)
            )
            shift = (moved - NOSE)[0] if found[0] else 0.0
            self._offset = ((1 - RECENTRE) * self._offset + shift).clip(
                -(PATCH - SIDE) / 2, (PATCH - SIDE) / 2
            )
        self._patch = patch
        return cv2.getRectSubPix(patch, (SIDE, SIDE), ((PATCH - 1) / 2 + self._offset).tolist())


def _patch(frame: Frame, x: float, y: float, face_height: float) -> Image:
    # A large face is sampled at twice the size and averaged down, against aliasing.
    pixels = face_height * frame.height
    side = 2 * PATCH if pixels > 1.5 * FACE_PIXELS else PATCH
    stride, field = pixels / FACE_PIXELS * PATCH / side, frame.field
    height, width = field.shape
    across, down = stride * width / frame.width, stride * height / frame.height
    where = np.array([[across, 0, x * width - across * side / 2], [0, down, y * height - down * side / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpAffine(field, where, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return patch if side == PATCH else cv2.resize(patch, (PATCH, PATCH), interpolation=cv2.INTER_AREA)
