import shutil

import cv2
import numpy as np
import pytest

from examples.make_rig import Walker, write_rig
from retrieval.analysis.gait.rig.cameras import Camera
from retrieval.analysis.gait.rig.watching import rig_walks
from retrieval.api import Library, Options, RetrieveError
from retrieval.sidecars.rigs import read_rig


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    return write_rig(tmp_path_factory.mktemp("rig"), [Walker(1, 0, 0.3, 0.6), Walker(2, 0, 3.5, 0.6)])


@pytest.fixture
def rig(filmed, tmp_path):
    return shutil.copytree(filmed.parent, tmp_path / "rig") / filmed.name


def test_a_rig_is_one_recording_with_a_hit_for_each_walker(rig, tmp_path):
    with Library(tmp_path / "library") as library:
        library.index([], Options("classic", captions=False, rig=rig))
        hits = library.query()
        assert [(hit.video.path.name, hit.role) for hit in hits] == [("camera1.mp4", "silent")] * 2
        assert hits[0].person != hits[1].person and all(hit.span.seconds > 2.5 for hit in hits)
        assert library.index([hits[0].video.path], Options("classic"))[0].status == "unchanged"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("rig.toml", "camera2.mp4", "gone.mp4", "camera 2: .*gone.mp4: no such file"),
        ("rig.toml", 'video = "camera3', 'vidoe = "camera3', "camera 3: .*vidoe"),
        ("rig.toml", "camera4.yml", "camera1.yml", "camera 4: camera1.yml is an earlier camera's"),
        ("rig.toml", "camera2.mp4", "camera2.yml", "camera 2: .*not a video"),
        ("rig.toml", '"m"', '"mm"', "camera 1: .*`unit`"),
        ("rig.toml", "[[camera]]", "[[camera]", "not a rig file"),
        ("camera3.yml", "tvec", "other", "camera 3: camera3.yml has no tvec"),
        ("camera3.yml", "rows: 3", "rows: [", "camera 3: camera3.yml is not a calibration"),
        ("camera2.yml", "320.", "960.", "camera 2: .*does not fit a picture of 640x480"),
        ("camera2.yml", "320.", "420.", "camera 2: .*does not agree"),
    ],
)
def test_a_fault_is_put_down_to_its_camera(rig, file, old, new, message):
    path = rig.with_name(file)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(RetrieveError, match=message):
        rig_walks(read_rig(rig), None, lambda _: None)


def test_points_fall_where_opencv_puts_them_and_do_not_fold_back_from_afar():
    matrix, lens = np.array([[480, 0, 320], [0, 490, 240], [0, 0, 1.0]]), [-0.36, 0.17, 0.001, 0.002, -0.04]
    turn, shift = np.array([0.1, 0.2, -0.1]), np.array([0.1, -0.2, 4.0])
    camera = Camera("", (640, 480), matrix, np.pad(lens, (0, 3)), cv2.Rodrigues(turn)[0], shift)
    points = np.random.default_rng(0).uniform(-1.2, 1.2, (200, 3))
    expected = cv2.projectPoints(points, turn, shift, matrix, np.array(lens))[0][:, 0]
    assert np.column_stack(camera.project(points)) == pytest.approx(expected, abs=0.01)
    assert (camera.pixels(np.array([[x, 0, 0] for x in np.arange(4, 12, 0.1)])) == -1).all()
