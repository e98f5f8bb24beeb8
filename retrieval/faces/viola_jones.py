"""Find faces with the Viola-Jones cascades that ship in OpenCV."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from index.box import WHOLE_PICTURE, Box
from retrieval.faces.detection import Detection
from retrieval.media.frame import Frame, Image

# The picture's longer side when looking for new faces; the cascades find faces from 20 pixels.
FULL_SIDE = 400
# A known face is looked for in this many times its size, at this many pixels a face.
SEARCH, FACE_PIXELS = 2.0, 36
# Overlapping windows that must agree: to begin a track (conservative), and to continue one.
SURE_WINDOWS, LEAST_WINDOWS = 5, 2
# The cascades give a square and no landmarks. These are a typical face's, in fractions of that square.
FRONTAL = np.array([[0.31, 0.39], [0.69, 0.39], [0.5, 0.6], [0.35, 0.78], [0.65, 0.78]])
FACING_LEFT = np.array([[0.17, 0.39], [0.42, 0.39], [0.16, 0.59], [0.21, 0.77], [0.42, 0.77]])
FACING_RIGHT = np.array([1, 0]) + FACING_LEFT[[1, 0, 2, 4, 3]] * [-1, 1]
# The face from hairline to chin, as the neural detector marks it.
FACE_IN_SQUARE = Box(0.1, -0.06, 0.8, 1.08)


class ViolaJones:
    def __init__(self) -> None:
        folder = Path(cv2.__file__).parent / "data"
        self._frontal = cv2.CascadeClassifier(str(folder / "haarcascade_frontalface_alt2.xml"))
        self._profile = cv2.CascadeClassifier(str(folder / "haarcascade_profileface.xml"))

    def detect(self, frame: Frame, known: Sequence[Box], thorough: bool) -> list[Detection]:
        found = [face for box in known for face in self._refind(frame, box)]
        if thorough:
            scale = FULL_SIDE / max(frame.width, frame.height)
            # Profiles cost twice as much again, so they are sought only where there is no other face.
            for face in self._scan(frame, WHOLE_PICTURE, scale, (20, FULL_SIDE), 1.2, profiles=not found):
                if not any(face.box.within(other.box).area for other in found):
                    # A second, finer look places the face better and throws out chance patterns.
                    found += self._refind(frame, face.box)
        return found

    def _refind(self, frame: Frame, box: Box) -> list[Detection]:
        height = SEARCH * box.height
        width = height * frame.height / frame.width
        area = Box(box.centre[0] - width / 2, box.centre[1] - height / 2, width, height).within(WHOLE_PICTURE)
        scale = FACE_PIXELS / (box.height * frame.height)
        faces = self._scan(frame, area, scale, (26, 46), 1.1, profiles=True)
        return sorted(faces, key=lambda face: -face.confidence)[:1]

    def _scan(
        self, frame: Frame, area: Box, scale: float, sizes: tuple[int, int], growth: float, profiles: bool
    ) -> list[Detection]:
        left, top = round(area.x * frame.width), round(area.y * frame.height)
        part = frame.luma[top : round(area.bottom * frame.height), left : round(area.right * frame.width)]
        if min(part.shape) * scale < sizes[0]:
            return []
        grey = cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        views: list[tuple[cv2.CascadeClassifier, Image, np.ndarray]] = [(self._frontal, grey, FRONTAL)]
        if profiles:
            views += [(self._profile, grey, FACING_LEFT), (self._profile, cv2.flip(grey, 1), FACING_RIGHT)]
        for cascade, image, layout in views:
            squares, windows = cascade.detectMultiScale2(
                image, growth, LEAST_WINDOWS - 1, minSize=(sizes[0],) * 2, maxSize=(sizes[1],) * 2
            )
            faces = []
            for (x, y, side, _), count in zip(squares, windows, strict=True):
                corner = np.array([grey.shape[1] - x - side if layout is FACING_RIGHT else x, y]) / scale
                faces.append(_detection(frame, corner + np.array([left, top]), side / scale, layout, count))
            if faces:
                return faces
        return []


def _detection(frame: Frame, corner: np.ndarray, side: float, layout: np.ndarray, windows: int) -> Detection:
    x, y = (corner + side * np.array(FACE_IN_SQUARE[:2])) / (frame.width, frame.height)
    size = side * FACE_IN_SQUARE.width / frame.width, side * FACE_IN_SQUARE.height / frame.height
    confidence = min(0.95, 0.8 + 0.01 * (windows - SURE_WINDOWS)) if windows >= SURE_WINDOWS else 0.6
    return Detection(
        Box(*map(float, (x, y, *size))), (corner + side * layout).astype(np.float32), float(confidence)
    )
