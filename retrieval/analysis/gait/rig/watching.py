"""Decode a rig's videos side by side, and find its walks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from index.errors import RetrieveError
from index.records.evidence import Recording, Walk
from retrieval.analysis.gait.foreground import SAMPLES, Background, planes
from retrieval.analysis.gait.rig.cameras import Camera, calibrate, lookup
from retrieval.analysis.gait.rig.hull import Floor
from retrieval.analysis.gait.rig.views import Moment
from retrieval.analysis.gait.rig.walkers import follow
from retrieval.analysis.kits import Kit
from retrieval.media.frame import Frame, Image
from retrieval.media.reader import Media
from retrieval.media.soundtrack import Soundtrack
from retrieval.sidecars.rigs import Rig, RigCamera

# Moments a second, which is plenty for the mean of a step, and the rows at which foreground is found.
MOST_RATE, PICTURE_ROWS = 16, 540
# Videos whose lengths differ by more than this, and by more than two frames, are not of one recording.
LENGTH_SLACK_SECONDS = 1.0
# A hole in a mask tunnels through the body, and a speck is carved away, so masks are mended generously.
MENDING = 0.012
# A picture gives texture if it is this near in time.
SAME_MOMENT_SECONDS = 0.025


def rig_walks(rig: Rig, kit: Kit, progress: Callable[[float], None]) -> list[Walk]:
    cameras, seconds = open_rig(rig)
    floor, watched = Floor(cameras), moments(rig, cameras, lambda time: progress(min(1.0, time / seconds)))
    walks = [walk for walker in follow(watched, floor, kit) for walk in walker.walks(cameras[0], kit)]
    floor.agreement.check()
    return walks


def open_rig(rig: Rig) -> tuple[list[Camera], float]:
    """The cameras, once their files are found to fit together, and the recording's length."""
    videos = [_header(entry, entry.video) for entry in rig.cameras]
    seconds = float(np.median([video.seconds for video in videos]))
    for entry, video in zip(rig.cameras, videos, strict=True):
        for path in filter(None, (entry.video, entry.masks, entry.background)):
            other = _header(entry, path)
            slack = max(LENGTH_SLACK_SECONDS, 2 * other.frame_rate[1] / other.frame_rate[0])
            if (other.width, other.height) != (video.width, video.height):
                raise RetrieveError(f"{entry.label}: {path.name} is not the size of {entry.video.name}.")
            if path != entry.background and abs(other.seconds - seconds) > slack:
                raise RetrieveError(
                    f"{entry.label}: {path.name} lasts {other.seconds:.1f} s, and the rig's other videos "
                    f"{seconds:.1f} s. Cut them to the same start and end."
                )
    return calibrate(rig, [(video.width, video.height) for video in videos]), seconds


def moments(rig: Rig, cameras: Sequence[Camera], progress: Callable[[float], None]) -> Iterator[Moment]:
    """At the times of the first camera's frames."""
    feeds = [_Feed(entry, progress) for entry in rig.cameras]
    while (time := feeds[0].next_time()) is not None:
        progress(time)
        masks, frames = zip(*(feed.at(time) for feed in feeds), strict=True)
        yield Moment(time, cameras, [lookup(mask) for mask in masks], frames)


class _Player:
    """Gives the frame that is nearest to each of a rising series of times."""

    def __init__(self, frames: Iterator[Frame]) -> None:
        self._frames = frames
        self.now = next(frames)
        self.coming = next(frames, None)

    def at(self, time: float) -> Frame:
        while self.coming and self.coming.time - time <= time - self.now.time:
            self.now, self.coming = self.coming, next(self._frames, None)
        return self.now


class _Feed:
    def __init__(self, entry: RigCamera, progress: Callable[[float], None]) -> None:
        self._source = _Player(_frames(entry, entry.masks or entry.video))
        has_both = entry.masks not in (None, entry.video)
        self._video = (
            _Player(_frames(entry, entry.video)) if has_both else None if entry.masks else self._source
        )
        self._background = None if entry.masks else _background(entry, progress)
        self._last = -np.inf

    def next_time(self) -> float | None:
        while self._source.now.time - self._last < 1 / MOST_RATE:
            if not self._source.coming:
                return None
            self._source.at(self._source.coming.time)
        self._last = self._source.now.time
        return self._source.now.time

    def at(self, time: float) -> tuple[Image, Frame | None]:
        source, frame = self._source.at(time), self._video.at(time) if self._video else None
        mask = mask_of(source, self._background) if self._background else (source.woven > 127).view(np.uint8)
        return mask, frame if frame and abs(frame.time - time) <= SAME_MOMENT_SECONDS else None


def mask_of(frame: Frame, background: Background) -> Image:
    moved, least = background.change(planes(frame, PICTURE_ROWS))
    # The change is blurred, so a body's edge is where it has fallen to half.
    side = round(MENDING * len(moved)) | 1
    mask = (moved > least) & (moved >= cv2.dilate(moved, np.ones((3, 3))) // 2)
    mended = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((side, side)))
    return cv2.resize(mended, (frame.width, frame.height), interpolation=cv2.INTER_NEAREST)


def _background(entry: RigCamera, progress: Callable[[float], None]) -> Background:
    """From the empty scene, or else from the video, in which people don't stay in one place."""
    path = entry.background or entry.video
    if still := _still(path):
        return Background([planes(still, PICTURE_ROWS)])
    gap, pictures = _header(entry, path).seconds / SAMPLES, {}
    for frame in _frames(entry, path):
        if (sample := frame.time // max(gap, 0.01)) not in pictures:
            pictures[sample] = planes(frame, PICTURE_ROWS)
            progress(0.0)
    return Background(list(pictures.values()))


def _still(path: Path) -> Frame | None:
    image = cv2.imread(str(path)) if cv2.haveImageReader(str(path)) else None
    return None if image is None else Frame.from_image(image)


def _header(entry: RigCamera, path: Path) -> Recording:
    if path == entry.background and (still := _still(path)):
        return Recording(0.0, still.width, still.height, (1, 1))
    with _opened(entry, path) as media:
        if not media.recording.width:
            raise RetrieveError(f"{path}: holds no picture.")
        return media.recording


def _frames(entry: RigCamera, path: Path) -> Iterator[Frame]:
    with _opened(entry, path) as media, Soundtrack() as sound:
        yield from media.decode(sound)


@contextmanager
def _opened(entry: RigCamera, path: Path) -> Iterator[Media]:
    try:
        with Media(path, 1) as media:
            yield media
    except RetrieveError as error:
        raise RetrieveError(f"{entry.label}: {error}") from error
