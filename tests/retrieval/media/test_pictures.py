from fractions import Fraction

import av
import numpy as np
import pytest
from av.codec.context import Flags
from av.stream import Disposition

from index.records.spans import Span
from retrieval.media.seeking import decode_stretch
from tests.retrieval.media.recordings import Track, join, play, record, scene, square_in

SQUARE = pytest.approx((9, 9, 18, 18), abs=1)


def with_pixel_aspect(aspect):
    def prepare(_, video):
        video.codec_context.sample_aspect_ratio = aspect
        return ()

    return {"prepare": prepare, "draw": lambda *where: scene(*where, aspect)}


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv422p", "yuv422p10le", "gray", "bgr0", "yuv411p"])
def test_any_pixel_format_gives_the_same_picture(tmp_path, pixels):
    frame = play(record(tmp_path / "a.mkv", 0.2, codec="ffv1", pixels=pixels, tracks=())).frames[0]
    assert square_in(frame) == SQUARE
    assert frame.colour(128, 72)[60, 100].tolist() == pytest.approx([60] * 3, abs=4)


def test_full_range_pictures_keep_their_shades(tmp_path):
    frame = play(record(tmp_path / "a.avi", 0.2, codec="mjpeg", pixels="yuvj420p", tracks=())).frames[0]
    assert frame.colour(128, 72)[60, 100].tolist() == pytest.approx([60] * 3, abs=4)


@pytest.mark.parametrize("suffix", ["mp4", "ts", "mkv"])
def test_anamorphic_pixels_become_square(tmp_path, suffix):
    played = play(record(tmp_path / f"a.{suffix}", 0.4, (96, 72), **with_pixel_aspect(Fraction(4, 3))))
    assert (played.recording.width, played.recording.height) == (128, 72)
    assert square_in(played.frames[0]) == SQUARE
    shown = next(decode_stretch(tmp_path / f"a.{suffix}", Span(0, 0.4), 0.4, with_sound=False))
    assert shown.luma.shape == (72, 128)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_picture_is_turned_upright(tmp_path, turns, mirrored):
    def stored(time, *_):
        upright = scene(time, 128, 72)
        return np.ascontiguousarray(np.rot90(upright[:, ::-1] if mirrored else upright, -turns))

    def prepare(_, video):
        video.set_display_rotation(90 * turns, hflip=mirrored)
        return ()

    size = (72, 128) if turns % 2 else (128, 72)
    played = play(record(tmp_path / "a.mp4", 0.2, size, draw=stored, prepare=prepare))
    assert (played.recording.width, played.recording.height) == (128, 72)
    assert square_in(played.frames[0]) == SQUARE


@pytest.mark.parametrize(
    ("size", "aspect"), [((64, 48), 1), ((128, 72), Fraction(3, 4))], ids=["size", "pixel aspect"]
)
def test_change_of_shape_is_fitted_without_distortion(tmp_path, size, aspect):
    first = record(tmp_path / "1.ts", 2, start=10)
    second = record(tmp_path / "2.ts", 2, size, start=12, **with_pixel_aspect(Fraction(aspect)))
    played = play(join(tmp_path / "a.ts", first, second))
    assert {frame.luma.shape for frame in played.frames} == {(72, 128)}
    assert square_in(played.frames[-1]) == pytest.approx((16 + 9, 9, 18, 18), abs=2)
    assert played.flashes == pytest.approx([1, 3], abs=0.05)


def test_pictures_over_hd_are_shrunk(tmp_path):
    frame = play(record(tmp_path / "a.mp4", 0.08, (3840, 2160), tracks=())).frames[0]
    assert (frame.width, frame.height) == (1920, 1080)


def test_odd_sizes_lose_their_last_row_and_column(tmp_path):
    frame = play(record(tmp_path / "a.mkv", 0.2, (129, 73), codec="ffv1", tracks=())).frames[0]
    assert (frame.luma.shape, frame.blue.shape) == ((72, 128), (36, 64))


