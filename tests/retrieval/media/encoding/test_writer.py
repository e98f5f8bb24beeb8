import av
import numpy as np
import pytest

from retrieval.media.encoding.writer import Writer
from retrieval.media.soundtrack import SAMPLE_RATE
from tests.retrieval.media.recordings import beeps, play, scene


def test_written_file_plays_back_in_step(tmp_path):
    with Writer(tmp_path / "a.mp4", (128, 72), 25) as writer:
        for number, times in enumerate(np.split(np.arange(3 * SAMPLE_RATE) / SAMPLE_RATE, 75)):
            writer.picture(scene(number / 25, 128, 72))
            writer.sound(beeps(times).astype(np.float32))
    played = play(tmp_path / "a.mp4")
    assert played.flashes == pytest.approx([1, 2])
    assert played.beeps == pytest.approx([1, 2], abs=0.01)


@pytest.mark.parametrize(("size", "matrix", "luma"), [((128, 72), 6, 81), ((1280, 720), 1, 63)])
def test_colours_are_written_by_the_matrix_that_the_file_states(tmp_path, size, matrix, luma):
    with Writer(tmp_path / "a.mp4", size, 25) as writer:
        writer.picture(np.full((*size[::-1], 3), (0, 0, 255), np.uint8))
    with av.open(tmp_path / "a.mp4") as file:
        frame = next(file.decode(video=0))
    assert (frame.colorspace, int(frame.to_ndarray()[0, 0])) == (matrix, pytest.approx(luma, abs=2))
