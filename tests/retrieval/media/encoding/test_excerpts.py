from fractions import Fraction

import av
import numpy as np
import pytest

from index.records.answers import Broadcast, Video
from index.records.spans import Span
from retrieval.media import seeking
from retrieval.media.encoding.excerpts import Excerpt, write_excerpts
from tests.retrieval.media.recordings import Track, join, play, record, silence, square_in, tone

SECONDS = 10
MPEG = {"codec": "mpeg2video", "options": {"g": "12", "bf": "2", "qmax": "2"}}
FORMS = {
    "a.mp4": {},
    "ntsc.mov": {"rate": Fraction(30000, 1001)},
    "a.mkv": {},
    "a.avi": {"codec": "mpeg4", "tracks": [Track(codec="pcm_s16le")]},
    "a.mxf": {**MPEG, "tracks": [Track(codec="pcm_s16le")]},
    "a.mpg": {**MPEG, "tracks": [Track(codec="mp2")]},
    "late.ts": {"start": 32662},
    # The clock's 33 bits run out after 95,443.7 s.
    "wrapping.ts": {"start": 95439},
}


def counter(time, width, height):
    """Stripes that spell the frame's time in binary."""
    bits = (round(time * 100) >> np.arange(16)) & 1
    return np.tile(np.repeat(bits * 255, width // 16).astype(np.uint8)[:, None], (height, 1, 3))


def counts(frames):
    return [tuple(frame.luma[frame.height // 2, 4::8] > 128) for frame in frames]


def indexed(path, recipe="{}"):
    known = play(path).recording
    facts = known.seconds, known.width, known.height, known.frame_rate, None, (), Broadcast()
    return Video(1, "", path, "neural", recipe, *facts)


def cut(folder, *excerpts, **how):
    write_excerpts(folder / "out.mp4", [Excerpt(video, Span(*span)) for video, *span in excerpts], **how)
    return play(folder / "out.mp4")


def assert_lands(path, first):
    whole = play(path)
    start, end = (round(whole.frames[number].time, 3) for number in (first, first + 40))
    part = cut(path.parent, (indexed(path), start, end))
    due = [
        max(n for n, f in enumerate(whole.frames) if f.time < start + own.time + 0.015) for own in part.frames
    ]
    assert (due[0], due[-1]) == (first, first + 39)
    assert counts(part.frames) == counts(whole.frames[number] for number in due)
    beeps = [time - start for time in whole.beeps if start < time < end]
    assert beeps
    assert [time for time in part.beeps if time > 0.01] == pytest.approx(beeps, abs=0.005)


@pytest.mark.parametrize("name", FORMS)
def test_an_excerpt_is_sought_and_holds_the_very_frames_that_were_indexed(tmp_path, monkeypatch, name):
    path = record(tmp_path / name, SECONDS, draw=counter, **FORMS[name])
    assert_lands(path, 0)
    seek, found = seeking._seek, []
    monkeypatch.setattr(seeking, "_seek", lambda *args: found.append(seek(*args)) or found[-1])
    assert_lands(path, 187)
    assert set(found) == {True}


@pytest.mark.parametrize("starts", [(0, 0, 0), (100, 5000, 110)], ids=["restarts", "spliced"])
@pytest.mark.parametrize("first", [120, 170, 320])
def test_an_excerpt_keeps_the_indexed_clock_where_the_file_s_jumps(tmp_path, starts, first):
    def recorded(n):
        return record(
            tmp_path / f"{n}.ts", 5, start=starts[n], draw=lambda time, *size: counter(time + 5 * n, *size)
        )

    assert_lands(join(tmp_path / "joined.ts", *map(recorded, range(3))), first)


def test_a_stream_without_timestamps_is_counted_through(tmp_path):
    path = record(tmp_path / "a.h264", 4, draw=counter, tracks=[])
    assert counts(cut(tmp_path, (indexed(path), 2, 3)).frames) == counts(play(path).frames[50:75])


def test_mixed_sources_stay_in_step_and_in_shape(tmp_path):
    wide = indexed(record(tmp_path / "wide.mp4", size=(256, 144)))
    square = indexed(
        record(tmp_path / "square.mkv", size=(96, 96), rate=50, tracks=[Track(codec="flac", layout="5.1")])
    )
    mute = indexed(record(tmp_path / "mute.mp4", tracks=[]))
    radio = indexed(record(tmp_path / "radio.flac", codec=None, tracks=[Track(codec="flac")]))
    reel = cut(tmp_path, *((video, 0.6, 1.6) for video in (wide, square, mute, radio, wide)))
    assert (reel.recording.width, reel.recording.frame_rate, len(reel.frames)) == (256, (25, 1), 125)
    assert reel.flashes == pytest.approx([0.4, 1.4, 2.4, 4.4])
    assert reel.beeps == pytest.approx([0.4, 1.4, 3.4, 4.4], abs=0.005)
    assert square_in(reel.frames[25])[2:] == pytest.approx((36, 36), abs=2)


def test_sound_is_broadcast_stereo_from_the_indexed_track(tmp_path):
    def left_only(times):
        return np.stack([tone(12 * times), silence(times)])

    path = record(tmp_path / "a.mov", tracks=[Track(), Track(left_only, "pcm_s16le", "stereo")])
    cut(tmp_path, (indexed(path, '{"audio_track": 2}'), 1, 2))
    with av.open(tmp_path / "out.mp4") as file:
        left, right = np.hstack([sound.to_ndarray() for sound in file.decode(audio=0)])[:, :48_000]
    assert np.abs(np.fft.rfft(left)).argmax() == 12_000
    assert (left.std(), right.std()) == pytest.approx((0.3 / 2**0.5, 0), abs=0.02)


def test_a_held_picture_stays_until_the_next_and_the_size_can_be_capped(tmp_path):
    path = record(tmp_path / "a.mkv", 8, draw=counter, keep=lambda time: not 2 < time < 7)
    whole, part = counts(play(path).frames), cut(tmp_path, (indexed(path), 6, 7.08))
    assert counts(part.frames) == [whole[50]] * 25 + whole[51:53]
    assert counts(cut(tmp_path, (indexed(path), 2.6, 3)).frames) == [whole[50]] * 10
    assert cut(tmp_path, (indexed(path), 0, 1), max_height=36).recording.width == 64
