"""Choose the few looks at a followed face that are worth describing, and notice when the face changes."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass

import cv2

from index.evidence import Floats, Sample
from index.spans import Span
from retrieval.faces.detection import FaceDescriber, Look
from retrieval.media.frame import jpeg
from retrieval.samples import pool, unit

# The best look of each stretch is described, and a stretch lasts this long at most.
MAX_STRETCH_SECONDS = 15.0
# A stretch also ends when the face's pixels stop resembling the last look's, or its own first look's.
SUDDEN_CHANGE, SLOW_CHANGE = 0.55, 0.6
MIN_STRETCH_SECONDS, DRIFT_SECONDS = 0.7, 1.5
# A poorer look than this cannot show that the face has changed.
MIN_TELLING_RELIABILITY = 0.35
PORTRAIT_SIDE = 96


@dataclass(frozen=True, eq=False)
class Face:
    """A stretch of a followed face that shows one person."""

    span: Span
    samples: tuple[Sample, ...]
    portrait: bytes


@dataclass(frozen=True, eq=False)
class _Picked:
    time: float
    reliability: float
    samples: Future[tuple[Sample, ...]]
    portrait: bytes


class Album:
    def __init__(self, describer: FaceDescriber, workers: Executor) -> None:
        self._describer, self._workers = describer, workers
        self._picked: list[_Picked] = []
        self._changes: list[tuple[float, float]] = []
        self._best: Look | None = None
        self._began = 0.0
        self._first: Floats | None = None
        self._last: Floats | None = None

    def add(self, look: Look) -> None:
        small = cv2.resize(look.aligned, (14, 14), interpolation=cv2.INTER_AREA)
        pixels = unit(small - small.mean(axis=(0, 1)))
        if self._first is not None and self._last is not None:
            sudden, age = 1 - float(pixels @ self._last), look.time - self._began
            self._changes.append((sudden, look.time))
            # A lively face keeps changing, so each slow change must wait longer than the last.
            drifted = 1 - pixels @ self._first > SLOW_CHANGE and age >= DRIFT_SECONDS * (
                1 + len(self._picked)
            )
            changed = sudden > SUDDEN_CHANGE or drifted
            if age >= (MIN_STRETCH_SECONDS if changed else MAX_STRETCH_SECONDS):
                self.close_stretch()
        if self._best is None:
            self._began, self._first = look.time, pixels
        if self._best is None or look.reliability > self._best.reliability:
            self._best = look
        self._last = pixels

    def close_stretch(self) -> None:
        if (look := self._best) and (look.reliability >= MIN_TELLING_RELIABILITY or not self._picked):
            head = cv2.resize(look.bust[:144, 8:152], (PORTRAIT_SIDE,) * 2, interpolation=cv2.INTER_AREA)
            described = self._workers.submit(self._describer.describe, look)
            self._picked.append(_Picked(look.time, look.reliability, described, jpeg(head)))
        self._best = self._first = self._last = None

    def faces(self, span: Span) -> list[Face]:
        """The span, split where the face became another's. Waits for the descriptions."""
        groups: list[list[_Picked]] = [[]]
        changes = []
        for picked in self._picked:
            telling = [other for other in groups[-1] if other.reliability >= MIN_TELLING_RELIABILITY]
            if telling and picked.reliability >= MIN_TELLING_RELIABILITY:
                vector = picked.samples.result()[0].vector
                likeness = max(float(other.samples.result()[0].vector @ vector) for other in telling)
                if likeness < self._describer.different:
                    since = groups[-1][-1].time
                    changes.append(
                        max(change for change in self._changes if since < change[1] <= picked.time)[1]
                    )
                    groups.append([])
            groups[-1].append(picked)
        return [
            Face(
                part,
                pool(sample for picked in group for sample in picked.samples.result()),
                max(group, key=lambda picked: picked.reliability).portrait,
            )
            for part, group in zip(span.split(changes), groups, strict=True)
        ]
