import pytest

from tests.retrieval.media.recordings import Track, play, record


@pytest.mark.parametrize("suffix", ["ts", "mpg"])
@pytest.mark.parametrize(("written", "read"), [("09:59:30:12", "09:59:30:12"), ("00:00:00:00", None)])
def test_mpeg_pictures_give_the_timecode_if_it_was_set(tmp_path, suffix, written, read):
    path = record(
        tmp_path / f"a.{suffix}", 1, codec="mpeg2video", tracks=(), options={"gop_timecode": written}
    )
    assert play(path).recording.timecode == read


def test_a_broadcast_wave_file_counts_from_midnight(tmp_path):
    def prepare(file, _):
        file.metadata["time_reference"] = str(48_000 * 36_000 + 24_960)
        return ()

    pcm, bext = [Track(codec="pcm_s16le")], {"write_bext": "1"}
    path = record(tmp_path / "a.wav", 1, codec=None, tracks=pcm, prepare=prepare, muxing=bext)
    assert play(path).recording.timecode == "10:00:00:13"
