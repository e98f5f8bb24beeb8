"""Where a point falls in a camera's picture. Lengths are in metres, and Z is up from the floor."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from index.errors import RetrieveError
from index.records.evidence import Floats
from retrieval.media.frame import Image
from retrieval.sidecars.rigs import Rig, RigCamera
from retrieval.sidecars.text import read_text

# What OpenCV's samples and tutorials call each part, less capitals and underscores, and its possible sizes.
PARTS = {
    "camera_matrix": ("cameramatrix intrinsicmatrix intrinsics mtx k", (9,)),
    "distortion_coefficients": ("distortioncoefficients distortioncoeffs distcoeffs dist d", (4, 5, 8)),
    "rvec": ("rvec rotationvalues rotationvector rotationmatrix rotation r", (3, 9)),
    "tvec": ("tvec translationvalues translationvector translation t", (3,)),
}
HEIGHTS = 0.2, 30.0
# The optical centre is within this share of the picture from its middle.
MOST_OFF_CENTRE = 0.2


@dataclass(frozen=True, eq=False)
class Camera:
    label: str
    size: tuple[int, int]
    matrix: Floats
    # k1, k2, p1, p2, k3, k4, k5, k6
    distortion: Floats
    rotation: Floats
    translation: Floats

    @cached_property
    def place(self) -> Floats:
        return -self.rotation.T @ self.translation

    def project(self, points: Floats) -> tuple[Floats, Floats]:
        """Columns and rows, as from cv2.projectPoints, which is far slower. Out of view is negative."""
        x, y, depth = self.rotation @ points.T + self.translation[:, None]
        x, y = (side / depth.clip(0.01) for side in (x, y))
        squared, (p1, p2) = np.minimum(x * x + y * y, self._widest), self.distortion[2:4]
        factor = self._radial(squared) + 2 * (p1 * y + p2 * x)
        (fx, _, cx), (_, fy, cy), _ = self.matrix
        columns, rows = fx * (x * factor + p2 * squared) + cx, fy * (y * factor + p1 * squared) + cy
        columns[(depth <= 0) | (squared >= self._widest)] = -1
        return columns, rows

    def pixels(self, points: Floats) -> NDArray[np.int32]:
        """Positions in the flattened picture. A point out of view gets -1."""
        (width, height), (columns, rows) = self.size, self.project(points)
        inside = (columns >= 0) & (columns < width - 1) & (rows >= 0) & (rows < height - 1)
        return np.where(inside, rows.round() * width + columns.round(), -1).astype(np.int32)

    def _radial(self, squared: Floats) -> Floats:
        k1, k2, _, _, k3, k4, k5, k6 = self.distortion
        above = 1 + squared * (k1 + squared * (k2 + squared * k3))
        return np.asarray(above / (1 + squared * (k4 + squared * (k5 + squared * k6))) if k4 else above)

    @cached_property
    def _widest(self) -> np.float32:
        """The squared radius beyond which the lens's polynomial folds far points back into the picture."""
        radii = np.linspace(0, 3, 300, dtype=np.float32)
        rising = np.diff(radii * self._radial(radii**2), append=-np.inf) > 0
        return np.float32(radii[rising.argmin()] ** 2)


def lookup(mask: Image) -> NDArray[np.bool_]:
    """For `pixels` to index. A camera does not object to what it can't see."""
    return np.append(mask.ravel() > 0, True)


def calibrate(rig: Rig, sizes: list[tuple[int, int]]) -> list[Camera]:
    cameras = [_read(entry, size, rig.unit) for entry, size in zip(rig.cameras, sizes, strict=True)]
    # A chessboard on the floor as often gives a Z that points down.
    if np.median([camera.place[2] for camera in cameras]) < 0:
        cameras = [
            replace(each, rotation=each.rotation * np.array([1, -1, -1], np.float32)) for each in cameras
        ]
    for camera in cameras:
        if not HEIGHTS[0] <= camera.place[2] <= HEIGHTS[1]:
            raise RetrieveError(
                f"{camera.label}: its calibration puts it {camera.place[2]:.3g} m above the floor. "
                "The floor must be at Z = 0, and the rig's `unit` must be that of the calibrations."
            )
    return cameras


def _read(entry: RigCamera, size: tuple[int, int], unit: float) -> Camera:
    where = f"{entry.label}: {entry.calibration.name}"
    try:
        storage = cv2.FileStorage(
            read_text(entry.calibration), cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY
        )
        nodes = {key.lower().replace("_", ""): storage.getNode(key) for key in storage.root().keys()}  # noqa: SIM118
        matrix, distortion, rotation, translation = (_part(nodes, part, where) for part in PARTS)
    except (cv2.error, SystemError) as error:
        raise RetrieveError(f"{where} is not a calibration as cv2.FileStorage writes it.") from error
    matrix = matrix.reshape(3, 3)
    if min(matrix[0, 0], matrix[1, 1]) <= 0 or np.abs(matrix[:2, 2] / size - 0.5).max() > MOST_OFF_CENTRE:
        raise RetrieveError(
            f"{where} does not fit a picture of {size[0]}x{size[1]}. Calibrate at the video's own size."
        )
    rotation = cv2.Rodrigues(rotation)[0].astype(np.float32) if rotation.size == 3 else rotation.reshape(3, 3)
    distortion = np.pad(distortion, (0, 8 - distortion.size))
    return Camera(entry.label, size, matrix, distortion, rotation, translation * np.float32(unit))


def _part(nodes: dict[str, cv2.FileNode], part: str, where: str) -> Floats:
    names, sizes = PARTS[part]
    if (node := next((nodes[name] for name in names.split() if name in nodes), None)) is None:
        raise RetrieveError(f"{where} has no {part}.")
    values = np.array(node.mat(), np.float32).ravel()
    if values.size not in sizes or not np.isfinite(values).all():
        raise RetrieveError(f"{where}: its {part} must be {' or '.join(map(str, sizes))} finite numbers.")
    return values
