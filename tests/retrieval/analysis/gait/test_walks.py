import numpy as np
import pytest

from examples.make_rig import RATE, Walker
from retrieval.analysis.gait.walks import WalkFinder, without_busts
from retrieval.media.frame import Frame
from tests.retrieval.association.test_walks import HEAD, face, walk
from tests.walkers import pictures


def walks_in(images, cut=None):
    finder = WalkFinder()
    for n, image in enumerate(images):
        finder.process_frame(Frame.from_image(image, n / RATE), n in (0, cut))
    return finder.finish()


@pytest.fixture(scope="module")
def crossing():
    return list(pictures(Walker(1, 0, 0, 0)))


def test_a_walker_is_followed_across_the_picture(crossing):
    (walk,) = walks_in(crossing)
    first, last = walk.box_at(walk.span.start), walk.box_at(walk.span.end)
    assert walk.span.seconds > 2.5 and first.centre[0] < 0.3 < 0.7 < last.centre[0]
    assert 0.35 < first.height < 0.55


def test_gait_is_the_same_in_either_direction(crossing):
    (right,), (left,) = walks_in(crossing), walks_in(image[:, ::-1].copy() for image in crossing)
    assert right.embeddings[0].vector @ left.embeddings[0].vector > 0.9


def test_few_strides_are_less_reliable_and_less_than_one_is_no_walk(crossing):
    (whole,), (part,) = walks_in(crossing), walks_in(crossing[:22])
    assert part.embeddings[0].reliability < whole.embeddings[0].reliability
    assert not walks_in(crossing[:10])


def test_a_walk_towards_the_camera_is_found_but_less_reliable(crossing):
    (side,), (front,) = walks_in(crossing), walks_in(pictures(Walker(1, 0, -1.35, 0)))
    assert front.embeddings[0].reliability < side.embeddings[0].reliability


def test_a_walk_ends_at_a_cut(crossing):
    assert [walk.span.end < 24 / RATE for walk in walks_in(crossing, cut=24)] == [True, False]


def test_a_moving_camera_gives_no_walk(crossing):
    wall = np.random.default_rng(0).integers(0, 60, (18, 24, 3), np.uint8).repeat(10, 0).repeat(10, 1)
    assert not walks_in(
        np.roll(image - np.minimum(image, wall), 3 * n, 1) for n, image in enumerate(crossing)
    )


def test_someone_who_slides_past_without_moving_their_legs_is_no_walker(crossing):
    plain = np.where(crossing[24].min(axis=2, keepdims=True) < 150, crossing[24], np.uint8(190))
    assert not walks_in(np.roll(plain, 3 * n, 1) for n in range(-24, 24))


def test_a_body_with_too_large_a_face_is_a_bust():
    body = walk(0, 4)
    assert without_busts([body], [face(0, 4, HEAD)]) == [body]
    assert not without_busts([body], [face(0, 4, (0.42, 0.12, 0.16, 0.25))])


def test_a_crowd_gives_no_walk():
    assert not walks_in(pictures(*(Walker(n, 0, np.pi * n + 0.3 * (n % 3), n / 4 - 1) for n in range(9))))
