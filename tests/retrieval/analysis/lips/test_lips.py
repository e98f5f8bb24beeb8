from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.ndimage import uniform_filter1d

from index.records.box import Box
from index.records.evidence import MOST_LAG, Embedding, Turn
from index.records.programme import Lags
from index.records.spans import Span
from retrieval.analysis.lips.agreement import agreement_of
from retrieval.analysis.lips.changes import continuations, speaker_changes
from retrieval.analysis.lips.motion import lip_motion
from retrieval.analysis.lips.reading import LipReading
from retrieval.analysis.lips.synchrony import TOWERS, SynchronyModel, middle
from retrieval.association.lag import find_lags
from retrieval.association.lips import MOTIONS, motion_log_odds, synchrony_log_odds
from tests.retrieval.association.scenes import Scene, in_step

ON_TIME = Lags(0, (0, 0))


def mouth(opening=3.0, shift=0.0):
    image = np.full((160, 160), 170, np.uint8)
    cv2.ellipse(image, (80, 80 + round(4 * shift)), (40, round(4 * opening)), 0, 0, 360, 40, -1)
    return cv2.resize(cv2.GaussianBlur(image, (0, 0), 5), (40, 40), interpolation=cv2.INTER_AREA)


def track(lips, seconds=4.0):
    scene = Scene()
    scene.face("ann", lips, Span(0, seconds), Box(0.4, 0.2, 0.1, 0.3))
    return scene.tracks[0]


def test_an_opening_mouth_moves_and_a_nodding_one_does_not():
    wave = np.sin(np.arange(50))
    assert lip_motion(middle([mouth(opening=3 + 2 * each) for each in wave])).mean() > MOTIONS[-1]
    assert lip_motion(middle([mouth(shift=0.6 * each) for each in wave])).mean() < MOTIONS[1]


def test_reading_in_blocks_equals_reading_at_once():
    model, crops = SynchronyModel(), [mouth(each) for each in np.random.default_rng(0).uniform(1, 6, 700)]
    reading = LipReading(model)
    for start in range(0, len(crops), 5):
        reading.extend(crops[start : start + 5])
    reading.close()
    np.testing.assert_allclose(reading.vectors, model.see(middle(crops)), atol=2e-3)
    np.testing.assert_allclose(reading.motion, lip_motion(middle(crops)), atol=1e-4)


def test_the_model_is_under_a_megabyte():
    assert 0 < sum(file.stat().st_size for file in TOWERS.glob("*.onnx")) < 1e6


@pytest.mark.parametrize("lag", [-5, 0, 3])
def test_the_files_lag_is_found_and_a_remote_guest_keeps_their_own(lag):
    random = np.random.default_rng(0)
    heard = uniform_filter1d(random.normal(size=(1000, 16)), 2, axis=0)
    heard /= np.linalg.norm(heard, axis=1, keepdims=True)
    lags = {0: lag, 250: lag, 500: lag + 6}
    mouths = [(first, 0.5 * heard[first + MOST_LAG + own :][:200]) for first, own in lags.items()]
    tracks = [
        replace(
            track("speaks", 8),
            agreement=agreement_of(*mouth, heard),
            embeddings=(Embedding("sface", face, 1.0),),
        )
        for mouth, face in zip(mouths, np.eye(3), strict=True)
    ]
    assert find_lags(tracks) == Lags(lag, tuple(lags.values()))
    assert all(each.synchrony(own).mean() > 0.4 for each, own in zip(tracks, lags.values(), strict=True))


def test_hidden_lips_abstain_and_longer_speech_says_more():
    assert (
        synchrony_log_odds(track("hidden"), 0, Span(0, 4))
        == motion_log_odds(track("hidden"), Span(0, 4))
        == 0
    )
    assert (
        0
        < synchrony_log_odds(track("speaks"), 0, Span(0, 0.5))
        < synchrony_log_odds(track("speaks"), 0, Span(0, 4))
    )
    assert (
        synchrony_log_odds(track("mouths"), 0, Span(0, 4)) < 0 < motion_log_odds(track("mouths"), Span(0, 4))
    )


def test_a_change_of_speaking_face_is_found_without_a_cut():
    first = np.arange(200) < 90
    faces = [replace(track("speaks", 8), agreement=in_step(0.35 * speaks)) for speaks in (first, ~first)]
    assert speaker_changes(faces, ON_TIME) == [pytest.approx(3.6, abs=0.1)]
    assert speaker_changes([track("speaks", 8), track("listens", 8)], ON_TIME) == []


def test_only_a_face_that_plainly_goes_on_speaking_spares_describing_its_voice():
    turns = [Turn(Span(start, start + 5)) for start in (0, 6, 12, 24)]
    assert continuations([track("speaks", 30)], ON_TIME, turns) == {1, 2}
    assert continuations([track("mouths", 30)], ON_TIME, turns) == set()
