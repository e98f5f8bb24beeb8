import os
import select
import socket
from fractions import Fraction
from pathlib import Path

import pytest

from index.errors import RetrieveError
from retrieval.media.reader import Media
from tests.retrieval.media.recordings import play, record


@pytest.mark.parametrize("name", ["two words.MP4", "é 東京.mp4", "rtp:10:30.mp4", "100%d%20.mp4", "-a.mp4"])
def test_any_file_name_opens(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert len(play(record(Path(name), 0.2)).frames) == 5


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (Path.touch, "is empty"),
        (Path.mkdir, "not a regular file"),
        (os.mkfifo, "not a regular file"),
        (lambda path: path.symlink_to(path), "symbolic links"),
        (lambda path: path.write_text("Minutes of the meeting\n" * 50), "not a video or sound file"),
    ],
)
def test_unreadable_file_is_named_with_the_cause(tmp_path, make, cause):
    make(tmp_path / "a.mp4")
    with pytest.raises(RetrieveError, match=rf"a\.mp4: .*{cause}"):
        Media(tmp_path / "a.mp4")


@pytest.mark.parametrize("name", ["list.mp4", "list.ts", "list.m3u8"])
@pytest.mark.parametrize(
    "playlist",
    [
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile '{}'\n",
    ],
)
def test_playlist_opens_no_other_file_or_address(tmp_path, name, playlist):
    record(tmp_path / "other.ts", 1)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for target in ("other.ts", f"http://127.0.0.1:{listener.getsockname()[1]}/other.ts"):
            (tmp_path / name).write_text(playlist.format(target))
            with pytest.raises(RetrieveError, match="a playlist"):
                Media(tmp_path / name)
        assert select.select([listener], [], [], 0)[0] == []


def test_recording_past_the_length_limit_is_refused_on_opening(tmp_path):
    path = record(tmp_path / "a.mkv", 30 * 3600, rate=Fraction(1, 3600), codec="ffv1", tracks=())
    with pytest.raises(RetrieveError, match="limit of 25 hours"):
        Media(path)


def test_picture_past_the_size_limit_is_refused_on_opening(tmp_path):
    (tmp_path / "a.y4m").write_bytes(b"YUV4MPEG2 W10000 H10000 F25:1 C420\nFRAME\n")
    with pytest.raises(RetrieveError, match=r"10000x10000.*limit"):
        Media(tmp_path / "a.y4m")
