"""Find faces with the Viola-Jones cascades that ship in OpenCV."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from index.records.box import WHOLE_PICTURE, Box
from retrieval.analysis.faces.detection import START_CONFIDENCE, Detection
from retrieval.media.frame import Frame

# The picture's longer side when looking for new faces, frontal and in profile, and the smallest face.
FULL_SIDE, PROFILE_SIDE, LEAST_PIXELS = 400, 280, 20
# A known face is looked for in this many times its size, at this many pixels a face.
SEARCH, FACE_PIXELS = 2.0, 34
# A scan's step between sizes, the windows that must agree on a face, and its least and most pixels.
WIDE_SCAN, CLOSE_SCAN = (1.2, 2, LEAST_PIXELS, FULL_SIDE), (1.08, 2, 24, 50)
# Windows of a close scan that must agree before a track may begin: a conservative threshold.
SURE_WINDOWS = 5
# The cascades give a square and no landmarks. These are a typical face's, in fractions of that square.
FRONTAL = np.array([[0.31, 0.39], [0.69, 0.39], [0.5, 0.6], [0.35, 0.78], [0.65, 0.78]])
FACING_LEFT = np.array([[0.17, 0.39], [0.42, 0.39], [0.16, 0.59], [0.21, 0.77], [0.42, 0.77]])
FACING_RIGHT = np.array([1, 0]) + FACING_LEFT[[1, 0, 2, 4, 3]] * [-1, 1]
# The face from hairline to chin, as the neural detector marks it.
FACE_IN_SQUARE = Box(0.1, -0.06, 0.8, 1.08)

View = tuple[cv2.CascadeClassifier, np.ndarray]


class ViolaJones:
    def __init__(self) -> None:
        folder = Path(cv2.__file__).parent / "data"
        frontal = cv2.CascadeClassifier(str(folder / "haarcascade_frontalface_alt2.xml"))
        profile = cv2.CascadeClassifier(str(folder / "haarcascade_profileface.xml"))
        self._views = (frontal, FRONTAL), (profile, FACING_LEFT), (profile, FACING_RIGHT)

    def detect(self, frame: Frame, known: Sequence[Box], detail: float) -> list[Detection]:
        found = [face for box in known if (face := self._refind(frame, box))]
        for view in self._views if detail == 1 else self._views[:1] if detail else ():
            side = FULL_SIDE * detail**0.5 if view[1] is FRONTAL else PROFILE_SIDE
            for glimpse in _scan(frame, view, WHOLE_PICTURE, side / max(frame.width, frame.height)):
                if any(glimpse.box.within(other.box).area > glimpse.box.area / 4 for other in found):
                    continue
                # A second, finer look places the face better and throws out chance patterns.
                if face := self._refind(frame, glimpse.box):
                    found.append(face)
        return found

    def _refind(self, frame: Frame, box: Box) -> Detection | None:
        area = frame.around(box.centre, *[SEARCH / 2 * box.height] * 3).within(WHOLE_PICTURE)
        scale, best = FACE_PIXELS / (box.height * frame.height), None
        for view in self._views:
            faces = _scan(frame, view, area, scale, closely=True)
            best = max([best, *faces] if best else faces, key=lambda face: face.confidence, default=None)
            if best and best.confidence >= START_CONFIDENCE:
                break
        return best


def _scan(frame: Frame, view: View, area: Box, scale: float, closely: bool = False) -> list[Detection]:
    cascade, layout = view
    left, top = round(area.x * frame.width), round(area.y * frame.height)
    part = frame.woven[top : round(area.bottom * frame.height), left : round(area.right * frame.width)]
    if min(part.shape) * scale < LEAST_PIXELS:
        return []
    grey = cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    mirrored = layout is FACING_RIGHT
    growth, agreeing, least, most = CLOSE_SCAN if closely else WIDE_SCAN
    squares, windows = cascade.detectMultiScale2(
        cv2.flip(grey, 1) if mirrored else grey, growth, agreeing - 1, 0, (least, least), (most, most)
    )
    faces = []
    for (x, y, side, _), count in zip(squares, windows, strict=True):
        corner = np.array([grey.shape[1] - x - side if mirrored else x, y]) / scale + (left, top)
        faces.append(_detection(frame, corner, side / scale, layout, count))
    return faces


def _detection(frame: Frame, corner: np.ndarray, side: float, layout: np.ndarray, windows: int) -> Detection:
    x, y = (corner + side * np.array(FACE_IN_SQUARE[:2])) / (frame.width, frame.height)
    size = side * FACE_IN_SQUARE.width / frame.width, side * FACE_IN_SQUARE.height / frame.height
    confidence = (
        min(0.95, START_CONFIDENCE + 0.01 * (windows - SURE_WINDOWS)) if windows >= SURE_WINDOWS else 0.6
    )
    return Detection(
        Box(*map(float, (x, y, *size))), (corner + side * layout).astype(np.float32), float(confidence)
    )
