"""Follow each person across the floor, and gather their gait and their face on the way."""

from collections.abc import Iterable, Iterator
from heapq import nlargest

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from index.experts.pooling import pool
from index.records.evidence import Floats, Walk
from retrieval.analysis.faces.detection import FaceCrop
from retrieval.analysis.gait.bodies import Body, silhouettes_of
from retrieval.analysis.gait.description import Strides, strides_of
from retrieval.analysis.gait.rig.cameras import Camera
from retrieval.analysis.gait.rig.hull import Floor
from retrieval.analysis.gait.rig.views import HEAD_DEPTH, Moment, box_in, faces_of, side_view
from retrieval.analysis.gait.walks import make_walk
from retrieval.analysis.kits import Kit
from retrieval.media.frame import jpeg

# The Kalman filter's spreads: of a measured place in metres, and of a walker's change of speed in a second.
PLACE_SPREAD, SPEED_SPREAD = 0.05, 0.6
# Someone is the same person within this many metres of where they were expected, and for this long unseen.
GATE, DROPOUT_SECONDS = 0.55, 1.0
# Someone has their full claim on a place once they have been seen this often.
ESTABLISHED = 30
# A ghost comes and goes. A person is there in this share of their moments.
LEAST_PRESENCE = 0.8
# Slower than this, in metres a second, someone has no heading. Nor have they in their first moments.
LEAST_SPEED, SETTLING_SECONDS = 0.35, 0.15
# Silhouettes are described this many seconds at a time, since a cadence does not last.
STRETCH_SECONDS = 4.0
# The face is sought this often, and the best few crops are described.
FACE_SECONDS, FACES_KEPT = 0.4, 3


class Walker:
    def __init__(self, time: float, place: Floats) -> None:
        self._filter = cv2.KalmanFilter(4, 2, 0, cv2.CV_64F)
        self._filter.measurementMatrix = np.eye(2, 4)
        self._filter.measurementNoiseCov = np.eye(2) * PLACE_SPREAD**2
        self._filter.statePost = np.array([[*place, 0.0, 0.0]]).T.copy()
        self._filter.errorCovPost = np.diag([PLACE_SPREAD**2, PLACE_SPREAD**2, 1.0, 1.0])
        self.path: dict[float, Floats] = {time: place}
        self.strides: list[Strides] = []
        self.faces: list[FaceCrop] = []
        self._first = self._now = self.last_seen = self._face_sought = time
        self._moments = self._moments_when_seen = 1
        self._bodies: list[Body] = []
        self._heights: list[float] = []

    @property
    def seconds(self) -> float:
        return self.last_seen - self._first

    def has_walked(self) -> bool:
        """To be asked once they have gone."""
        self._end_stretch()
        return bool(self.strides) and len(self.path) >= LEAST_PRESENCE * self._moments_when_seen

    def expected(self, time: float) -> Floats:
        step, self._now, self._moments = time - self._now, time, self._moments + 1
        self._filter.transitionMatrix = np.eye(4) + step * np.eye(4, k=2)
        noise = [[step**3 / 3, step**2 / 2], [step**2 / 2, step]]
        self._filter.processNoiseCov = np.kron(noise, np.eye(2)) * SPEED_SPREAD**2
        return np.array(self._filter.predict()[:2, 0])

    def see(self, moment: Moment, place: Floats, others: Floats, kit: Kit | None) -> None:
        velocity = self._filter.correct(place.astype(float)[:, None])[2:, 0]
        self.path[moment.time], self.last_seen, self._moments_when_seen = place, moment.time, self._moments
        if (speed := np.hypot(*velocity)) < LEAST_SPEED or self.seconds < SETTLING_SECONDS:
            return
        if not (view := side_view(moment, place, heading := velocity / speed, others)):
            return
        body, head = view
        if self._bodies and moment.time - self._bodies[0].time > STRETCH_SECONDS:
            self._end_stretch()
        self._bodies.append(body)
        self._heights.append(head[2] + HEAD_DEPTH)
        if kit and moment.time - self._face_sought >= FACE_SECONDS:
            self._face_sought, found = moment.time, faces_of(moment, head, heading, others, kit.face_detector)
            best = nlargest(1, found, key=_reliability)
            self.faces = nlargest(FACES_KEPT, [*self.faces, *best], key=_reliability)

    def _end_stretch(self) -> None:
        bodies, self._bodies = self._bodies, []
        strides = strides_of(np.array([b.time for b in bodies]), silhouettes_of(bodies)) if bodies else None
        if strides and strides.is_walking:
            self.strides.append(strides)

    def walks(self, camera: Camera, kit: Kit) -> Iterator[Walk]:
        """As the camera sees it. None if it never does."""
        height = float(np.median(self._heights))
        boxes = {time: box for time, place in self.path.items() if (box := box_in(camera, place, height))}
        faces = [each for crop in self.faces for each in kit.face_describer.describe(crop)]
        embeddings = pool([*(strides.embedding for strides in self.strides), *faces])
        if len(boxes) > 1:
            yield make_walk(
                [*boxes], [*boxes.values()], embeddings, jpeg(self.faces[0].bust) if faces else b""
            )


def follow(moments: Iterable[Moment], floor: Floor, kit: Kit | None) -> Iterator[Walker]:
    """Each walker, once they have gone. Without a kit, no face is sought."""
    present: list[Walker] = []
    for moment in moments:
        places = floor.people(moment.masks)
        expected = np.array([walker.expected(moment.time) for walker in present]).reshape(-1, 1, 2)
        distances = np.linalg.norm(expected - places, axis=2)
        # A newcomer may be a ghost, and must not draw off someone who has been followed for a while.
        standing = np.reshape([min(len(walker.path), ESTABLISHED) ** 2 for walker in present], (-1, 1))
        pairs = zip(*linear_sum_assignment((distances - GATE).clip(max=0) * standing), strict=True)
        taken = {p: present[w] for w, p in pairs if distances[w, p] < GATE}
        for n, walker in taken.items():
            walker.see(moment, places[n], places[[other for other in taken if other != n]], kit)
        present += [
            Walker(moment.time, place) for n, place in enumerate(places) if (distances[:, n] >= GATE).all()
        ]
        gone = [walker for walker in present if moment.time - walker.last_seen > DROPOUT_SECONDS]
        present = [walker for walker in present if walker not in gone]
        yield from filter(Walker.has_walked, gone)
    yield from filter(Walker.has_walked, present)


def _reliability(crop: FaceCrop) -> float:
    return crop.reliability
