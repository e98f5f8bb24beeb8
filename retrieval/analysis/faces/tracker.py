"""Turn frames into tracklets: faces detected a few times a second and followed until a cut."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from itertools import cycle
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from index.records.box import Box
from index.records.evidence import Floats
from index.records.spans import Span
from retrieval.analysis.faces.album import Album
from retrieval.analysis.faces.crops import crop_face
from retrieval.analysis.faces.detection import (
    Detection,
    FaceDescriber,
    FaceDetector,
    distinct,
)
from retrieval.analysis.faces.follower import Follower, Pose
from retrieval.analysis.faces.mouths import MouthCutter
from retrieval.media.frame import Frame, Image

DETECT_SECONDS = 0.23
# The detail in which new faces are looked for at each detection of a shot, over and over.
DETAILS = (1.0, 0.0) + (0.5, 0.0, 0.0, 0.0) * 5
# Every other detection gives crops enough.
CROP_SECONDS = 2 * DETECT_SECONDS
MIN_OVERLAP = 0.25
MAX_DROPOUT_SECONDS = 2.0
# A face in hard profile or in the dark is detected faintly, so even a faint detection is followed. Each adds
# its lead over chance. A tracklet whose sum or whose best falls short was a glimpse or a mistake.
FAINT, CHANCE, ENOUGH, PLAIN = 0.62, 0.55, 0.6, 0.72
# In a crowd, only the largest faces are followed.
MAX_FACES = 36


class MouthSink(Protocol):
    def extend(self, crops: Sequence[Image], /) -> None: ...

    def close(self) -> None: ...


Mouths = TypeVar("Mouths", bound=MouthSink)


@dataclass(frozen=True, eq=False)
class Tracklet(Generic[Mouths]):
    """A face that was followed. Its mouth crops begin at the lip step of its first pose."""

    span: Span
    # For each pose. As arrays, a day's poses take an eighth of the memory.
    times: NDArray[np.float64]
    boxes: Floats
    clarity: Floats
    album: Album
    mouths: Mouths


@dataclass(eq=False)
class _LiveTracklet(Generic[Mouths]):
    """A face that is being followed. Its follower holds a frame, so this must not outlast the face."""

    follower: Follower
    cutter: MouthCutter
    album: Album
    mouths: Mouths
    poses: list[Pose] = field(default_factory=list)
    sureness: float = 0.0
    best: float = 0.0
    last_seen: float = 0.0
    next_crop: float = 0.0

    @property
    def is_face(self) -> bool:
        return self.sureness >= ENOUGH and self.best >= PLAIN


class FaceTracker(Generic[Mouths]):
    def __init__(
        self,
        detector: FaceDetector,
        describer: FaceDescriber,
        workers: Executor,
        mouths: Callable[[], Mouths],
    ) -> None:
        self._detector, self._describer, self._workers, self._mouths = detector, describer, workers, mouths
        self._live: list[_LiveTracklet[Mouths]] = []
        self._ended: list[Tracklet[Mouths]] = []
        # The frame of the last detection, and those since.
        self._frames: list[Frame] = []
        self._details = cycle(DETAILS)

    @property
    def boxes(self) -> list[Box]:
        return [tracklet.poses[-1].box for tracklet in self._live]

    def process_frame(self, frame: Frame, starts_shot: bool) -> None:
        if starts_shot:
            self._end_shot(frame.time)
        self._frames.append(frame)
        if len(self._frames) == 1 or frame.time - self._frames[0].time >= DETECT_SECONDS:
            self._step(frame, next(self._details))
            self._frames = [frame]

    def finish(self, seconds: float) -> list[Tracklet[Mouths]]:
        self._end_shot(seconds)
        return sorted(self._ended, key=lambda tracklet: tracklet.span)

    def _step(self, frame: Frame, detail: float) -> None:
        # Between searches of the whole picture, a face that has not changed needs no detector.
        unchanged = [] if detail else [tracklet for tracklet in self._live if self._glide(tracklet, frame)]
        sought = [tracklet for tracklet in self._live if tracklet not in unchanged]
        found = self._detector.detect(
            frame, [tracklet.follower.predict(frame.time) for tracklet in sought], detail
        )
        faces = distinct(found, [tracklet.poses[-1].box for tracklet in unchanged])
        faces.sort(key=lambda face: -face.box.height)
        # Tracklets that were seen last have the first pick.
        for tracklet in sorted(sought, key=lambda tracklet: -tracklet.last_seen):
            expected: Box | None = tracklet.follower.predict(frame.time)
            if not (face := _nearest(faces, expected)):
                face = _nearest(faces, expected := tracklet.follower.search(frame))
            taken = (other.poses[-1].box for other in self._live if other.last_seen == frame.time)
            if face:
                faces.remove(face)
                tracklet.follower.correct(frame, face)
                self._extend(tracklet, frame, face)
            elif (
                expected
                and tracklet.best >= PLAIN
                and frame.time - tracklet.last_seen <= MAX_DROPOUT_SECONDS
                and all(expected.iou(box) < MIN_OVERLAP for box in taken)
            ):
                tracklet.follower.coast(frame.time, expected)
                self._extend(tracklet, frame, None)
            else:
                self._end(tracklet, tracklet.last_seen + DETECT_SECONDS / 2)
        for face in faces:
            if face.confidence >= FAINT and len(self._live) < MAX_FACES:
                album = Album(self._describer, self._workers)
                self._live.append(
                    _LiveTracklet(Follower(frame, face), MouthCutter(frame.time), album, self._mouths())
                )
                self._extend(self._live[-1], frame, face)

    def _glide(self, tracklet: _LiveTracklet[Mouths], frame: Frame) -> bool:
        certain = tracklet.is_face and tracklet.last_seen == self._frames[0].time
        if not certain or not (box := tracklet.follower.match(frame)):
            return False
        tracklet.follower.glide(frame.time, box)
        self._extend(tracklet, frame, None)
        tracklet.last_seen = frame.time
        return True

    def _extend(self, tracklet: _LiveTracklet[Mouths], frame: Frame, face: Detection | None) -> None:
        tracklet.poses.append(tracklet.follower.pose)
        tracklet.mouths.extend(tracklet.cutter.cut(self._frames, tracklet.poses[-2:][0], tracklet.poses[-1]))
        if face:
            if frame.time >= tracklet.next_crop:
                tracklet.album.add(crop_face(frame, face))
                tracklet.next_crop = frame.time + CROP_SECONDS
            tracklet.sureness += face.confidence - CHANCE
            tracklet.best = max(tracklet.best, face.confidence)
            tracklet.last_seen = frame.time

    def _end_shot(self, time: float) -> None:
        for tracklet in list(self._live):
            last = tracklet.poses[-1]
            tracklet.mouths.extend(
                tracklet.cutter.cut(self._frames, last, last._replace(time=self._frames[-1].time))
            )
            # A face that mean shift still holds was there until the cut.
            self._end(tracklet, time)
        self._frames, self._details = [], cycle(DETAILS)

    def _end(self, tracklet: _LiveTracklet[Mouths], time: float) -> None:
        self._live.remove(tracklet)
        if tracklet.is_face:
            tracklet.album.close_stretch()
            tracklet.mouths.close()
            span = Span(tracklet.poses[0].time, max(time, tracklet.last_seen + 1e-3))
            times, boxes, _, _, clarity = zip(*tracklet.poses, strict=True)
            poses = np.array(times), np.array(boxes, np.float32), np.array(clarity, np.float32)
            self._ended.append(Tracklet(span, *poses, tracklet.album, tracklet.mouths))


def _nearest(faces: Sequence[Detection], box: Box | None) -> Detection | None:
    if not box or not faces:
        return None
    face = max(faces, key=lambda face: face.box.iou(box))
    return face if face.box.iou(box) >= MIN_OVERLAP else None
