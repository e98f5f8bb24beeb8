"""How much a mouth moves, from its DCT features."""

import numpy as np
from scipy.fft import dct

from index.records.evidence import Floats
from retrieval.analysis.lips.synchrony import SEEN

# The lowest frequencies on each axis hold the mouth's shape; higher ones are mostly noise.
FREQUENCIES = 8
# Shapes are compared from one step back to two ahead, which a low frame rate still spans.
APART = -1, 2
# Grey levels added to a crop's contrast, so that noise in a flat crop is not blown up.
CONTRAST_FLOOR = 6.0

# The DCT along one axis, fading out towards the cheeks; and its change under a shift and under a zoom.
_WAVES = dct(np.eye(SEEN), axis=0, norm="ortho")[:FREQUENCIES] * np.sqrt(np.hanning(SEEN + 2)[1:-1] / SEEN)
_SLOPE = np.gradient(np.eye(SEEN), axis=0)
_PLAIN, _SHIFTED, _ZOOMED = np.array(
    [_WAVES, _WAVES @ _SLOPE, _WAVES * np.linspace(-1, 1, SEEN) @ _SLOPE], np.float32
)


def mouth_shapes(mouths: Floats) -> Floats:
    """The low DCT coefficients of each crop, without its brightness and contrast."""
    return _transform(_level(mouths), _PLAIN, _PLAIN)


def lip_motion(mouths: Floats) -> Floats:
    """For each step, the change of shape that no shift or zoom of the whole crop explains."""
    level = _level(mouths)
    before, after = (level.take(np.arange(len(level)) + offset, axis=0, mode="clip") for offset in APART)
    change, mean = _transform(after - before, _PLAIN, _PLAIN), (after + before) / 2
    zoom = _transform(mean, _ZOOMED, _PLAIN) + _transform(mean, _PLAIN, _ZOOMED)
    rigid = np.stack([_transform(mean, _SHIFTED, _PLAIN), _transform(mean, _PLAIN, _SHIFTED), zoom], axis=2)
    explained = np.einsum("sc,sck->sk", change, np.linalg.qr(rigid)[0])
    return np.asarray(np.sqrt(((change**2).sum(axis=1) - (explained**2).sum(axis=1)).clip(0)))


def _level(mouths: Floats) -> Floats:
    level = mouths - mouths.mean(axis=(1, 2), keepdims=True)
    return np.asarray(level / (level.std(axis=(1, 2), keepdims=True) + CONTRAST_FLOOR))


def _transform(crops: Floats, down: Floats, across: Floats) -> Floats:
    return np.asarray((down @ crops @ across.T).reshape(len(crops), -1)[:, 1:])
