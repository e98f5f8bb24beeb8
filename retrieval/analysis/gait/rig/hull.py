"""The visual hull: the space that every camera sees as foreground, and the people who stand in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter, maximum_filter

from index.records.evidence import Floats
from retrieval.analysis.gait.rig.agreement import Agreement
from retrieval.analysis.gait.rig.cameras import Camera

Masks = Sequence[NDArray[np.bool_]]

# People are found among voxels of this side, from the knees to the head. A larger floor gets coarser ones.
VOXEL, MOST_VOXELS_A_SIDE = 0.06, 250
LEVELS = np.arange(0.5, 1.7, 0.1)
# The floor reaches this far beyond the cameras. A place counts if this many of them see it, or all.
BEYOND, WITNESSES = 3.0, 3
# A body's radius, and the least distance between two, in metres.
RADIUS, APART = 0.25, 0.3
# Around a person's axis, this share of the space is filled.
LEAST_FILL = 0.25
# A ghost is where the outlines of others cross. Less than this share of it is not theirs in any picture.
LEAST_OWN = 0.12
# Outlines are compared in a picture of this many pixels a side.
OUTLINE_SIDE = 128


@dataclass(frozen=True)
class Grid:
    """A box of voxels around a place, turned to a heading. Its axes run down, forwards and to the left."""

    heights: NDArray[np.floating]
    forwards: NDArray[np.floating]
    sideways: NDArray[np.floating]

    def points(self, place: Floats, heading: Floats) -> Floats:
        along, left = np.array([*heading, 0]), np.array([-heading[1], heading[0], 0])
        floor = np.array([*place, 0]) + self.forwards[:, None, None] * along + self.sideways[:, None] * left
        raised = self.heights[:, None, None, None] * np.array([0, 0, 1])
        return np.asarray(floor.astype(np.float32) + raised.astype(np.float32))


def carve(points: Floats, cameras: Sequence[Camera], masks: Masks) -> NDArray[np.bool_]:
    flat = points.reshape(-1, 3)
    left, witnesses = np.arange(len(flat)), np.zeros(len(flat), np.uint8)
    for camera, mask in zip(cameras, masks, strict=True):
        pixels = camera.pixels(flat[left])
        witnesses[left] += pixels >= 0
        left = left[mask[pixels]]
    solid = np.zeros(len(flat), bool)
    solid[left] = witnesses[left] >= min(WITNESSES, len(cameras))
    return solid.reshape(points.shape[:-1])


class Floor:
    """The space that the cameras share, with each voxel's pixels worked out once."""

    def __init__(self, cameras: Sequence[Camera]) -> None:
        self._cameras = cameras
        places = np.array([camera.place[:2] for camera in cameras])
        self._corner, sides = places.min(axis=0) - BEYOND, np.ptp(places, axis=0) + 2 * BEYOND
        self._voxel = max(VOXEL, float(sides.max()) / MOST_VOXELS_A_SIDE)
        grid = Grid(LEVELS, *(np.arange(0, side, self._voxel) for side in sides))
        points = grid.points(self._corner, np.array([1.0, 0.0]))
        self._shape, flat = points.shape[1:3], points.reshape(-1, 3)
        pixels = np.array([camera.pixels(flat) for camera in cameras])
        shared = np.flatnonzero((pixels >= 0).sum(axis=0) >= min(WITNESSES, len(cameras)))
        self._pixels, self._points, self._cells = (
            pixels[:, shared],
            flat[shared],
            shared % np.prod(self._shape),
        )
        self.agreement = Agreement(cameras, self._pixels)

    def people(self, masks: Masks) -> Floats:
        """Where on the floor each one stands."""
        votes = np.array([mask[pixels] for mask, pixels in zip(masks, self._pixels, strict=True)])
        self.agreement.observe(votes)
        solid = np.flatnonzero(votes.all(axis=0))

        filled = np.bincount(self._cells[solid], minlength=np.prod(self._shape)).reshape(self._shape)
        filled = gaussian_filter(filled.astype(np.float32) / len(LEVELS), RADIUS / 3 / self._voxel)
        peaks = (filled == maximum_filter(filled, round(APART / self._voxel) | 1)) & (filled >= LEAST_FILL)
        places: list[Floats] = []
        for place in self._corner + self._voxel * np.argwhere(peaks)[np.argsort(-filled[peaks])]:
            if all(np.hypot(*(place - other)) >= APART for other in places):
                places.append(place)
        if not places:
            return np.zeros((0, 2), np.float32)
        distances = np.linalg.norm(self._points[solid, None, :2] - np.array(places), axis=2)
        nearest = np.where(distances.min(axis=1) <= RADIUS, distances.argmin(axis=1), -1)
        bodies = self._without_ghosts([own for n in range(len(places)) if len(own := solid[nearest == n])])
        return np.array([self._points[own, :2].mean(axis=0) for own in bodies], np.float32)

    def _without_ghosts(self, bodies: list[NDArray[np.intp]]) -> list[NDArray[np.intp]]:
        if len(bodies) < 3:
            return bodies
        outlines = [
            np.array([_outline(pixels[own], camera) for own in bodies])
            for camera, pixels in zip(self._cameras, self._pixels, strict=True)
        ]
        kept = list(range(len(bodies)))
        while len(kept) > 1:
            seen = (each[kept] for each in outlines)
            own = np.max(
                [(s & (s.sum(axis=0) == 1)).sum(axis=1) / s.sum(axis=1).clip(1) for s in seen], axis=0
            )
            if own.min() >= LEAST_OWN:
                break
            del kept[own.argmin()]
        return [bodies[n] for n in kept]


def _outline(pixels: NDArray[np.int32], camera: Camera) -> NDArray[np.bool_]:
    """What some voxels cover of a small copy of the picture."""
    rows, columns = np.divmod(pixels[pixels >= 0], camera.size[0])
    covered = np.zeros((OUTLINE_SIDE, OUTLINE_SIDE), np.uint8)
    if len(rows):
        corners = np.column_stack([columns, rows]) * OUTLINE_SIDE // camera.size
        cv2.fillConvexPoly(covered, cv2.convexHull(corners.astype(np.int32)), (1,))
    return covered.ravel() > 0
