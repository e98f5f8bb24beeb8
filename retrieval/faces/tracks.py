"""Finish the trails into tracks: one face, one shot, with its lips set against the sound."""

from bisect import bisect
from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np

from index.evidence import LIP_RATE, Floats, Shot, Track
from index.spans import Span
from retrieval.faces.album import Face
from retrieval.faces.tracker import Trail
from retrieval.lips.lag import hear, synchronise
from retrieval.lips.reading import LipReading
from retrieval.lips.synchrony import SynchronyModel
from retrieval.media.soundtrack import Soundtrack

# Less of a face than this, on the far side of a dissolve, belongs to the dissolve.
MIN_SECONDS = 0.5


def make_tracks(
    trails: Sequence[Trail[LipReading]],
    shots: Sequence[Shot],
    model: SynchronyModel,
    sound: Soundtrack,
    workers: Executor,
) -> tuple[list[Track], float]:
    """The tracks in order of time, and the sound's lag."""
    if not trails:
        return [], 0.0
    heard = hear(model, sound, shots[-1].span.end, workers)
    faces_of = [trail.album.faces(trail.span) for trail in trails]
    mouths = [(_step(trail.span.start), trail.mouths.vectors) for trail in trails]
    lag, agreements = synchronise(mouths, [faces[0].samples[0] for faces in faces_of], heard)
    cuts = [shot.span.start for shot in shots]
    tracks = [
        _track(trail, agreement, face, span, bisect(cuts, span.middle) - 1)
        for trail, agreement, faces in zip(trails, agreements, faces_of, strict=True)
        for face in faces
        for span in face.span.split(cuts[bisect(cuts, face.span.start) : bisect(cuts, face.span.end)])
        if span.seconds >= MIN_SECONDS
    ]
    return sorted(tracks, key=lambda track: track.span), lag


def _step(time: float) -> int:
    return round(time * LIP_RATE)


def _track(trail: Trail[LipReading], agreement: Floats, face: Face, span: Span, shot: int) -> Track:
    steps = np.arange(_step(span.start), _step(span.end))
    own = steps - _step(trail.span.start)
    times = [pose.time for pose in trail.poses]
    clarity = np.interp(steps / LIP_RATE, times, [pose.clarity for pose in trail.poses])
    poses = [pose for pose in trail.poses if span.start <= pose.time < span.end]
    poses = poses or [min(trail.poses, key=lambda pose: abs(pose.time - span.middle))]
    return Track(
        shot=shot,
        span=span,
        times=np.array([pose.time for pose in poses], np.float32),
        boxes=np.array([pose.box for pose in poses], np.float32),
        samples=face.samples,
        motion=trail.mouths.motion.take(own, mode="clip"),
        synchrony=agreement.take(own, mode="clip"),
        clarity=(clarity * (own < len(agreement))).astype(np.float32),
        portrait=face.portrait,
    )
