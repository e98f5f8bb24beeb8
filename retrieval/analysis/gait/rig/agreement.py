"""Find the camera that is out of true: without it, the hull accounts for far more of what the others show."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from index.errors import RetrieveError
from retrieval.analysis.gait.rig.cameras import Camera

# Leaving out a sound camera gains about 1.1 times as much, and one that is half a metre out about 1.5.
MOST_GAIN = 1.4
# One moment in this many is looked at, in blocks of which this many span a picture.
EVERY, BLOCKS = 5, 54


class Agreement:
    def __init__(self, cameras: Sequence[Camera], pixels: NDArray[np.int32]) -> None:
        """`pixels` has a row for each camera and a column for each voxel."""
        self._cameras, self._common, self._moments = cameras, (pixels >= 0).all(axis=0), 0
        widths = np.array([[camera.size[0]] for camera in cameras])
        rows, columns = (side * BLOCKS // widths for side in np.divmod(pixels[:, self._common], widths))
        self._blocks = rows * BLOCKS + columns
        # For each camera, the blocks of the others that the hull covers: with it and without it.
        self._covered = np.ones((len(cameras), 2))

    def observe(self, votes: NDArray[np.bool_]) -> None:
        self._moments += 1
        if self._moments % EVERY:
            return
        votes = votes[:, self._common]
        against = (~votes).sum(axis=0)
        for n, own in enumerate(votes):
            for case, solid in enumerate((against == 0, against == ~own)):
                others = np.delete(self._blocks[:, solid], n, axis=0)
                self._covered[n, case] += sum(len(np.unique(blocks)) for blocks in others)

    def check(self) -> None:
        """Of two cameras, neither can outvote the other."""
        worst = int(self._covered[:, 1].argmax())
        if len(self._cameras) > 2 and self._covered[worst, 1] > MOST_GAIN * self._covered[worst, 0]:
            raise RetrieveError(
                f"{self._cameras[worst].label}: what it shows does not agree with the other cameras. "
                "Check that its calibration and background are its own, and that its video is in step."
            )
