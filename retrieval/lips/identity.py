"""The mouth as a sign of who someone is."""

import cv2
import numpy as np

from index.evidence import Floats, Sample
from retrieval.faces.detection import Look
from retrieval.lips.motion import mouth_shapes
from retrieval.lips.synchrony import SEEN
from retrieval.projection import Projection
from retrieval.samples import unit


def mouth_features(look: Look) -> Floats:
    """DCT features of the equalised, de-meaned mouth."""
    grey = cv2.cvtColor(look.aligned[72:112, 30:82], cv2.COLOR_BGR2GRAY)
    level = cv2.equalizeHist(cv2.resize(grey, (SEEN, SEEN), interpolation=cv2.INTER_AREA))
    return unit(mouth_shapes(level[None].astype(np.float32)))


def describe_mouth(look: Look) -> Sample:
    return Sample("mouth", Projection("mouth")(mouth_features(look)), look.reliability)
