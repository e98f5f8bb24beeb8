"""Follow the bodies that pass before a still camera, and tell which of them walk."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from index.records.box import Box
from index.records.evidence import Floats
from retrieval.analysis.gait.bodies import Body, find_bodies, silhouettes_of
from retrieval.analysis.gait.description import Strides, strides_of
from retrieval.analysis.gait.foreground import Background, planes
from retrieval.analysis.shots.cuts import ShotFinder
from retrieval.media.frame import Frame, Image, jpeg
from retrieval.media.reader import Media
from retrieval.media.soundtrack import Soundtrack

PICTURE_ROWS, MOST_RATE = 240, 31
# One background serves this long, so that a walker covers any one place for little of it.
WINDOW_SECONDS = 8.0
# Where more of the picture has changed, the camera moves or there is a crowd.
MOST_CHANGED = 0.4
# A body may be lost this long. It moves this many heights at once, and this many more in a second.
DROPOUT_SECONDS, JUMP, SPEED = 0.4, 0.2, 1.3
# Its height is within this factor of what it has lately been.
GROWTH, LATELY = 1.4, 10
# A body whose middle is within this many heights of the picture's side is cut off by it.
MARGIN = 0.2
# A walker crosses this many of their heights, or grows or shrinks by this factor.
LEAST_TRAVEL, LEAST_APPROACH = 0.6, 1.25
# Their distance then has at least this correlation with the time.
STEADY = 0.9
PORTRAIT_SIDE = 112


@dataclass
class Passage:
    """The sightings of one body, in a picture of this width and height."""

    size: tuple[int, int]
    bodies: list[Body] = field(default_factory=list)
    portrait: bytes = b""

    def reaches(self, body: Body) -> bool:
        last, height = self.bodies[-1], np.median([each.height for each in self.bodies[-LATELY:]])
        moved = np.hypot(body.middle - last.middle, body.top - last.top) / height
        return bool(
            moved < JUMP + SPEED * (body.time - last.time) and 1 / GROWTH < body.height / height < GROWTH
        )

    @property
    def times(self) -> Floats:
        return np.array([body.time for body in self.bodies])

    @property
    def travel(self) -> float:
        """The heights that it moves to the right."""
        return float(
            (self.bodies[-1].middle - self.bodies[0].middle) / np.median([b.height for b in self.bodies])
        )

    @property
    def approaches(self) -> bool:
        """Whether it comes or goes at a steady pace. A talker's patch of change also grows, but by fits."""
        distances = 1 / np.array([body.height for body in self.bodies])
        if distances.max() < LEAST_APPROACH * distances.min():
            return False
        return bool(abs(np.corrcoef(self.times, distances)[0, 1]) >= STEADY)

    def silhouettes(self) -> Floats:
        """Facing right."""
        return silhouettes_of(self.bodies)[:, :, :: -1 if self.travel <= -LEAST_TRAVEL else 1]

    def strides(self) -> Strides | None:
        """None unless it walks, and gets somewhere."""
        crosses = abs(self.travel) >= LEAST_TRAVEL
        if not (crosses or self.approaches):
            return None
        strides = strides_of(self.times, self.silhouettes())
        return strides if strides and strides.is_walking and (crosses or strides.has_shoulders) else None

    def boxes(self) -> list[Box]:
        width, height = self.size
        return [
            Box(b.left / width, b.top / height, b.mask.shape[1] / width, b.height / height)
            for b in self.bodies
        ]


class Passages:
    """Takes the frames of a file in turn, and gives each passage once it is over."""

    def __init__(self) -> None:
        self._waiting: list[tuple[float, Image]] = []
        self._open: list[Passage] = []

    def take(self, frame: Frame, starts_shot: bool) -> Iterator[Passage]:
        if starts_shot:
            yield from self.flush()
        if self._waiting and frame.time - self._waiting[-1][0] < 1 / MOST_RATE:
            return
        self._waiting.append((frame.time, planes(frame, PICTURE_ROWS)))
        # A third is held back, so that the end of a shot has enough pictures for its background.
        if frame.time - self._waiting[0][0] >= 1.5 * WINDOW_SECONDS:
            yield from self._follow(len(self._waiting) * 2 // 3)

    def flush(self) -> Iterator[Passage]:
        if self._waiting:
            yield from self._follow(len(self._waiting))
        yield from self._open
        self._open = []

    def _follow(self, count: int) -> Iterator[Passage]:
        window, self._waiting = self._waiting[:count], self._waiting[count:]
        background = Background([picture for _, picture in window])
        for time, picture in window:
            moved, least = background.change(picture)
            bodies = [] if np.mean(moved > least) > MOST_CHANGED else list(find_bodies(moved, least, time))
            yield from self._extend([body for body in bodies if _is_whole(body, picture)], picture, time)

    def _extend(self, bodies: list[Body], picture: Image, time: float) -> Iterator[Passage]:
        """Where two walkers meet, both passages end, since either might leave as the other."""
        near = np.array([[each.reaches(body) for body in bodies] for each in self._open], bool)
        near = near.reshape(len(self._open), len(bodies))
        met = near[:, near.sum(axis=0) > 1].any(axis=1)
        begun = []
        for body, claims in zip(bodies, near.T, strict=True):
            if not claims.any():
                begun.append(Passage(picture.shape[1::-1], [body]))
            elif claims.sum() == 1 and (passage := self._open[claims.argmax()]).bodies[-1].time < time:
                passage.bodies.append(body)
                if len(passage.bodies) == LATELY:
                    passage.portrait = _portrait(picture, body)
        over = met | np.array([time - each.bodies[-1].time > DROPOUT_SECONDS for each in self._open], bool)
        yield from (each for each, ended in zip(self._open, over, strict=True) if ended)
        self._open = [each for each, ended in zip(self._open, over, strict=True) if not ended] + begun


def passages_in(path: Path) -> Iterator[Passage]:
    passages = Passages()
    with Media(path, 1) as media, Soundtrack() as sound:
        for frame, starts_shot in ShotFinder().mark_cuts(media.decode(sound)):
            yield from passages.take(frame, starts_shot)
    yield from passages.flush()


def _is_whole(body: Body, picture: Image) -> bool:
    return bool(MARGIN * body.height < body.middle < picture.shape[1] - MARGIN * body.height)


def _portrait(picture: Image, body: Body) -> bytes:
    square = cv2.getRectSubPix(picture, (body.height, body.height), (body.middle, body.top + body.height / 2))
    return jpeg(cv2.cvtColor(cv2.resize(square, (PORTRAIT_SIDE, PORTRAIT_SIDE)), cv2.COLOR_YUV2BGR))
