"""Virtual cameras: a walker's silhouette from square to their path, and their head from the front."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter

from index.records.box import WHOLE_PICTURE, Box
from index.records.evidence import Floats
from retrieval.analysis.faces.crops import FULL_PIXELS, crop_face
from retrieval.analysis.faces.detection import FaceCrop, FaceDetector
from retrieval.analysis.gait.bodies import Body, body_in
from retrieval.analysis.gait.rig.cameras import Camera
from retrieval.analysis.gait.rig.hull import RADIUS, Grid, Masks, carve
from retrieval.media.frame import Frame, Image

# Voxels of this side give a silhouette about the rows that it is described with.
FINE, CEILING = 0.028, 2.1
BODY = Grid(np.arange(CEILING, 0, -FINE), np.arange(-0.6, 0.61, FINE), np.arange(-0.275, 0.3, 0.05))
# The middle of the head is this far below its top, and its radius is this, in metres.
HEAD_DEPTH, HEAD_RADIUS = 0.12, 0.1
# The head is rendered in a square of this side, in metres and in pixels, from a hull of this many voxels.
TILE_METRES, TILE, TILE_VOXELS = 0.4, 128, 32
FACE_IN_TILE = Box(0.3, 0.25, 0.4, 0.5)
# Degrees from the direction of travel at which the face is sought, and from which a camera may give texture.
ANGLES, WIDEST = (0, -30, 30), 70


@dataclass(frozen=True, eq=False)
class Moment:
    time: float
    cameras: Sequence[Camera]
    masks: Masks
    # None for a camera that has no picture of this moment.
    frames: Sequence[Frame | None]


def side_view(moment: Moment, place: Floats, heading: Floats, others: Floats) -> tuple[Body, Floats] | None:
    """The body as it walks to the right, and the middle of its head. What is nearer to another is theirs."""
    points = BODY.points(place, heading)
    solid = carve(points, moment.cameras, moment.masks)
    for other in others:
        solid &= (points[0, ..., :2] - (place + other) / 2) @ (other - place) < 0
    # A neck or an ankle may slip between the voxels, so what nearly touches the body belongs to it.
    outline = np.asarray(solid.any(axis=2))
    _, labels, sizes, _ = cv2.connectedComponentsWithStats(
        cv2.dilate(outline.astype(np.uint8), np.ones((3, 3)))
    )
    if len(sizes) < 2:
        return None
    outline &= labels == 1 + sizes[1:, cv2.CC_STAT_AREA].argmax()
    if not (body := body_in(outline * np.uint8(255), moment.time)):
        return None
    head = np.s_[body.top : body.top + round(2 * HEAD_DEPTH / FINE)]
    return body, points[head][solid[head] & outline[head, :, None]].mean(axis=0)


def box_in(camera: Camera, place: Floats, height: float) -> Box | None:
    """None if the camera does not see them."""
    corners = product(
        place[0] + np.array([-RADIUS, RADIUS]), place[1] + np.array([-RADIUS, RADIUS]), (0, height)
    )
    columns, rows = camera.project(np.array(list(corners), np.float32))
    seen = np.column_stack([columns, rows])[columns != -1] / camera.size
    box = Box(*seen.min(axis=0), *np.ptp(seen, axis=0)).within(WHOLE_PICTURE) if len(seen) else None
    return box if box and box.area else None


def faces_of(
    moment: Moment, head: Floats, heading: Floats, others: Floats, detector: FaceDetector
) -> Iterator[FaceCrop]:
    """The face at each angle at which one is found, as reliable as the picture that it came from."""
    for angle in np.arctan2(heading[1], heading[0]) + np.radians(ANGLES):
        facing = np.array([np.cos(angle), np.sin(angle)])
        if not (source := _best_placed(moment, head, facing, others)):
            continue
        camera, frame, squareness = source
        image, pixels = _textured(_surface(moment, head, facing), camera, frame)
        tile = Frame.from_image(image, moment.time)
        for face in detector.detect(tile, [FACE_IN_TILE], 0)[:1]:
            crop, detail = crop_face(tile, face), min(1.0, face.box.height * pixels / FULL_PIXELS)
            yield replace(crop, reliability=crop.reliability * detail * squareness)


def _best_placed(
    moment: Moment, head: Floats, facing: Floats, others: Floats
) -> tuple[Camera, Frame, float] | None:
    """The camera that is most nearly in front, with nobody in its way, and the cosine of its angle."""
    choices = []
    for camera, frame in zip(moment.cameras, moment.frames, strict=True):
        ray = (camera.place - head) / np.linalg.norm(camera.place - head)
        along = (others - head[:2]) @ ray[:2]
        aside = np.linalg.norm(others - head[:2] - np.outer(along, ray[:2]), axis=1)
        hidden = ((along > 0) & (aside < RADIUS) & (along * ray[2] < 2 * HEAD_DEPTH)).any()
        squareness = float(ray[:2] @ facing)
        if (
            frame
            and not hidden
            and squareness > np.cos(np.radians(WIDEST))
            and camera.pixels(head[None]) >= 0
        ):
            choices.append((camera, frame, squareness))
    return max(choices, key=lambda choice: choice[2], default=None)


def _surface(moment: Moment, head: Floats, facing: Floats) -> Floats:
    """For each pixel of the tile, the point of the hull that is met first from the front."""
    steps = ((np.arange(TILE_VOXELS) + 0.5) / TILE_VOXELS - 0.5) * TILE_METRES
    points = Grid(head[2] - steps, -steps, steps).points(head[:2], facing)
    solid = carve(points, moment.cameras, moment.masks)
    # A few cameras leave corners on a head, which would bend the face, so it is rounded off.
    solid &= np.linalg.norm(points[..., :2] - head[:2], axis=-1) <= HEAD_RADIUS
    depth = gaussian_filter(np.where(solid.any(axis=1), -steps[solid.argmax(axis=1)], 0), 1.0)
    surface = points.mean(axis=1) + depth[..., None] * np.array([*facing, 0])
    return np.asarray(cv2.resize(surface.astype(np.float32), (TILE, TILE)))


def _textured(surface: Floats, camera: Camera, frame: Frame) -> tuple[Image, float]:
    """The tile, and how many of the camera's pixels its height stands for."""
    columns, rows = (side.reshape(TILE, TILE) for side in camera.project(surface.reshape(-1, 3)))
    picture = frame.colour(*camera.size)
    return cv2.remap(picture, columns, rows, cv2.INTER_CUBIC), float(np.ptp(rows[:, TILE // 2]))
