from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.media.clock import Clock
from tests.retrieval.media.recordings import Track, join, play, record


def assert_on_time(played, times, slack=0.05):
    assert played.flashes == pytest.approx(times, abs=slack)
    assert played.beeps == pytest.approx(times, abs=slack)
    assert all(before.time < after.time for before, after in pairwise(played.frames))
    assert played.recording.lost == ()


@pytest.mark.parametrize("start", [0, 32662, 95442], ids=["at zero", "late", "about to wrap"])
def test_time_counts_from_the_start_of_the_file(tmp_path, start):
    played = play(record(tmp_path / "a.ts", start=start))
    assert_on_time(played, [1, 2])
    assert played.recording.seconds == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize("starts", [(10, 10, 10), (10, 5000, 200)], ids=["restarts", "jumps"])
def test_joined_recordings_follow_one_another(tmp_path, starts):
    parts = [record(tmp_path / f"{n}.ts", start=start) for n, start in enumerate(starts)]
    played = play(join(tmp_path / "joined.ts", *parts))
    assert_on_time(played, [1, 2, 4, 5, 7, 8], slack=0.12)
    assert played.beeps == pytest.approx(played.flashes, abs=0.02)


@pytest.mark.parametrize("rate", [12, Fraction(30000, 1001), 60])
def test_any_frame_rate_keeps_time(tmp_path, rate):
    played = play(record(tmp_path / "a.mp4", rate=rate))
    assert_on_time(played, [1, 2])
    assert Fraction(*played.recording.frame_rate) == rate


def test_variable_frame_rate_keeps_time(tmp_path):
    path = record(tmp_path / "a.mkv", keep=lambda time: time < 0.5 or round(time * 25) % 5 == 0)
    assert_on_time(play(path), [1, 2])


def test_picture_that_starts_late_keeps_its_place(tmp_path):
    played = play(record(tmp_path / "a.mkv", keep=lambda time: time >= 0.8))
    assert played.frames[0].time == pytest.approx(0.8, abs=0.03)
    assert_on_time(played, [1, 2])


def test_frames_without_timestamps_follow_one_another(tmp_path):
    played = play(record(tmp_path / "a.h264", tracks=()))
    assert len(played.frames) == 75
    assert played.flashes == pytest.approx([1, 2], abs=0.01)


def test_channel_layout_may_change_at_a_break(tmp_path):
    first = record(tmp_path / "1.ts", start=10, tracks=[Track(codec="ac3", layout="5.1")])
    second = record(tmp_path / "2.ts", start=13, tracks=[Track(codec="ac3", layout="stereo")])
    assert_on_time(play(join(tmp_path / "a.ts", first, second)), [1, 2, 4, 5])


@given(st.floats(-1e5, 1e5), st.lists(st.floats(40, 1e4) | st.floats(-1e4, -4), max_size=4))
def test_clock_runs_on_through_any_joins(origin, jumps):
    clock, stamp, placed = Clock(origin), origin, []
    for jump in [0, *jumps]:
        stamp += jump
        for _ in range(100):
            placed.append([clock.place(stream, stamp, 0.04) for stream in (0, 1)])
            stamp += 0.04
    assert [picture for picture, _ in placed] == pytest.approx(
        [0.04 * n for n in range(len(placed))], abs=1e-6
    )
    assert [sound for _, sound in placed] == pytest.approx([picture for picture, _ in placed], abs=1e-6)


@given(st.integers(0, 60), st.floats(-1e4, -10))
def test_streams_stay_in_step_when_one_is_stored_ahead(lead, jump):
    """The sound of a moment comes `lead` packets after its picture, and both cross a join at 4 s."""
    clock, placed = Clock(0), ([], [])
    for step in range(200 + lead):
        for stream, number in enumerate((step, step - lead)):
            if 0 <= number < 200:
                placed[stream].append(clock.place(stream, 0.04 * number + jump * (number >= 100), 0.04))
    assert placed[1] == pytest.approx(placed[0], abs=1e-6)


@given(st.floats(1, 1e5) | st.floats(-1e5, -1))
def test_one_wild_timestamp_moves_nothing(error):
    clock = Clock(0)
    placed = [clock.place(0, 0.04 * n + error * (n == 5), 0.04) for n in range(10)]
    assert placed == pytest.approx([0.04 * n for n in range(10)])
