import cv2
import numpy as np
import pytest

from retrieval.analysis.shots.cuts import ShotFinder
from retrieval.media.frame import Frame


def scene(seed, shift=0):
    coarse = np.random.default_rng(seed).integers(30, 230, (5, 8, 3), np.uint8)
    return np.roll(cv2.resize(coarse, (320, 180), interpolation=cv2.INTER_CUBIC), shift, axis=1)


def shots_of(images, rate=25, left_out=0):
    finder = ShotFinder()
    marked = list(finder.mark_cuts(Frame.from_image(image, n / rate) for n, image in enumerate(images)))
    assert len(marked) == len(images) - left_out
    return finder.finish(len(images) / rate), [frame.time for frame, cut in marked if cut]


def blend(first, second, frames):
    return [cv2.addWeighted(first, 1 - share, second, share, 0) for share in np.linspace(0, 1, frames)]


@pytest.mark.parametrize("rate", [12, 25, 60])
def test_cuts_are_exact_and_a_returning_view_is_recognised(rate):
    shots, marked = shots_of([scene(seed) for seed in (1, 2, 1) for _ in range(2 * rate)], rate)
    assert marked == [2.0, 4.0]
    assert [(shot.span.start, shot.view) for shot in shots] == [(0, 0), (2, 1), (4, 0)]


def test_a_dissolve_is_one_change_of_shot():
    shots, _ = shots_of([scene(1)] * 75 + blend(scene(1), scene(2), 18) + [scene(2)] * 75)
    assert [shot.span.start for shot in shots] == [0, pytest.approx(3.4, abs=0.4)]


def test_a_fade_through_black_is_one_change_of_shot():
    black = np.zeros_like(scene(1))
    fade = blend(scene(1), black, 40) + [black] * 10 + blend(black, scene(2), 40)
    shots, _ = shots_of([scene(1)] * 50 + fade + [scene(2)] * 50)
    assert [shot.span.start for shot in shots] == [0, pytest.approx(3.8, abs=0.5)]


def test_a_pan_is_not_a_cut():
    assert len(shots_of([scene(1, shift=3 * n) for n in range(120)])[0]) == 1


@pytest.mark.parametrize("frames", [1, 2])
def test_flashes_cut_nothing(frames):
    images = [
        cv2.add(scene(1, n // 4), (70,) * 3 if 7 <= n % 23 < 7 + frames else (0,) * 3) for n in range(115)
    ]
    assert len(shots_of(images, left_out=5 * frames)[0]) == 1


def test_a_frame_that_mixes_two_shots_is_in_neither():
    images = [scene(1)] * 49 + blend(scene(1), scene(2), 3)[1:2] + [scene(2)] * 50
    assert shots_of(images, left_out=1)[1] == [2.0]


def test_animation_that_holds_each_picture_is_no_row_of_flashes():
    images = (Frame.from_image(scene(1, shift=20 * (n // 2)), n / 25) for n in range(100))
    assert len(list(ShotFinder().mark_cuts(images))) > 90
