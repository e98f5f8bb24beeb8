"""An array as its type, its shape and its bytes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Half precision is right to 0.001 up to here: enough for vectors, boxes and lips, but not for times.
HALF_PRECISION_LIMIT = 4.0

Packed = tuple[str, tuple[int, ...], bytes]


def pack_array(array: NDArray[Any]) -> Packed:
    if array.dtype == np.int8:
        return "i1", array.shape, array.tobytes()
    kind = "<f2" if np.abs(array).max(initial=0) < HALF_PRECISION_LIMIT else "<f4"
    return kind, array.shape, array.astype(kind).tobytes()


def unpack_array(packed: Packed) -> NDArray[Any]:
    kind, shape, data = packed
    return np.frombuffer(data, kind).astype(np.int8 if kind == "i1" else np.float32).reshape(shape)
