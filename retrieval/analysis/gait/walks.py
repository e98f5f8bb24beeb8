"""Finish passages into walks: one body, one shot."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from index.records.box import Box
from index.records.evidence import Embedding, Shot, Track, Walk
from index.records.spans import Span, overlapping_pairs
from retrieval.analysis.gait.follower import Passage, Passages
from retrieval.media.frame import Frame

BOX_SECONDS = 0.2
# A face is about a ninth of a body's height. With one of more than this share, the body is only a bust.
LARGEST_FACE = 0.2


class WalkFinder:
    def __init__(self) -> None:
        self._passages = Passages()
        self._walks: list[Walk] = []

    def process_frame(self, frame: Frame, starts_shot: bool) -> None:
        self._walks += filter(None, map(walk_of, self._passages.take(frame, starts_shot)))

    def finish(self) -> list[Walk]:
        return [*self._walks, *filter(None, map(walk_of, self._passages.flush()))]


def make_walk(
    times: Sequence[float], boxes: Sequence[Box], embeddings: Sequence[Embedding], portrait: bytes
) -> Walk:
    kept = np.unique(np.array(times) // BOX_SECONDS, return_index=True)[1]
    path = np.array(times, np.float32)[kept], np.array(boxes, np.float32)[kept]
    return Walk(0, Span(times[0], times[-1]), *path, tuple(embeddings), portrait)


def in_shots(walks: Sequence[Walk], shots: Sequence[Shot]) -> list[Walk]:
    """Each within the shot that holds its middle, in order of time."""
    cuts = [shot.span.start for shot in shots]
    placed = ((walk, bisect(cuts, walk.span.middle) - 1) for walk in sorted(walks, key=lambda w: w.span))
    return [replace(walk, shot=shot, span=walk.span.within(shots[shot].span)) for walk, shot in placed]


def walk_of(passage: Passage) -> Walk | None:
    if not (strides := passage.strides()):
        return None
    return make_walk(passage.times.tolist(), passage.boxes(), [strides.embedding], passage.portrait)


def without_busts(walks: Sequence[Walk], tracks: Sequence[Track]) -> list[Walk]:
    busts = set()
    for n, other in overlapping_pairs([walk.span for walk in walks], [track.span for track in tracks]):
        shared = walks[n].span.within(tracks[other].span)
        body, face = walks[n].box_at(shared.middle), tracks[other].box_at(shared.middle)
        is_within = face.within(body).area > face.area / 2 and shared.seconds > walks[n].span.seconds / 2
        if is_within and face.height > LARGEST_FACE * body.height:
            busts.add(n)
    return [walk for n, walk in enumerate(walks) if n not in busts]
