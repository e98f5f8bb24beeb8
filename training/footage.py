"""Cut training clips out of footage with the product's own trackers, so that both see the same mouths."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from index.records.evidence import LIP_RATE
from index.records.spans import Span
from retrieval.analysis.faces.detection import FaceCrop, FaceDetector
from retrieval.analysis.faces.tracker import FaceTracker
from retrieval.analysis.faces.viola_jones import ViolaJones
from retrieval.analysis.faces.yunet import YuNet
from retrieval.analysis.lips.synchrony import sound_of_steps, spectrum
from retrieval.analysis.shots.cuts import ShotFinder
from retrieval.media.reader import Media
from retrieval.media.soundtrack import Soundtrack

# Long stretches are cut into clips, so that a dubbed or silent part can be left out alone.
MIN_SECONDS, MAX_SECONDS = 1.4, 4.0
# A smaller or more hidden mouth than this teaches nothing.
MIN_CLARITY = 0.3


@dataclass(eq=False)
class Clip:
    person: str
    file: str
    detector: str
    # Whether the face is known to make the sound. Other clips must show that they do.
    trusted: bool
    mouths: np.ndarray
    spectrum: np.ndarray
    # Steps by which the sound comes late, once estimated.
    lag: int = 0


class _Crops(list[np.ndarray]):
    def close(self) -> None:
        """Training keeps every crop."""


class _Undescribed:
    different = 0.0

    def describe(self, crop: FaceCrop) -> tuple[()]:
        return ()


def load_clips(talking: Path, unlabelled: list[Path], cache: Path) -> list[Clip]:
    """`talking` holds a folder of videos for each person, and `unlabelled` are any videos."""
    if not cache.exists():
        neural, classic = YuNet(None), ViolaJones()
        videos = [(video, video.parent.name, True) for video in sorted(talking.glob("*/*"))]
        clips = [
            clip for video in videos for detector in (neural, classic) for clip in _cut(*video, detector)
        ]
        clips += [clip for video in unlabelled for clip in _cut(video, video.stem, False, neural)]
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_bytes(pickle.dumps(clips))
    return list(pickle.loads(cache.read_bytes()))


def _cut(video: Path, person: str, trusted: bool, detector: FaceDetector) -> list[Clip]:
    clips = []
    with Media(video, threads=1) as media, Soundtrack() as soundtrack, ThreadPoolExecutor(1) as workers:
        tracker = FaceTracker(detector, _Undescribed(), workers, _Crops)
        for frame, starts_shot in ShotFinder().mark_cuts(media.decode(soundtrack)):
            tracker.process_frame(frame, starts_shot)
        tracklets = tracker.finish(media.recording.seconds)
        for tracklet in tracklets:
            origin = round(tracklet.span.start * LIP_RATE)
            seen = tracklet.span.within(Span(0.0, (origin + len(tracklet.mouths)) / LIP_RATE))
            if seen.seconds < MIN_SECONDS or tracklet.clarity.mean() < MIN_CLARITY:
                continue
            alone = not any(other.span.overlap(seen) for other in tracklets if other is not tracklet)
            steps = np.arange(round(seen.start * LIP_RATE), round(seen.end * LIP_RATE))
            for part in np.array_split(steps, np.ceil(seen.seconds / MAX_SECONDS)):
                mouths = np.array(tracklet.mouths[part[0] - origin : part[-1] + 1 - origin])
                rows = spectrum(sound_of_steps(soundtrack, int(part[0]), len(part)))
                clips.append(
                    Clip(person, video.name, type(detector).__name__, trusted and alone, mouths, rows)
                )
    return clips
