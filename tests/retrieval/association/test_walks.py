import numpy as np

from index.experts.pooling import unit
from index.records.evidence import LIP_RATE, Embedding, Evidence, Recording, Shot, Track, Walk
from index.records.spans import Span
from retrieval.association import associate

BODY, HEAD, ELSEWHERE = (0.4, 0.1, 0.2, 0.8), (0.47, 0.12, 0.06, 0.1), (0.1, 0.12, 0.06, 0.1)


def followed(start, end, box, expert, reliability):
    embeddings = (Embedding(expert, unit(np.ones(8)), reliability),)
    return 0, Span(start, end), np.float32([start]), np.float32([box]), embeddings


def walk(start, end, box=BODY):
    return Walk(*followed(start, end, box, "gait", 1.0))


def face(start, end, box, reliability=0.9):
    steps = round((end - start) * LIP_RATE)
    lips = np.ones(steps, np.float32), np.zeros((steps, 25), np.int8), np.ones(steps, np.float32)
    return Track(*followed(start, end, box, "sface", reliability), *lips)


def figures(walks, tracks=()):
    shots = (Shot(Span(0, 20), 0),)
    return associate(Evidence(Recording(20, 640, 360), "neural", shots, tracks, walks=walks)).figures


def test_a_face_on_the_walkers_head_is_theirs_and_the_body_fills_in_where_it_is_lost():
    (figure,) = figures((walk(4, 10),), (face(4, 6, HEAD),))
    assert [(each.span, each.role, round(each.box.height, 1)) for each in figure.appearances] == [
        (Span(4, 6), "silent", 0.1),
        (Span(6, 10), "silent", 0.8),
    ]


def test_a_face_elsewhere_is_someone_elses():
    found = figures((walk(4, 10),), (face(4, 8, ELSEWHERE),))
    assert sorted((each.tracks, each.walks) for each in found) == [((), (0,)), ((0,), ())]


def test_a_face_too_poor_to_use_leaves_one_hit_with_the_bodys_box():
    (figure,) = figures((walk(4, 10),), (face(4, 6, HEAD, reliability=0.1),))
    assert [(each.span, round(each.box.height, 1)) for each in figure.appearances] == [(Span(4, 10), 0.8)]


def test_like_walks_are_one_person_unless_they_are_seen_at_once():
    assert len(figures((walk(0, 4), walk(10, 14)))) == 1
    assert len(figures((walk(0, 4), walk(1, 5, (0.1, 0.1, 0.2, 0.8))))) == 2
