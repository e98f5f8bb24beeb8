"""Describe faces with no download: eigenfaces, local SIFT features, and hair and clothing."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter

from index.experts.pooling import unit
from index.records.evidence import Embedding, Floats
from retrieval.analysis.faces.detection import FaceCrop
from retrieval.media.frame import Image
from retrieval.models.projection import Projection

# SIFT is taken on a grid over the aligned face, at half its size.
GRID = [cv2.KeyPoint(x, y, 3.2, 0) for y in (16, 26, 36, 46) for x in (18, 28, 38)]
# Rows and columns of the bust: the hair and forehead, the face, and the chest.
REGIONS = np.s_[24:56, 56:104], np.s_[60:108, 60:100], np.s_[124:176, 36:124]
COLOUR_BINS = [6, 10, 10]
COLOUR_RANGES = [16, 256, 88, 168, 96, 176]


def face_pixels(crop: FaceCrop) -> Floats:
    grey = cv2.cvtColor(crop.aligned[16:, 16:96], cv2.COLOR_BGR2GRAY)
    return unit(
        cv2.equalizeHist(cv2.resize(grey, (20, 24), interpolation=cv2.INTER_AREA)) - np.float32(127.5)
    )


def local_features(crop: FaceCrop) -> Floats:
    """RootSIFT of the face and its mirror image, summed so that either turn of the head looks alike."""
    grey = cv2.resize(cv2.cvtColor(crop.aligned, cv2.COLOR_BGR2GRAY), (57, 57), interpolation=cv2.INTER_AREA)
    sift = cv2.SIFT.create(sigma=0.8)
    return unit(np.sqrt(np.sum([sift.compute(side, GRID)[1] for side in (grey, cv2.flip(grey, 1))], axis=0)))


def colours(crop: FaceCrop) -> Floats:
    """Root histograms, whose cosine is the Bhattacharyya coefficient."""
    bust = cv2.cvtColor(crop.bust, cv2.COLOR_BGR2YCrCb)
    return unit([unit(np.sqrt(_soft_histogram(bust[region]))) for region in REGIONS])


def _soft_histogram(part: Image) -> Floats:
    counts = cv2.calcHist([part], [0, 1, 2], None, [2 * bins for bins in COLOUR_BINS], COLOUR_RANGES)
    blurred = gaussian_filter(np.asarray(counts), 0.7, mode="nearest")
    return np.asarray(
        blurred.reshape(COLOUR_BINS[0], 2, COLOUR_BINS[1], 2, COLOUR_BINS[2], 2).sum(axis=(1, 3, 5))
    )


FEATURES = {"sift": local_features, "eigenface": face_pixels, "clothing": colours}


class ClassicFaces:
    # One person in one shot stays well above this by SIFT.
    different = 0.25

    def describe(self, crop: FaceCrop) -> tuple[Embedding, ...]:
        return tuple(
            Embedding(expert, Projection(expert)(features(crop)), crop.reliability)
            for expert, features in FEATURES.items()
        )
