"""Finish the tracklets into tracks: one face, one shot, with its lips set against the sound."""

from bisect import bisect
from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np
from numpy.typing import NDArray

from index.records.evidence import LIP_RATE, Shot, Track
from index.records.spans import Span
from retrieval.analysis.faces.album import Face
from retrieval.analysis.faces.tracker import Tracklet
from retrieval.analysis.lips.agreement import agreement_of, hear
from retrieval.analysis.lips.reading import LipReading
from retrieval.analysis.lips.synchrony import SynchronyModel
from retrieval.media.soundtrack import Soundtrack

# Less of a face than this, on the far side of a dissolve, belongs to the dissolve.
MIN_SECONDS = 0.5


def make_tracks(
    tracklets: Sequence[Tracklet[LipReading]],
    shots: Sequence[Shot],
    model: SynchronyModel,
    sound: Soundtrack,
    workers: Executor,
) -> list[Track]:
    """The tracks in order of time."""
    if not tracklets:
        return []
    heard = hear(model, sound, shots[-1].span.end, workers)
    agreements = (agreement_of(_step(each.span.start), each.mouths.vectors, heard) for each in tracklets)
    cuts = [shot.span.start for shot in shots]
    tracks = [
        _track(tracklet, agreement, face, span, bisect(cuts, span.middle) - 1)
        for tracklet, agreement in zip(tracklets, agreements, strict=True)
        for face in tracklet.album.faces(tracklet.span)
        for span in face.span.split(cuts[bisect(cuts, face.span.start) : bisect(cuts, face.span.end)])
        if span.seconds >= MIN_SECONDS or span == tracklet.span
    ]
    return sorted(tracks, key=lambda track: track.span)


def _step(time: float) -> int:
    return round(time * LIP_RATE)


def _track(
    tracklet: Tracklet[LipReading], agreement: NDArray[np.int8], face: Face, span: Span, shot: int
) -> Track:
    steps = np.arange(_step(span.start), _step(span.end))
    own = steps - _step(tracklet.span.start)
    times = tracklet.times
    clarity = np.interp(steps / LIP_RATE, times, tracklet.clarity)
    poses = np.flatnonzero((span.start <= times) & (times < span.end))
    if not len(poses):
        poses = np.abs(times - span.middle).argmin(0, keepdims=True)
    return Track(
        shot=shot,
        span=span,
        times=times[poses].astype(np.float32),
        boxes=tracklet.boxes[poses],
        embeddings=face.embeddings,
        motion=tracklet.mouths.motion.take(own, mode="clip"),
        agreement=agreement.take(own, axis=0, mode="clip"),
        clarity=(clarity * (own < len(agreement)) * (not face.masked)).astype(np.float32),
        portrait=face.portrait,
    )
