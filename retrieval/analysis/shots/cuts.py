"""Find where shots begin."""

from bisect import bisect
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import cv2
from scenedetect import AdaptiveDetector, ContentDetector, FrameTimecode, ThresholdDetector

from index.records.evidence import Shot
from index.records.spans import Span
from retrieval.analysis.shots.transients import SIZE, steady
from retrieval.analysis.shots.views import cluster_views, view_of
from retrieval.media.frame import Frame, Image, jpeg

# Hue is noise in grey areas and is left out. So is saturation in dark ones, until black is lifted this much.
WEIGHTS = ContentDetector.Components(delta_hue=0.0, delta_sat=0.5, delta_lum=1.0)
LIFT = 24
# A frame's change is set against that of this many frames on each side.
REACH = 2
# The detector is asked only about a frame whose brightness alone jumps by this many levels, and by this many
# times as much as its neighbours'. Both are well under what it takes for a cut.
LEAST_JUMP, LEAST_CONTRAST = 2.5, 1.5
# A whip pan is no shot.
MIN_SHOT_SECONDS = 0.3
# A dissolve looks like a cut when the frames compared are this far apart.
SLOW_STEP_SECONDS = 0.4
# ... unless a cut this near already explains the change.
MIN_GRADUAL_SECONDS = 1.0
THUMBNAIL_WIDTH = 160


@dataclass(frozen=True, eq=False)
class _Glance:
    time: float
    thumbnail: bytes


class ShotFinder:
    """Hard cuts are known two frames late; fades and dissolves only at the end."""

    def __init__(self) -> None:
        self._hard = AdaptiveDetector(3.0, 0, REACH, min_content_val=9.0, weights=WEIGHTS)
        self._slow = AdaptiveDetector(2.5, 0, min_content_val=20.0, weights=WEIGHTS)
        self._fade = ThresholdDetector(LIFT + 12, 0)
        self._cuts = [0.0]
        self._gradual: list[float] = []
        self._glances: list[_Glance] = []
        self._next_glance = self._next_slow = 0.0
        self._judged = -1.0

    def mark_cuts(self, frames: Iterable[Frame]) -> Iterator[tuple[Frame, bool]]:
        """Yield each steady frame, and whether a hard cut comes just before it."""
        window: deque[Frame] = deque(maxlen=2 * REACH + 2)
        jumps: deque[float] = deque(maxlen=2 * REACH + 1)
        for frame, jump in steady(frames):
            if window:
                jumps.append(jump)
            window.append(frame)
            if frame.time >= self._next_slow:
                self._watch_slowly(frame)
            if len(window) > REACH:
                due = window[-1 - REACH]
                may_cut = due.time - self._cuts[-1] >= MIN_SHOT_SECONDS and _stands_out(jumps)
                if starts_shot := may_cut and self._is_cut(window):
                    self._cuts.append(due.time)
                    self._next_glance = due.time + MIN_SHOT_SECONDS / 2
                self._glance(due)
                yield due, starts_shot
        for frame in list(window)[-REACH:]:
            self._glance(frame)
            yield frame, False

    def finish(self, seconds: float) -> list[Shot]:
        cuts = list(self._cuts)
        for time in sorted(self._gradual):
            after = bisect(cuts, time)
            if all(abs(time - cut) >= MIN_GRADUAL_SECONDS for cut in cuts[max(0, after - 1) : after + 1]):
                cuts.insert(after, time)
        spans = Span(0.0, seconds).split(cut for cut in cuts if cut <= seconds - MIN_SHOT_SECONDS)
        if not self._glances:
            return [Shot(span, 0) for span in spans]
        times = [glance.time for glance in self._glances]
        thumbnails = [self._glances[max(0, bisect(times, span.middle) - 1)].thumbnail for span in spans]
        views = cluster_views([view_of(thumbnail) for thumbnail in thumbnails])
        return [Shot(*shot) for shot in zip(spans, views, thumbnails, strict=True)]

    def _is_cut(self, window: Iterable[Frame]) -> bool:
        """The detector's verdict on the window's middle, which depends on no frame outside it."""
        cuts = []
        for frame in window:
            if frame.time > self._judged:
                self._judged, cuts = frame.time, self._hard.process_frame(*_for_detector(frame))
        return bool(cuts)

    def _watch_slowly(self, frame: Frame) -> None:
        self._next_slow = frame.time + SLOW_STEP_SECONDS
        clock, small = _for_detector(frame)
        # Blurring leaves a dissolve as it is, but hides most motion.
        blurred = cv2.resize(small, (16, 9), interpolation=cv2.INTER_AREA)
        found = [cut.seconds - SLOW_STEP_SECONDS / 2 for cut in self._slow.process_frame(clock, blurred)]
        self._gradual += found + [cut.seconds for cut in self._fade.process_frame(clock, blurred)]

    def _glance(self, frame: Frame) -> None:
        """Keep a thumbnail now and then, and ever more rarely as a shot goes on."""
        if frame.time >= self._next_glance:
            self._next_glance = frame.time + min(4.0, max(1.0, frame.time - self._cuts[-1]))
            height = max(2, round(THUMBNAIL_WIDTH * frame.height / frame.width))
            double = frame.colour(2 * THUMBNAIL_WIDTH, 2 * height)
            self._glances.append(_Glance(frame.time, jpeg(cv2.resize(double, (THUMBNAIL_WIDTH, height)), 60)))


def _stands_out(jumps: Sequence[float]) -> bool:
    if len(jumps) <= 2 * REACH:
        return False
    return jumps[REACH] >= max(LEAST_JUMP, LEAST_CONTRAST * (sum(jumps) - jumps[REACH]) / (2 * REACH))


def _for_detector(frame: Frame) -> tuple[FrameTimecode, Image]:
    lifted = cv2.convertScaleAbs(frame.colour(*SIZE), alpha=1 - LIFT / 255, beta=LIFT)
    return FrameTimecode(frame.time, fps=1000.0), lifted
