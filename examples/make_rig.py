"""Render jointed, textured walkers to four calibrated cameras, and write them as a rig.

    python examples/make_rig.py FOLDER [PHOTO...]
    retrieve index --rig FOLDER/rig.toml

Two people cross the room. With photos, framed as those of Labeled Faces in the Wild are, they have faces.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from retrieval.media.encoding.writer import Writer

SIZE, RATE, SECONDS = (640, 480), 15, 3.2
MATRIX = np.array([[560.0, 0, SIZE[0] / 2], [0, 560.0, SIZE[1] / 2], [0, 0, 1]])
# In metres. Each looks at the middle of the room.
PLACES = np.array([(3.6, 2.6, 2.1), (-2.7, 3.5, 2.3), (-3.5, -2.8, 2.0), (2.5, -3.6, 2.2)])
# A head's radii forwards, to the left and up; and the metres across a photo.
HEAD, PHOTO_METRES = np.array([0.1, 0.082, 0.122]), 0.36
# Each trait's mean, its spread between people, and its spread between one person's walks.
TRAITS = {
    "height": (1.72, 0.07, 0.005),
    "legs": (0.52, 0.015, 0.002),
    "girth": (1.0, 0.1, 0.04),
    "cadence": (1.85, 0.12, 0.05),
    "stride": (0.36, 0.04, 0.015),
    "knee": (0.9, 0.15, 0.05),
    "arms": (0.3, 0.12, 0.05),
    "elbow": (0.35, 0.12, 0.05),
    "stoop": (0.05, 0.04, 0.015),
}


@dataclass(frozen=True)
class View:
    place: np.ndarray

    @property
    def rotation(self) -> np.ndarray:
        ahead = (0, 0, 0.9) - self.place
        right = np.cross(ahead, (0, 0, 1))
        rows = np.array([right, np.cross(ahead, right), ahead])
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    def project(self, points: np.ndarray) -> np.ndarray:
        """Column, row and depth."""
        seen = (points - self.place) @ self.rotation.T @ MATRIX.T
        return np.column_stack([seen[:, :2] / seen[:, 2:], seen[:, 2]])


VIEWS = [View(place) for place in PLACES]


class Walker:
    """A person on one occasion, whose seed gives their clothes and small changes in how they walk."""

    def __init__(
        self, person: int, occasion: int, angle: float, aside: float, photo: Path | None = None
    ) -> None:
        own, today = np.random.default_rng(person), np.random.default_rng([person, occasion, 1])
        self.traits = {
            name: own.normal(mean, between) + today.normal(0, within)
            for name, (mean, between, within) in TRAITS.items()
        }
        self.shirt, self.trousers = today.uniform(20, 120, (2, 3))
        self.photo = cv2.imread(str(photo)) if photo else np.full((8, 8, 3), (90, 120, 180), np.uint8)
        self.axes = cv2.Rodrigues(np.array([0.0, 0.0, -angle]))[0]
        self.aside, self.phase, self.glance = aside, today.uniform(0, 7), today.normal(0, 0.2)

    def pose(self, time: float) -> tuple[list[tuple], np.ndarray]:
        """Limbs as two ends, a radius and a colour; and the middle of the head."""
        height, legs, girth, cadence, stride, knee, arms, elbow, stoop = self.traits.values()
        leg, phase = height * legs, self.phase + np.pi * cadence * time
        speed = 2 * leg * np.sin(stride) * cadence

        def down(start: np.ndarray, length: float, angle: float) -> np.ndarray:
            return start + length * np.array([np.sin(angle), 0, -np.cos(angle)])

        hips = np.array([speed * (time - SECONDS / 2), self.aside, leg * (0.98 + 0.02 * np.cos(2 * phase))])
        neck, limbs = down(hips, -(height - leg - 0.29), -stoop), []
        for side, beat in ((1, phase), (-1, phase + np.pi)):
            out, swing = np.array([0, side * girth, 0]), np.sin(beat)
            hip, shoulder = hips + 0.085 * out, neck + 0.19 * out - (0, 0, 0.05)
            thigh, bend = stride * swing + 0.1, 0.1 + knee * max(0.0, np.cos(beat + 0.5)) ** 2
            joint = down(hip, 0.48 * leg, thigh)
            ankle = down(joint, 0.47 * leg, thigh - bend)
            crook = down(shoulder, 0.17 * height, -arms * swing)
            limbs += [
                (hip, joint, 0.075 * girth, self.trousers),
                (joint, ankle, 0.052 * girth, self.trousers),
                (ankle, down(ankle, 0.15, thigh - bend + 1.5), 0.04, self.trousers / 3),
                (hips + 0.06 * out, neck + 0.07 * out - (0, 0, 0.1), 0.115 * girth, self.shirt),
                (shoulder, crook, 0.048 * girth, self.shirt),
                (crook, down(crook, 0.2 * height, elbow - 1.3 * arms * swing), 0.038 * girth, self.shirt),
            ]
        head = down(neck, -0.17, -2 * stoop)
        limbs.append((neck, (neck + head) / 2, 0.045, np.array([90, 120, 170])))
        return [(a @ self.axes, b @ self.axes, *rest) for a, b, *rest in limbs], head @ self.axes

    def draw(self, picture: np.ndarray, view: View, time: float) -> None:
        limbs, head = self.pose(time)
        ends = view.project(np.array([limb[:2] for limb in limbs]).reshape(-1, 3)).reshape(-1, 2, 3)
        for n in np.argsort(-ends[..., 2].sum(axis=1)):
            radius, colour = limbs[n][2:]
            width = round(2 * radius * MATRIX[0, 0] / ends[n, :, 2].mean())
            stops = np.linspace(*ends[n, :, :2], 5).round().astype(int).tolist()
            for stripe in range(4):
                cv2.line(
                    picture, *stops[stripe : stripe + 2], (colour * (1 - stripe % 2 / 4)).tolist(), width
                )
        self._draw_head(picture, view, head)

    def _draw_head(self, picture: np.ndarray, view: View, head: np.ndarray) -> None:
        """Cast a ray through each pixel at an ellipsoid, on whose front the photo is laid."""
        column, row, depth = view.project(head[None])[0]
        reach = np.arange(-(side := round(0.14 * MATRIX[0, 0] / depth)), side + 1)
        x, y = np.meshgrid(
            (round(column) + reach).clip(0, SIZE[0] - 1), (round(row) + reach).clip(0, SIZE[1] - 1)
        )
        axes = cv2.Rodrigues(np.array([0, 0, self.glance]))[0] @ self.axes
        rays = np.dstack([x, y, np.ones_like(x)]) @ np.linalg.inv(MATRIX).T @ view.rotation @ axes.T / HEAD
        eye = (view.place - head) @ axes.T / HEAD
        a, b = (rays**2).sum(axis=2), rays @ eye
        root = b**2 - a * (eye @ eye - 1)
        met = (eye - rays * ((b + np.sqrt(root.clip(0))) / a)[..., None]) * HEAD
        u, v = (
            ((0.5 + met[..., 1:] * (1, -1) / PHOTO_METRES) * len(self.photo))
            .astype(np.float32)
            .transpose(2, 0, 1)
        )
        skin = cv2.remap(cv2.blur(self.photo, (3, 3)), u, v, cv2.INTER_LINEAR)
        picture[y[root > 0], x[root > 0]] = np.where(met[..., :1] > 0.01, skin, (30, 35, 45))[root > 0]


def room(view: int) -> np.ndarray:
    blotches = np.random.default_rng(view).integers(165, 205, (9, 12, 3), np.uint8)
    return cv2.resize(blotches, SIZE, interpolation=cv2.INTER_CUBIC)


def film(walkers: Sequence[Walker], number: int) -> Iterator[np.ndarray]:
    view, empty = VIEWS[number], room(number)
    for time in np.arange(0, SECONDS, 1 / RATE):
        picture = empty.copy()
        for walker in sorted(walkers, key=lambda each: -np.linalg.norm(each.pose(time)[1] - view.place)):
            walker.draw(picture, view, time)
        yield picture


def write_rig(folder: Path, walkers: Sequence[Walker]) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    tables = ['unit = "m"\n']
    for number, view in enumerate(VIEWS):
        name = f"camera{number + 1}"
        with Writer(folder / f"{name}.mp4", SIZE, RATE, preset="ultrafast") as writer:
            for picture in film(walkers, number):
                writer.picture(picture)
        cv2.imwrite(str(folder / f"{name}.png"), room(number))
        storage = cv2.FileStorage(str(folder / f"{name}.yml"), cv2.FILE_STORAGE_WRITE)
        storage.write("camera_matrix", MATRIX)
        storage.write("distortion_coefficients", np.zeros((5, 1)))
        storage.write("rvec", cv2.Rodrigues(view.rotation)[0])
        storage.write("tvec", -view.rotation @ view.place[:, None])
        storage.release()
        files = {"video": "mp4", "calibration": "yml", "background": "png"}
        tables.append("[[camera]]\n" + "".join(f'{key} = "{name}.{end}"\n' for key, end in files.items()))
    (folder / "rig.toml").write_text("\n".join(tables))
    return folder / "rig.toml"


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    first, second, *_ = *map(Path, sys.argv[2:]), None, None
    print(write_rig(Path(sys.argv[1]), [Walker(1, 0, 0.3, 0.6, first), Walker(2, 0, 3.5, 0.6, second)]))