def test_interlaced_motion_leaves_no_comb(tmp_path):
    def fields(time, width, height):
        image = np.zeros((height, width, 3), np.uint8)
        for field in (0, 1):
            left = round(time * 400) + 8 * field
            image[field::2, left : left + 24] = 255
        return image

    def prepare(file, video):
        file.metadata["timecode"] = "10:00:00:00"
        video.codec_context.flags |= Flags.interlaced_dct
        video.bit_rate = 2_000_000
        return ()

    pcm = [Track(codec="pcm_s24le")]
    played = play(
        record(tmp_path / "a.mxf", 0.2, codec="mpeg2video", tracks=pcm, draw=fields, prepare=prepare)
    )
    assert [frame.time for frame in played.frames] == pytest.approx([0, 0.04, 0.08, 0.12, 0.16])
    analysed = played.frames[2]
    shown = list(decode_stretch(tmp_path / "a.mxf", Span(0, 0.2), 0.2, with_sound=False))[2]
    for picture in (shown.luma, analysed.field, *(analysed.grey(128, lines) for lines in (24, 72, 144))):
        assert np.abs(np.diff(picture[8:-8].astype(int), axis=0)).mean() < 3
    assert played.recording.timecode == "10:00:00:00"


def test_cover_art_is_no_picture(tmp_path):
    def cover(file, _):
        art = file.add_stream("mjpeg", 1)
        art.width, art.height, art.pix_fmt, art.disposition = 128, 72, "yuvj420p", Disposition.attached_pic
        return art.encode(av.VideoFrame.from_ndarray(scene(0, 128, 72), "bgr24")) + art.encode(None)

    played = play(record(tmp_path / "a.flac", codec=None, tracks=[Track(codec="flac")], prepare=cover))
    assert (played.frames, played.recording.width, played.recording.frame_rate) == ([], 0, (0, 1))
    assert played.beeps == pytest.approx([1, 2], abs=0.02)


@pytest.mark.parametrize("suffix", ["ts", "mkv", "mp4"])
def test_a_small_first_picture_does_not_set_the_size(tmp_path, suffix):
    parts = (
        record(tmp_path / "1.ts", 1, (32, 18), tracks=()),
        record(tmp_path / "2.ts", 3, start=1, tracks=()),
    )
    path = join(tmp_path / "joined.ts", *parts)
    with av.open(path) as source, av.open(tmp_path / f"a.{suffix}", "w") as target:
        stream = target.add_stream_from_template(source.streams[0])
        for number, packet in enumerate(packet for packet in source.demux() if packet.size):
            packet.stream, packet.pts, packet.dts = stream, packet.pts + 3600 * 3, 3600 * number
            target.mux(packet)
    played = play(tmp_path / f"a.{suffix}")
    assert {frame.luma.shape for frame in played.frames} == {(72, 128)}
    assert square_in(played.frames[-1]) == SQUARE


@pytest.mark.parametrize(
    ("size", "pixels", "tag", "yuv"),
    [
        ((128, 72), "yuv444p", 1, (63, 102, 240)),
        ((128, 72), "yuv444p", 9, (74, 97, 240)),
        ((128, 72), "yuv444p", 2, (81, 90, 240)),
        ((1280, 720), "yuv444p", 2, (63, 102, 240)),
        ((1280, 720), "yuv444p", 6, (81, 90, 240)),
        ((128, 72), "yuv440p", 1, (63, 102, 240)),
    ],
    ids=["709", "2020", "unstated SD", "unstated HD", "HD stated as 601", "converted"],
)
def test_red_is_red_by_the_streams_own_matrix(tmp_path, size, pixels, tag, yuv):
    with av.open(tmp_path / "a.mkv", "w") as file:
        video = file.add_stream("ffv1", 25)
        (video.width, video.height), video.pix_fmt, video.codec_context.colorspace = size, pixels, tag
        frame = av.VideoFrame(*size, pixels)
        for plane, value in zip(frame.planes, yuv, strict=True):
            plane.update(bytes([value]) * plane.buffer_size)
        file.mux([*video.encode(frame), *video.encode(None)])
    shown = next(decode_stretch(tmp_path / "a.mkv", Span(0, 0), 0.04))
    for frame in play(tmp_path / "a.mkv").frames[0], shown:
        assert frame.colour(8, 8)[4, 4].tolist() == pytest.approx([0, 0, 255], abs=3)
