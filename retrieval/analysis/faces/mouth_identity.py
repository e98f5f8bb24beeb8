"""The mouth as a sign of who someone is."""

import cv2
import numpy as np

from index.experts.pooling import unit
from index.records.evidence import Embedding, Floats
from retrieval.analysis.faces.detection import FaceCrop
from retrieval.analysis.lips.motion import mouth_shapes
from retrieval.analysis.lips.synchrony import SEEN
from retrieval.models.projection import Projection


def mouth_features(crop: FaceCrop) -> Floats:
    """DCT features of the equalised, de-meaned mouth."""
    grey = cv2.cvtColor(crop.aligned[72:112, 30:82], cv2.COLOR_BGR2GRAY)
    level = cv2.equalizeHist(cv2.resize(grey, (SEEN, SEEN), interpolation=cv2.INTER_AREA))
    return unit(mouth_shapes(level[None].astype(np.float32)))


def describe_mouth(crop: FaceCrop) -> Embedding:
    return Embedding("mouth", Projection("mouth")(mouth_features(crop)), crop.reliability)
