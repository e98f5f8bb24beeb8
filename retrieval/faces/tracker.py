"""Turn frames into trails: faces detected a few times a second and followed until a cut."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import cycle
from typing import Generic, Protocol, TypeVar

from index.box import Box
from index.spans import Span
from retrieval.faces.album import Album
from retrieval.faces.detection import SAME_FACE, START_CONFIDENCE, Detection, FaceDescriber, FaceDetector
from retrieval.faces.follower import Follower, Pose
from retrieval.faces.looks import look_at
from retrieval.lips.mouths import MouthCutter
from retrieval.media.frame import Frame, Image

DETECT_SECONDS = 0.23
# The detail in which new faces are looked for at each detection of a shot, over and over.
DETAILS = (1.0, 0.0) + (0.5, 0.0, 0.0, 0.0) * 5
# Every other detection gives looks enough.
LOOK_SECONDS = 2 * DETECT_SECONDS
MIN_OVERLAP = 0.25
MAX_DROPOUT_SECONDS = 2.0
# Fewer detections than this are a glimpse or a mistake.
MIN_DETECTIONS = 3
# In a crowd, only the largest faces are followed.
MAX_FACES = 12


class MouthSink(Protocol):
    def extend(self, crops: Sequence[Image], /) -> None: ...

    def close(self) -> None: ...


Mouths = TypeVar("Mouths", bound=MouthSink)


@dataclass(frozen=True, eq=False)
class Trail(Generic[Mouths]):
    """A face that was followed. Its mouth crops begin at the lip step of its first pose."""

    span: Span
    poses: list[Pose]
    album: Album
    mouths: Mouths


@dataclass(eq=False)
class _LiveTrail(Generic[Mouths]):
    """A face that is being followed. Its follower holds a frame, so this must not outlast the face."""

    follower: Follower
    cutter: MouthCutter
    album: Album
    mouths: Mouths
    poses: list[Pose] = field(default_factory=list)
    detections: int = 0
    last_seen: float = 0.0
    next_look: float = 0.0


class FaceTracker(Generic[Mouths]):
    def __init__(
        self,
        detector: FaceDetector,
        describer: FaceDescriber,
        workers: Executor,
        mouths: Callable[[], Mouths],
    ) -> None:
        self._detector, self._describer, self._workers, self._mouths = detector, describer, workers, mouths
        self._live: list[_LiveTrail[Mouths]] = []
        self._ended: list[Trail[Mouths]] = []
        # The frame of the last detection, and those since.
        self._frames: list[Frame] = []
        self._details = cycle(DETAILS)

    @property
    def boxes(self) -> list[Box]:
        return [trail.poses[-1].box for trail in self._live]

    def process_frame(self, frame: Frame, starts_shot: bool) -> None:
        if starts_shot:
            self._end_shot(frame.time)
        self._frames.append(frame)
        if len(self._frames) == 1 or frame.time - self._frames[0].time >= DETECT_SECONDS:
            self._step(frame, next(self._details))
            self._frames = [frame]

    def finish(self, seconds: float) -> list[Trail[Mouths]]:
        self._end_shot(seconds)
        return sorted(self._ended, key=lambda trail: trail.span)

    def _step(self, frame: Frame, detail: float) -> None:
        # Between searches of the whole picture, a face that has not changed needs no detector.
        unchanged = [] if detail else [trail for trail in self._live if self._glide(trail, frame)]
        sought = [trail for trail in self._live if trail not in unchanged]
        found = self._detector.detect(frame, [trail.follower.predict(frame.time) for trail in sought], detail)
        faces = _distinct(found, [trail.poses[-1].box for trail in unchanged])
        # Trails that were seen last have the first pick.
        for trail in sorted(sought, key=lambda trail: -trail.last_seen):
            expected: Box | None = trail.follower.predict(frame.time)
            if not (face := _nearest(faces, expected)):
                face = _nearest(faces, expected := trail.follower.search(frame))
            taken = (other.poses[-1].box for other in self._live if other.last_seen == frame.time)
            if face:
                faces.remove(face)
                trail.follower.correct(frame, face)
                self._extend(trail, frame, face)
            elif (
                expected
                and frame.time - trail.last_seen <= MAX_DROPOUT_SECONDS
                and all(expected.iou(box) < MIN_OVERLAP for box in taken)
            ):
                trail.follower.coast(frame.time, expected)
                self._extend(trail, frame, None)
            else:
                self._end(trail, trail.last_seen + DETECT_SECONDS / 2)
        for face in faces:
            if face.confidence >= START_CONFIDENCE and len(self._live) < MAX_FACES:
                album = Album(self._describer, self._workers)
                self._live.append(
                    _LiveTrail(Follower(frame, face), MouthCutter(frame.time), album, self._mouths())
                )
                self._extend(self._live[-1], frame, face)

    def _glide(self, trail: _LiveTrail[Mouths], frame: Frame) -> bool:
        certain = trail.detections >= MIN_DETECTIONS and trail.last_seen == self._frames[0].time
        if not certain or not (box := trail.follower.match(frame)):
            return False
        trail.follower.glide(frame.time, box)
        self._extend(trail, frame, None)
        trail.last_seen = frame.time
        return True

    def _extend(self, trail: _LiveTrail[Mouths], frame: Frame, face: Detection | None) -> None:
        trail.poses.append(trail.follower.pose)
        trail.mouths.extend(trail.cutter.cut(self._frames, trail.poses[-2:][0], trail.poses[-1]))
        if face:
            if frame.time >= trail.next_look:
                trail.album.add(look_at(frame, face))
                trail.next_look = frame.time + LOOK_SECONDS
            trail.detections += 1
            trail.last_seen = frame.time

    def _end_shot(self, time: float) -> None:
        for trail in list(self._live):
            last = trail.poses[-1]
            trail.mouths.extend(
                trail.cutter.cut(self._frames, last, last._replace(time=self._frames[-1].time))
            )
            # A face that mean shift still holds was there until the cut.
            self._end(trail, time)
        self._frames, self._details = [], cycle(DETAILS)

    def _end(self, trail: _LiveTrail[Mouths], time: float) -> None:
        self._live.remove(trail)
        if trail.detections >= MIN_DETECTIONS:
            trail.album.close_stretch()
            trail.mouths.close()
            span = Span(trail.poses[0].time, max(time, trail.last_seen + 1e-3))
            self._ended.append(Trail(span, trail.poses, trail.album, trail.mouths))


def _distinct(faces: Sequence[Detection], taken: list[Box]) -> list[Detection]:
    """Of each face that is not yet taken, the first detection. Largest first."""
    kept: list[Detection] = []
    for face in faces:
        if all(face.box.iou(box) < SAME_FACE for box in (*taken, *(other.box for other in kept))):
            kept.append(face)
    return sorted(kept, key=lambda face: -face.box.height)


def _nearest(faces: Sequence[Detection], box: Box | None) -> Detection | None:
    if not box or not faces:
        return None
    face = max(faces, key=lambda face: face.box.iou(box))
    return face if face.box.iou(box) >= MIN_OVERLAP else None
