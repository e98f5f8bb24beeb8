"""How much a mouth moves, from its DCT features."""

import numpy as np
from scipy.fft import dctn

from index.evidence import Floats

# The lowest frequencies on each axis hold the mouth's shape; higher ones are mostly noise.
FREQUENCIES = 8
# Shapes are compared this many steps apart, which a low frame rate still spans.
APART = 3
# Grey levels added to a crop's contrast, so that noise in a flat crop is not blown up.
CONTRAST_FLOOR = 6.0


def mouth_shapes(mouths: Floats) -> Floats:
    """The low DCT coefficients of each crop, without its brightness and contrast."""
    level = mouths - mouths.mean(axis=(1, 2), keepdims=True)
    level /= level.std(axis=(1, 2), keepdims=True) + CONTRAST_FLOOR
    window = np.sqrt(np.hanning(mouths.shape[1] + 2)[1:-1]).astype(np.float32)
    shapes = dctn(level * np.outer(window, window), axes=(1, 2), norm="ortho")[:, :FREQUENCIES, :FREQUENCIES]
    return np.asarray(shapes.reshape(len(mouths), -1)[:, 1:] / mouths.shape[1])


def lip_motion(mouths: Floats) -> Floats:
    """For each step, the change of shape that no shift or zoom of the whole crop explains."""
    steps = np.arange(len(mouths))
    before, after = (
        (steps + offset).clip(0, len(mouths) - 1) for offset in (-(APART // 2), APART - APART // 2)
    )
    shapes = mouth_shapes(mouths)
    change = shapes[after] - shapes[before]
    moved = np.roll(mouths, 1, axis=1), np.roll(mouths, 1, axis=2), _zoomed(mouths)
    rigid = np.linalg.qr(np.stack([mouth_shapes(crops) - shapes for crops in moved], axis=2))[0]
    explained = np.einsum("sc,sck->sk", change, rigid)
    return np.asarray(np.sqrt(((change**2).sum(axis=1) - (explained**2).sum(axis=1)).clip(0)), np.float32)


def _zoomed(mouths: Floats) -> Floats:
    out = np.linspace(-1, 1, mouths.shape[1], dtype=np.float32)
    down, across = np.gradient(mouths, axis=(1, 2))
    return np.asarray(mouths + down * out[:, None] + across * out)
