import random

import pytest

from index.errors import RetrieveError
from tests.retrieval.media.recordings import Track, babble, play, record

TS_PACKET = 188


def blank(path, start, end):
    data = bytearray(path.read_bytes())
    first, last = (round(len(data) * share / TS_PACKET) * TS_PACKET for share in (start, end))
    data[first:last] = bytes(last - first)
    path.write_bytes(data)
    return path


def cut_short(path, share):
    path.write_bytes(path.read_bytes()[: round(path.stat().st_size * share)])
    return path


def test_dropout_is_reported_and_later_times_hold(tmp_path):
    played = play(blank(record(tmp_path / "a.ts", 8), 0.35, 0.6))
    (lost,) = played.recording.lost
    assert 2 < lost.start < 3.5
    assert 4 < lost.end < 5.6
    assert played.flashes[-2:] == pytest.approx([6, 7], abs=0.05)
    assert played.beeps[-2:] == pytest.approx([6, 7], abs=0.05)


def test_wild_timestamp_does_not_shut_out_the_rest(tmp_path):
    path = record(tmp_path / "a.flv", codec="flv", tracks=())
    # Each picture's header ends with its time in milliseconds, a high byte and three zeros.
    stamp = (400).to_bytes(3) + bytes(4)
    assert path.read_bytes().count(stamp) == 1
    path.write_bytes(path.read_bytes().replace(stamp, (900_000).to_bytes(3) + bytes(4)))
    played = play(path)
    assert (played.flashes, played.recording.seconds) == (pytest.approx([1, 2]), pytest.approx(3))


def test_file_cut_short_is_read_as_far_as_it_goes(tmp_path):
    played = play(cut_short(record(tmp_path / "a.mkv", 8, tracks=[Track(babble)]), 0.5))
    (lost,) = played.recording.lost
    assert 3 < played.recording.seconds < 5
    assert (lost.start, lost.end) == pytest.approx((played.recording.seconds, 8), abs=0.2)


def test_file_cut_before_its_index_says_so(tmp_path):
    with pytest.raises(RetrieveError, match=r"a\.mp4: the file ends before its index"):
        play(cut_short(record(tmp_path / "a.mp4"), 0.5))


@pytest.mark.parametrize(("suffix", "codec"), [("ts", "libx264"), ("mkv", "libx264"), ("mp4", "mpeg4")])
def test_random_damage_never_gives_a_traceback(tmp_path, suffix, codec):
    whole = record(tmp_path / f"whole.{suffix}", 2, codec=codec).read_bytes()
    chance, path, readable = random.Random(0), tmp_path / f"a.{suffix}", 0
    for _ in range(20):
        data = bytearray(whole)
        for _ in range(20):
            data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data)
        try:
            times = [frame.time for frame in play(path).frames]
        except RetrieveError:
            continue
        assert times == sorted(set(times))
        readable += 1
    assert readable >= 10
