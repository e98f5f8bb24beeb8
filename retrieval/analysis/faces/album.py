"""Choose the few crops of a followed face that are worth describing, and notice when the face changes."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace

import cv2
import numpy as np

from index.experts.calibration import most_telling
from index.experts.pooling import pool, unit
from index.records.evidence import Embedding, Floats
from index.records.spans import Span
from retrieval.analysis.faces.detection import FaceCrop, FaceDescriber
from retrieval.media.frame import Image, jpeg

# The best crop of each stretch is described, and a stretch lasts this long at most.
MAX_STRETCH_SECONDS = 15.0
# A stretch also ends when the face's pixels stop resembling the last crop's, or its own first crop's.
SUDDEN_CHANGE, SLOW_CHANGE = 0.55, 0.6
MIN_STRETCH_SECONDS, DRIFT_SECONDS = 0.7, 1.5
# A poorer crop than this cannot show that the face has changed.
MIN_TELLING_RELIABILITY = 0.35
PORTRAIT_SIDE = 96
# Lips are at least as red as the skin between the eyes, even in a beard. A mask has under this share of that.
MASK_REDNESS = 0.6
# What remains of the reliability of a masked face. They all look rather alike.
MASKED = 0.6


@dataclass(frozen=True, eq=False)
class Face:
    """A stretch of a followed face that shows one person."""

    span: Span
    embeddings: tuple[Embedding, ...]
    portrait: bytes
    masked: bool


@dataclass(frozen=True, eq=False)
class _Picked:
    time: float
    reliability: float
    embeddings: Future[tuple[Embedding, ...]]
    portrait: bytes
    masked: bool

    @property
    def vector(self) -> Floats:
        face = most_telling(self.embeddings.result(), "face")
        assert face
        return face.vector


class Album:
    def __init__(self, describer: FaceDescriber, workers: Executor) -> None:
        self._describer, self._workers = describer, workers
        self._picked: list[_Picked] = []
        self._changes: list[tuple[float, float]] = []
        self._best: FaceCrop | None = None
        self._began = 0.0
        self._first: Floats | None = None
        self._last: Floats | None = None

    def add(self, crop: FaceCrop) -> None:
        small = cv2.resize(crop.aligned, (14, 14), interpolation=cv2.INTER_AREA)
        pixels = unit(small - small.mean(axis=(0, 1)))
        if self._first is not None and self._last is not None:
            sudden, age = 1 - float(pixels @ self._last), crop.time - self._began
            self._changes.append((sudden, crop.time))
            # A lively face keeps changing, so each slow change must wait longer than the last.
            drifted = 1 - pixels @ self._first > SLOW_CHANGE and age >= DRIFT_SECONDS * (
                1 + len(self._picked)
            )
            changed = sudden > SUDDEN_CHANGE or drifted
            if age >= (MIN_STRETCH_SECONDS if changed else MAX_STRETCH_SECONDS):
                self.close_stretch()
        if self._best is None:
            self._began, self._first = crop.time, pixels
        if self._best is None or crop.reliability > self._best.reliability:
            self._best = crop
        self._last = pixels

    def close_stretch(self) -> None:
        if (crop := self._best) and (crop.reliability >= MIN_TELLING_RELIABILITY or not self._picked):
            head = cv2.resize(crop.bust[:144, 8:152], (PORTRAIT_SIDE,) * 2, interpolation=cv2.INTER_AREA)
            masked = _is_masked(head)
            seen = replace(crop, reliability=crop.reliability * (MASKED if masked else 1))
            described = self._workers.submit(self._describer.describe, seen)
            self._picked.append(_Picked(crop.time, crop.reliability, described, jpeg(head), masked))
        self._best = self._first = self._last = None

    def faces(self, span: Span) -> list[Face]:
        """The span, split where the face became another's. Waits for the descriptions."""
        groups: list[list[_Picked]] = [[]]
        changes = []
        for picked in self._picked:
            telling = [other for other in groups[-1] if other.reliability >= MIN_TELLING_RELIABILITY]
            if telling and picked.reliability >= MIN_TELLING_RELIABILITY:
                likeness = max(float(other.vector @ picked.vector) for other in telling)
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
                pool(embedding for picked in group for embedding in picked.embeddings.result()),
                max(group, key=lambda picked: picked.reliability).portrait,
                2 * sum(picked.masked for picked in group) > len(group),
            )
            for part, group in zip(span.split(changes), groups, strict=True)
        ]


def _is_masked(head: Image) -> bool:
    """Skin with hardly any colour, as in a grey picture, can show no mask."""
    redness = cv2.cvtColor(head, cv2.COLOR_BGR2YCrCb)[..., 1] - 128.0
    skin, mouth = np.median(redness[30:48, 38:58]), np.percentile(redness[57:70, 40:56], 85)
    return bool(skin > 4 and mouth + 3 < MASK_REDNESS * (skin + 3))
