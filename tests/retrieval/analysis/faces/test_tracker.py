import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest

from index.experts.pooling import unit
from index.records.box import Box
from index.records.evidence import Embedding
from index.records.spans import Span
from retrieval.analysis.faces.album import Album
from retrieval.analysis.faces.crops import FRONTAL
from retrieval.analysis.faces.detection import Detection, FaceCrop
from retrieval.analysis.faces.tracker import FaceTracker
from retrieval.media.frame import Frame

WIDTH, HEIGHT, SIDE = 320, 180, 60


class Crops(list):
    def close(self):
        self.closed = True


class Patches:
    """Stands in for a kit: a face is a coloured patch that moves right, and is known by its colour."""

    different = 0.25

    def __init__(self, detected):
        self.detected = detected
        self.sought = 0

    def left(self, time):
        return round(30 + 25 * time)

    def frame(self, time, channel):
        image = np.full((HEIGHT, WIDTH, 3), 40, np.uint8)
        texture = np.random.default_rng(channel).integers(140, 250, (12, 12), np.uint8)
        image[60 : 60 + SIDE, self.left(time) : self.left(time) + SIDE, channel] = cv2.resize(
            texture, (SIDE, SIDE)
        )
        return Frame.from_image(image, time)

    def detect(self, frame, known, detail):
        self.sought += len(known)
        box = Box(self.left(frame.time) / WIDTH, 60 / HEIGHT, SIDE / WIDTH, SIDE / HEIGHT)
        landmarks = FRONTAL * SIDE / 112 + (self.left(frame.time), 60)
        return [Detection(box, landmarks, 0.9)] if self.detected(frame.time) else []

    def describe(self, crop):
        return (Embedding("sface", unit(crop.aligned[40:80, 40:80].mean(axis=(0, 1)) - 40), 1.0),)


def follow(detected=lambda time: True, channel=lambda time: 2, cut=None, rate=25, kit=None):
    kit = kit or Patches(detected)
    with ThreadPoolExecutor(1) as workers:
        tracker = FaceTracker(kit, kit, workers, Crops)
        for number in range(6 * rate):
            tracker.process_frame(kit.frame(number / rate, channel(number / rate)), number / rate == cut)
        return tracker.finish(6.0)


def test_mean_shift_carries_a_moving_face_through_a_dropout():
    (tracklet,) = follow(detected=lambda time: not 2 < time < 3.7)
    assert tracklet.span.seconds == 6
    assert tracklet.boxes[:, 0] * WIDTH == pytest.approx(30 + 25 * tracklet.times, abs=12)
    assert np.array_equal(tracklet.clarity == 0, (tracklet.times > 2) & (tracklet.times < 3.7))


def test_a_face_that_stays_undetected_ends_where_it_was_last_seen():
    (tracklet,) = follow(detected=lambda time: time < 2)
    assert tracklet.span.end == pytest.approx(2, abs=0.2)


def test_an_unchanged_face_is_followed_with_few_detections():
    kit = Patches(lambda time: True)
    kit.left = lambda time: round(30 + 10 * time)
    (tracklet,) = follow(kit=kit)
    assert kit.sought < len(tracklet.times) / 2
    assert tracklet.boxes[:, 0] * WIDTH == pytest.approx(30 + 10 * tracklet.times, abs=2)
    assert tracklet.clarity.min() > 0.9


def test_finished_tracklets_hold_no_frames():
    kit, frames = Patches(lambda time: True), weakref.WeakSet()
    draw = kit.frame
    kit.frame = lambda *when: frames.add(frame := draw(*when)) or frame
    tracklets = follow(cut=3.0, kit=kit)
    assert (len(tracklets), len(frames)) == (2, 0)


def test_a_cut_ends_the_tracklet():
    assert [(tracklet.span.start, tracklet.span.end) for tracklet in follow(cut=3.0)] == [(0, 3), (3, 6)]


def test_a_face_that_changes_without_a_cut_is_split_at_the_change():
    (tracklet,) = follow(channel=lambda time: 2 if time < 3 else 0)
    assert [face.span.end for face in tracklet.album.faces(tracklet.span)] == [pytest.approx(3, abs=0.4), 6]


def test_a_glimpse_is_not_a_face():
    assert follow(detected=lambda time: 1 <= time < 1.3) == []


@pytest.mark.parametrize("rate", [12, 25, 60])
def test_mouths_come_at_the_lip_rate_whatever_the_frame_rate(rate):
    (tracklet,) = follow(rate=rate)
    assert len(tracklet.mouths) == pytest.approx(150, abs=1)
    assert tracklet.mouths.closed


@pytest.mark.parametrize(
    ("lower_face", "masked"), [((90, 100, 170), False), ((230, 210, 160), True), ((20, 20, 20), True)]
)
def test_a_mask_is_told_from_lips_by_its_colour(lower_face, masked):
    bust = np.full((192, 160, 3), (120, 150, 200), np.uint8)
    bust[80:115] = lower_face
    with ThreadPoolExecutor(1) as workers:
        album = Album(Patches(None), workers)
        album.add(FaceCrop(0.0, bust[:112, :112], bust, 1.0))
        album.close_stretch()
        assert [face.masked for face in album.faces(Span(0, 1))] == [masked]


def test_a_face_that_is_only_ever_detected_faintly_is_followed_if_it_stays():
    def faintly(until):
        kit = Patches(lambda time: time < until)
        detect = kit.detect
        kit.detect = lambda *asked: [replace(face, confidence=0.73) for face in detect(*asked)]
        return follow(kit=kit)

    assert (len(faintly(6)), len(faintly(0.5))) == (1, 0)
