"""Cut a face out of its frame, align it to a frontal view, and judge how far it can be relied on."""

import cv2
import numpy as np

from index.box import WHOLE_PICTURE, Box
from retrieval.faces.detection import Detection, Look
from retrieval.media.frame import Frame, Image

SIDE = 112
# Where ArcFace's layout, which SFace shares, puts the five landmarks.
FRONTAL = np.array(
    [[38.29, 51.70], [73.53, 51.50], [56.03, 71.74], [41.55, 92.37], [70.73, 92.20]], np.float32
)
# Head and shoulders, in face heights around the face's centre, and the pixels that it is cut to.
BUST_REACH = 1.0, 0.9, 1.5  # to each side, up, down
BUST_SIZE = 160, 192
# Faces of this many pixels tall, and faces this sharp, are described as well as any.
FULL_PIXELS = 64
FULL_SHARPNESS = 0.12


def look_at(frame: Frame, face: Detection) -> Look:
    bust, origin, scale = _cut_bust(frame, face.box)
    aligned = cv2.warpAffine(bust, _similarity((face.landmarks - origin) * scale), (SIDE, SIDE))
    size = min(1.0, face.box.height * frame.height / FULL_PIXELS)
    pose = 0.35 + 0.65 * face.frontality
    return Look(frame.time, aligned, bust, size * pose * face.confidence * _sharpness(aligned))


def _cut_bust(frame: Frame, face: Box) -> tuple[Image, np.ndarray, float]:
    """The bust with black outside the picture, its corner in the frame's pixels, and its scale."""
    side, up, down = (reach * face.height for reach in BUST_REACH)
    side *= frame.height / frame.width
    wanted = Box(face.centre[0] - side, face.centre[1] - up, 2 * side, up + down)
    seen = wanted.within(WHOLE_PICTURE)
    across, along = BUST_SIZE[0] / wanted.width, BUST_SIZE[1] / wanted.height
    bust = np.zeros((*BUST_SIZE[::-1], 3), np.uint8)
    part = bust[
        round((seen.y - wanted.y) * along) : round((seen.bottom - wanted.y) * along),
        round((seen.x - wanted.x) * across) : round((seen.right - wanted.x) * across),
    ]
    if part.size:
        part[:] = frame.colour(part.shape[1], part.shape[0], seen)
    return bust, np.array([wanted.x * frame.width, wanted.y * frame.height]), along / frame.height


def _similarity(landmarks: np.ndarray) -> np.ndarray:
    """The least-squares turn, scale and shift onto the frontal layout, as one complex multiplication."""
    source, target = landmarks @ [1, 1j], FRONTAL @ [1, 1j]
    spread = source - source.mean()
    turn = np.vdot(spread, target - target.mean()) / max(np.vdot(spread, spread).real, 1e-6)
    shift = target.mean() - turn * source.mean()
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


def _sharpness(aligned: Image) -> float:
    grey = cv2.cvtColor(aligned[32:104:2, 24:88:2], cv2.COLOR_BGR2GRAY)
    detail = cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1].item() / 4
    return min(1.0, detail / (cv2.meanStdDev(grey)[1].item() + 4.0) / FULL_SHARPNESS) ** 0.5
