from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.records.timecode import source_timecode

NTSC = (30000, 1001)


def label(rate, start, frames):
    return source_timecode(
        SimpleNamespace(frame_rate=rate, timecode=start), frames * rate[1] / (rate[0] or 1)
    )


@pytest.mark.parametrize(
    ("rate", "start", "frames", "expected"),
    [
        ((25, 1), None, 1526, "00:01:01:01"),
        ((25, 1), "23:59:59:24", 1, "00:00:00:00"),
        (NTSC, "00:00:59;29", 1, "00:01:00;02"),
        (NTSC, "00:09:59;29", 1, "00:10:00;00"),
        (NTSC, "10:00:00;00", 107892, "11:00:00;00"),
        (NTSC, "10:00:00:00", 107892, "10:59:56:12"),
        ((60000, 1001), "00:00:59;59", 1, "00:01:00;04"),
        ((0, 1), None, 5, None),
    ],
)
def test_frames_get_the_labels_that_an_editor_shows(rate, start, frames, expected):
    assert label(rate, start, frames) == expected


@given(st.integers(0, 10**6), st.integers(0, 10**6))
def test_counting_on_from_a_label_is_the_same_as_counting_from_the_start(first, second):
    assert label(NTSC, label(NTSC, "01:00:00;00", first), second) == label(
        NTSC, "01:00:00;00", first + second
    )
