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
