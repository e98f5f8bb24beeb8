"""The paper's table, on rendered walkers: leave-one-out errors for face, gait and both, by hull and without.

    python -m benchmarks.rig_simulated CORPUS/faces

Twelve people cross the room four times each, in any direction, with another photo for a face each time.
Masks are exact. A walk in which no face or gait is found counts as an error.
"""

import sys
from heapq import nlargest
from pathlib import Path

import cv2
import numpy as np

from examples.make_rig import MATRIX, RATE, SIZE, VIEWS, Walker, film, room
from index.experts.calibration import EXPERTS
from index.experts.pooling import pools
from index.records.box import Box
from retrieval.analysis.faces.crops import crop_face
from retrieval.analysis.gait.bodies import body_in
from retrieval.analysis.gait.description import strides_of
from retrieval.analysis.gait.follower import Passage
from retrieval.analysis.gait.rig.cameras import Camera, lookup
from retrieval.analysis.gait.rig.hull import Floor
from retrieval.analysis.gait.rig.views import Moment
from retrieval.analysis.gait.rig.walkers import FACE_SECONDS, FACES_KEPT, follow
from retrieval.analysis.kits import load_kit
from retrieval.media.frame import Frame
from retrieval.options import Options

PEOPLE, WALKS = 12, 4
CAMERAS = [
    Camera("", SIZE, *map(np.float32, (MATRIX, np.zeros(8), view.rotation, -view.rotation @ view.place)))
    for view in VIEWS
]


def filmed(walker, number):
    frames, masks, empty = [], [], room(number)
    for n, picture in enumerate(film([walker], number)):
        frames.append(Frame.from_image(picture, n / RATE))
        masks.append(cv2.transform(cv2.absdiff(picture, empty), np.ones((1, 3))).astype(bool) * np.uint8(255))
    return frames, masks


def as_seen(frames, masks, kit):
    """One camera's gait and face crops, with no hull."""
    bodies = [body_in(mask, frame.time) for frame, mask in zip(frames, masks, strict=True)]
    passage, crops, step = Passage(SIZE, list(filter(None, bodies))), [], round(FACE_SECONDS * RATE)
    for frame, body in zip(frames[::step], bodies[::step], strict=True):
        side = body.height / 8
        head = Box(*np.array([[body.middle - side / 2, body.top], [side, side]]).ravel() / (SIZE * 2))
        crops += [crop_face(frame, face) for face in kit.face_detector.detect(frame, [head], 0)[:1]]
    return strides_of(passage.times, passage.silhouettes()), crops


def described(views, kit):
    """The clearest gait, and the best faces, of some cameras."""
    gaits = nlargest(1, (strides for strides, _ in views if strides), key=lambda strides: strides.swing)
    crops = nlargest(FACES_KEPT, (c for _, own in views for c in own), key=lambda crop: crop.reliability)
    return pools([*(g.embedding for g in gaits), *(e for c in crops for e in kit.face_describer.describe(c))])


def error(walks, experts):
    def log_odds(one, other):
        shared = [name for name in experts if name in one and name in other]
        return sum(float(EXPERTS[name].compare(one[name], other[name])) for name in shared) if shared else -99

    table = np.array([[-np.inf if a is b else log_odds(a, b) for b in walks] for a in walks])
    people = np.arange(len(walks)) // WALKS
    return np.mean((people[table.argmax(axis=1)] != people) | (table.max(axis=1) == -99))


def main(faces: Path) -> None:
    cv2.setNumThreads(1)
    kit, floor, random = load_kit(Options("neural")), Floor(CAMERAS), np.random.default_rng(0)
    albums = [
        photos for folder in sorted(faces.iterdir()) if len(photos := sorted(folder.iterdir())) >= WALKS
    ]
    found = {"hull": [], "first camera": [], "best of four cameras": []}
    for person, photos in enumerate(albums[:PEOPLE]):
        for occasion in range(WALKS):
            walker = Walker(
                person, occasion, random.uniform(0, 2 * np.pi), random.uniform(-0.5, 0.5), photos[occasion]
            )
            frames, masks = zip(*(filmed(walker, n) for n in range(len(VIEWS))), strict=True)
            moments = (
                Moment(now[0].time, CAMERAS, [lookup(each[n]) for each in masks], now)
                for n, now in enumerate(zip(*frames, strict=True))
            )
            walks = [walk for each in follow(moments, floor, kit) for walk in each.walks(CAMERAS[0], kit)]
            views = [as_seen(*camera, kit) for camera in zip(frames, masks, strict=True)]
            found["hull"].append(pools(each for walk in walks for each in walk.embeddings))
            found["first camera"].append(described(views[:1], kit))
            found["best of four cameras"].append(described(views, kit))
    for name, walks in found.items():
        errors = (error(walks, experts) for experts in (["sface"], ["gait"], ["sface", "gait"]))
        print("{}: face {:.2f}, gait {:.2f}, both {:.2f}".format(name, *errors))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
