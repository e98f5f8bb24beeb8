"""What the kits' face experts have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from index.records.box import Box
from index.records.evidence import Embedding, Floats
from retrieval.media.frame import Frame, Image

# One detection by itself is a face from this confidence.
START_CONFIDENCE = 0.78
# Detections that overlap this much are one face.
SAME_FACE = 0.3


@dataclass(frozen=True, eq=False)
class Detection:
    box: Box
    # Two eyes, the nose and two corners of the mouth, left to right, in pixels.
    landmarks: Floats
    confidence: float

    @cached_property
    def frontality(self) -> float:
        """1 for a face that looks at the camera, falling to 0 in profile."""
        left_eye, right_eye, nose, left_corner, right_corner = map(float, self.landmarks[:, 0])
        left, right = (left_eye + left_corner) / 2, (right_eye + right_corner) / 2
        off_centre = abs(nose - (left + right) / 2) / max(right - left, 1e-3)
        return min(1.0, max(0.0, 1.15 - off_centre))


def distinct(faces: Sequence[Detection], taken: Sequence[Box] = ()) -> list[Detection]:
    """Of each face that is not yet taken, the first detection."""
    kept: list[Detection] = []
    for face in faces:
        if all(face.box.iou(box) < SAME_FACE for box in (*taken, *(other.box for other in kept))):
            kept.append(face)
    return kept


@dataclass(frozen=True, eq=False)
class FaceCrop:
    """One sight of a face, cut out of its frame."""

    time: float
    # The face turned upright and scaled to the standard frontal layout.
    aligned: Image
    # Head and shoulders.
    bust: Image
    reliability: float


class FaceDetector(Protocol):
    def detect(self, frame: Frame, known: Sequence[Box], detail: float) -> list[Detection]:
        """Find the `known` faces again, and new ones: none at detail 0, large ones at 0.5, all at 1.

        A face may be found twice, the better detection first.
        """


class FaceDescriber(Protocol):
    # The most telling expert's similarity below which two good crops are of different people.
    different: float

    def describe(self, crop: FaceCrop) -> tuple[Embedding, ...]: ...
