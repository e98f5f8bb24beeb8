import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.records.spans import Span
from retrieval.media.frame import Frame
from retrieval.media.seeking import decode_stretch
from retrieval.media.transport.tables import PROGRAMME_MAP, SERVICES, Table, names_in, streams_in
from tests.retrieval.media.recordings import Track, join, play, record

MOVED = {"mpegts_start_pid": "600"}
ANOTHER_PROGRAMME = MOVED | {"mpegts_service_id": "7", "mpegts_pmt_start_pid": "4200"}


def named(name):
    def prepare(file, _):
        file.metadata["service_name"] = name
        return ()

    return prepare


@pytest.mark.parametrize(
    "change",
    [
        {"muxing": MOVED},
        {"muxing": MOVED | {"tables_version": "1"}, "start": 3},
        {"muxing": ANOTHER_PROGRAMME},
        {"codec": "mpeg2video"},
        {"tracks": [Track(codec="ac3")]},
    ],
    ids=["streams", "streams on one clock", "programme", "picture codec", "sound codec"],
)
def test_a_stream_is_followed_to_other_ids_and_back(tmp_path, caplog, change):
    first, second = record(tmp_path / "1.ts"), record(tmp_path / "2.ts", **change)
    played = play(path := join(tmp_path / "a.ts", first, second, first))
    assert played.flashes == pytest.approx([1, 2, 4, 5, 7, 8], abs=0.2)
    assert played.beeps == pytest.approx(played.flashes, abs=0.03)
    assert (len(played.frames), played.recording.lost, caplog.text) == (pytest.approx(225, abs=2), (), "")
    pieces = list(decode_stretch(path, Span(4, 8), played.recording.seconds))
    shown = [piece.time for piece in pieces if isinstance(piece, Frame) and 4 <= piece.time <= 8]
    assert shown == pytest.approx([frame.time for frame in played.frames if 4 <= frame.time <= 8], abs=0.001)


def test_a_second_programme_is_left_out_with_a_notice(tmp_path, caplog):
    small = record(tmp_path / "1.ts", size=(64, 36), tracks=[Track(lambda t: 0 * t)], prepare=named("Small"))
    large = record(tmp_path / "2.ts", muxing=ANOTHER_PROGRAMME, prepare=named("Large"))
    packets = [
        (at / len(data), data[at : at + 188])
        for data in (small.read_bytes(), large.read_bytes())
        for at in range(0, len(data), 188)
    ]
    (tmp_path / "a.ts").write_bytes(b"".join(packet for _, packet in sorted(packets, key=lambda p: p[0])))
    played = play(tmp_path / "a.ts")
    assert (played.recording.width, played.recording.tags["service_name"]) == (128, "Large")
    assert played.beeps == pytest.approx([1, 2], abs=0.05)
    assert "more than one programme" in caplog.text


@pytest.mark.parametrize("suffix", ["ts", "m2ts"])
@pytest.mark.parametrize("name", ["Channel Nine", "Первый канал"])
def test_the_service_names_the_channel(tmp_path, suffix, name):
    assert (
        play(record(tmp_path / f"a.{suffix}", 1, prepare=named(name))).recording.tags["service_name"] == name
    )


def test_a_name_in_dvbs_own_letters_is_read():
    name = b"\x86T\xc2el\xc2e\x87 5"
    descriptor = bytes([0x48, 3 + len(name), 1, 0, len(name)]) + name
    assert names_in(Table(0, SERVICES, 1, bytes([0, 0, 0, 0, 7, 0, 0, len(descriptor)]) + descriptor)) == {
        7: "Télé 5"
    }


@given(st.binary(max_size=40))
def test_any_table_is_read_without_an_error(body):
    assert all(0 <= pid < 8192 for pid in streams_in(Table(0, PROGRAMME_MAP, 1, body)))
    entry = bytes([0, 0, 0, 0, 7, 0, 0, len(body) + 1, 0x48]) + body
    assert all(name.isprintable() for name in names_in(Table(0, SERVICES, 1, entry)).values())
