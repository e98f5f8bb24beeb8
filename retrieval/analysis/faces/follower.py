"""Follow one face between detections, by its pixels or else its colours, smoothed by a Kalman filter."""

from typing import NamedTuple

import cv2
import numpy as np

from index.records.box import WHOLE_PICTURE, Box
from retrieval.analysis.faces.detection import Detection
from retrieval.media.frame import Frame, Image

# Standard deviations, in face heights: of a detection, of mean shift, and of acceleration per second.
DETECTION_NOISE, MEAN_SHIFT_NOISE, ACCELERATION = 0.025, 0.15, 1.5
# A face's size, and its mouth's place in it, change slowly: each detection moves them by this share.
SHAPE_GAIN = 0.35
# Mean shift searches this many face sizes, at this many pixels a face.
SEARCH, FACE_PIXELS = 2.5, 20
# The face is gone when the colours found are this far (Bhattacharyya) from its own.
MAX_COLOUR_DISTANCE = 0.35
# Speed is extrapolated no further than this.
MAX_GUESS_SECONDS = 0.25
# A face is unchanged while its pixels correlate this well with those of its last detection. It is compared at
# this many pixels a side, and may have moved by this many.
UNCHANGED, MATCH_PIXELS, MATCH_REACH = 0.9, 32, 6
_CHANNELS, _BINS, _RANGES = [0, 1, 2], [8, 8, 8], [0, 256] * 3


class Pose(NamedTuple):
    time: float
    box: Box
    mouth_x: float
    mouth_y: float
    # How well the mouth can be seen, 0..1.
    clarity: float


class Follower:
    def __init__(self, frame: Frame, face: Detection) -> None:
        self._time = frame.time
        self._state = np.array([face.box.centre, (0.0, 0.0)])  # place and speed, for x and y
        self._doubt = np.diag([DETECTION_NOISE**2, 0.5])
        self._shape = _shape_of(frame, face)
        self._detected = frame, face
        self._clarity = _clarity(frame, face)

    @property
    def pose(self) -> Pose:
        (x, y), (width, height, right, down) = self._state[0].tolist(), self._shape.tolist()
        return Pose(
            self._time, Box(x - width / 2, y - height / 2, width, height), x + right, y + down, self._clarity
        )

    def predict(self, time: float) -> Box:
        box, (right, down) = (
            self.pose.box,
            (self._state[1] * min(time - self._time, MAX_GUESS_SECONDS)).tolist(),
        )
        return box._replace(x=box.x + right, y=box.y + down)

    def correct(self, frame: Frame, face: Detection) -> None:
        self._update(frame.time, face.box.centre, DETECTION_NOISE)
        self._shape += SHAPE_GAIN * (_shape_of(frame, face) - self._shape)
        self._detected = frame, face
        self._clarity = _clarity(frame, face)

    def match(self, frame: Frame) -> Box | None:
        """Where the face is now, if it has hardly changed since it was detected."""
        then, face = self._detected
        reach = 0.5 + MATCH_REACH / MATCH_PIXELS
        (x, y), width, height = face.box.centre, reach * face.box.width, reach * face.box.height
        area = Box(x - width, y - height, 2 * width, 2 * height).within(WHOLE_PICTURE)
        side, inner = MATCH_PIXELS + 2 * MATCH_REACH, slice(MATCH_REACH, -MATCH_REACH)
        before, now = then.grey(side, side, area)[inner, inner], frame.grey(side, side, area)
        _, likeness, _, (left, top) = cv2.minMaxLoc(cv2.matchTemplate(now, before, cv2.TM_CCOEFF_NORMED))
        if likeness < UNCHANGED:
            return None
        right, down = (left - MATCH_REACH) / side * area.width, (top - MATCH_REACH) / side * area.height
        return face.box._replace(x=face.box.x + right, y=face.box.y + down)

    def glide(self, time: float, matched: Box) -> None:
        self._update(time, matched.centre, DETECTION_NOISE)

    def search(self, frame: Frame) -> Box | None:
        """Where mean shift finds the face's colours now, if anywhere near."""
        box = self.pose.box
        (x, y), width, height = box.centre, SEARCH * box.width, SEARCH * box.height
        area = Box(x - width / 2, y - height / 2, width, height).within(WHOLE_PICTURE)
        across, down = FACE_PIXELS / box.width, FACE_PIXELS / box.height
        if min(area.width * across, area.height * down) < FACE_PIXELS or not box.within(area).area:
            return None
        image = frame.colour(round(area.width * across), round(area.height * down), area)
        then, face = self._detected
        colours = _histogram(then.colour(FACE_PIXELS, FACE_PIXELS, face.box.within(WHOLE_PICTURE)))
        # Colours that the surroundings share say little about where the face is.
        telling = (colours / (_histogram(image) + 1.0)).clip(0, 1).astype(np.float32)
        likeness = telling[tuple(image.transpose(2, 0, 1) // (256 // _BINS[0]))]
        start = max(0, round((box.x - area.x) * across)), max(0, round((box.y - area.y) * down))
        _, (left, top, wide, tall) = cv2.meanShift(likeness, (*start, FACE_PIXELS, FACE_PIXELS), (3, 8, 1))
        found = _histogram(image[top : top + tall, left : left + wide])
        if cv2.compareHist(found.ravel(), colours.ravel(), cv2.HISTCMP_BHATTACHARYYA) > MAX_COLOUR_DISTANCE:
            return None
        return Box(area.x + left / across, area.y + top / down, box.width, box.height)

    def coast(self, time: float, found: Box) -> None:
        """Carry on through a dropout, on mean shift alone."""
        self._update(time, found.centre, MEAN_SHIFT_NOISE)
        self._clarity = 0.0

    def _update(self, time: float, centre: tuple[float, float], noise: float) -> None:
        step, self._time = time - self._time, time
        motion, push = np.array([[1, step], [0, 1]]), np.array([[step**2 / 2], [step]]) * ACCELERATION
        state, doubt = motion @ self._state, motion @ self._doubt @ motion.T + push * push.T
        gain = doubt[:, :1] / (doubt[0, 0] + noise**2)
        self._state = state + gain * (centre - state[0])
        self._doubt = doubt - gain * doubt[0]


def _shape_of(frame: Frame, face: Detection) -> np.ndarray:
    mouth = face.landmarks[3:].mean(axis=0) / (frame.width, frame.height) - face.box.centre
    return np.array([face.box.width, face.box.height, *mouth])


def _clarity(frame: Frame, face: Detection) -> float:
    """Lips cannot be read on a face under 16 pixels tall, and read fully from 48."""
    size = min(1.0, max(0.0, (face.box.height * frame.height - 16) / 32))
    return size * (0.6 + 0.4 * face.frontality)


def _histogram(image: Image) -> Image:
    return np.asarray(cv2.calcHist([image], _CHANNELS, None, _BINS, _RANGES))
