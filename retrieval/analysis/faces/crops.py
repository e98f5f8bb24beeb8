"""Cut a face out of its frame, align it to a frontal view, and judge how far it can be relied on."""

from math import sqrt

import cv2
import numpy as np

from index.records.box import WHOLE_PICTURE, Box
from retrieval.analysis.faces.detection import Detection, FaceCrop
from retrieval.media.frame import Frame, Image, cut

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
# Compression flattens a face into blocks. The share of neighbouring pixels that differ, when nothing
# of the face is left and when all of it is; and the size at which a larger face is sampled for that.
TEXTURES, TEXTURE_PIXELS = (0.2, 0.75), 48


def crop_face(frame: Frame, face: Detection) -> FaceCrop:
    area = frame.around(face.box.centre, *(reach * face.box.height for reach in BUST_REACH))
    bust = frame.cut_out(*BUST_SIZE, area)
    in_bust = (face.landmarks / (frame.width, frame.height) - area[:2]) / area[2:] * BUST_SIZE
    aligned = cv2.warpAffine(bust, _similarity(in_bust), (SIDE, SIDE))
    size = min(1.0, face.box.height * frame.height / FULL_PIXELS)
    pose = 0.35 + 0.65 * face.frontality
    return FaceCrop(
        frame.time,
        aligned,
        bust,
        size * pose * face.confidence * _sharpness(aligned) * _texture(frame, face.box),
    )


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
    return sqrt(min(1.0, detail / (cv2.meanStdDev(grey)[1].item() + 4.0) / FULL_SHARPNESS))


def _texture(frame: Frame, face: Box) -> float:
    step = max(1, round(face.height * frame.height / TEXTURE_PIXELS))
    pixels = cut(frame.luma, face.within(WHOLE_PICTURE))[::step, ::step]
    if min(pixels.shape) < 2:
        return 0.0
    differing = ((pixels[1:] != pixels[:-1]).mean() + (pixels[:, 1:] != pixels[:, :-1]).mean()) / 2
    return float(np.interp(differing, TEXTURES, (0.1, 1.0)))
