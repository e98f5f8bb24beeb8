from fractions import Fraction

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.errors import RetrieveError
from retrieval.names.utterances import find_utterances
from retrieval.options import Options
from retrieval.sidecars.subtitles.cues import without_repeats
from retrieval.sidecars.subtitles.files import read_cues, track_cues
from retrieval.sidecars.subtitles.times import seconds_of
from retrieval.sidecars.subtitles.tracks import sidecar_tracks
from tests.retrieval.media.recordings import play, record

SAID = [(1, 3, "René Vasseur", "Fish & chips, twice."), (3, 5, "Ann Lee", "Of course.")]
SRT = """\
1
00:00:01,000 --> 00:00:03,000
{\\an8}>> RENÉ VASSEUR: <i>Fish & chips,</i>
twice.

2
00:00:03,000 --> 00:00:05,000
[Ann Lee] Of course.
"""
VTT = """\
WEBVTT

STYLE
::cue { color: white }

00:01.000 --> 00:03.000 align:start
<v.loud René Vasseur>Fish &amp; <00:02.000><c>chips,</c>
twice.</v>

NOTE checked on Monday

second
00:00:03.000 --> 00:00:05.000
<v Ann Lee>Of course.
"""
ASS = """\
[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:03.00,0:00:05.00,Default,Ann Lee,0,0,0,,Of course.
Comment: 0,0:00:00.00,0:00:09.00,Default,,0,0,0,,checked on Monday
Dialogue: 0,0:00:01.00,0:00:03.00,Default,René Vasseur,0,0,0,,{\\i1}Fish & chips,\\Ntwice.
"""
TTML = """\
<?xml version="1.0" encoding="UTF-8"?>
<tt xmlns="http://www.w3.org/ns/ttml" xmlns:ttm="http://www.w3.org/ns/ttml#metadata"
    xmlns:ttp="http://www.w3.org/ns/ttml#parameter" ttp:frameRate="25" ttp:tickRate="1000">
  <head><metadata>
    <ttm:agent xml:id="a" type="person"><ttm:name type="full">René Vasseur</ttm:name></ttm:agent>
    <ttm:agent xml:id="b"><ttm:name type="family">Lee</ttm:name>
      <ttm:name type="given">Ann</ttm:name></ttm:agent>
  </metadata></head>
  <body><div begin="0.6s" ttm:agent="a">
    <p begin="00:00:00:10" dur="50f">Fish &amp;
      <span>chips,</span><br/>twice.</p>
    <p><span ttm:agent="b" begin="2400t" end="00:00:04.400">Of course.</span></p>
  </div></body>
</tt>
"""
JSON = """\
{"segments": [
{"start": 1.0, "end": 3, "text": " Fish & chips, twice.", "speaker": "René Vasseur"},
{"start": "00:00:03,000", "end": "5.0", "text": " Of course.", "speaker": "Ann Lee"}]}
"""
FILES = {"json": JSON, "srt": SRT, "vtt": VTT, "ass": ASS, "ttml": TTML}
ROLL_UP = {1: ">> ANN LEE: GOOD EVENING", 2: "AND WELCOME.", 3: ">> REPORTER: THANKS."}


def said_in(cues):
    return [
        (round(each.span.start, 3), round(each.span.end, 3), each.label and each.label.name, each.text)
        for each in find_utterances(without_repeats(cues))
    ]


def read(folder, suffix, content, encoding="utf-8"):
    (folder / f"a.{suffix}").write_bytes(content.encode(encoding))
    return read_cues(folder / f"a.{suffix}", "cp1252")


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", " \r")])
@pytest.mark.parametrize("suffix", FILES)
def test_every_format_gives_the_same_words_and_speakers(tmp_path, suffix, encoding, line_end):
    assert said_in(read(tmp_path, suffix, "\n" + FILES[suffix].replace("\n", line_end), encoding)) == SAID


@pytest.mark.parametrize(
    ("suffix", "right", "wrong", "line"),
    [
        ("srt", "00:00:05,000", "00:00:0x,000", 7),
        ("srt", "00:00:05,000", "00:00:02,000", 7),
        ("srt", "00:00:03,000 --> 00:00:05,000", "half past three", 7),
        ("vtt", "00:03.000 align", "soon align", 6),
        ("ass", "0:00:05.00", "0:00", 6),
        ("ttml", "50f", "fifty", 10),
        ("ttml", 'dur="50f"', 'end="0.1s"', 10),
    ],
)
def test_a_faulty_cue_is_skipped_and_its_line_given(tmp_path, caplog, suffix, right, wrong, line):
    said = said_in(read(tmp_path, suffix, FILES[suffix].replace(right, wrong)))
    assert said in ([SAID[0]], [SAID[1]])
    assert f"a.{suffix}, line {line}: skipped" in caplog.text


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("</span><br/>", "<br>"),
        ("&amp;", "&"),
        ("chips,", "<![CDATA[chips,]]>"),
        ("twice.", 'twice.<span tts:ruby="text">furigana</span>'),
        ("<tt ", '<!DOCTYPE tt [<!ENTITY a SYSTEM "other.txt">]><tt '),
        ('ttp:tickRate="1000"', 'ttp:subFrameRate="40"'),
    ],
)
def test_ttml_is_read_however_it_was_edited(tmp_path, right, wrong):
    assert said_in(read(tmp_path, "ttml", TTML.replace(right, wrong))) == SAID


def spans_and_text(cues):
    return [(*(round(t, 2) for t in (c.span.start, c.span.end)), *(x.text for x in c.lines)) for c in cues]


def test_a_ttml_sequence_plays_its_cues_one_after_another(tmp_path):
    cues = '<p dur="2s">a</p> <p dur="1s"/> <p begin="1s" end="3s">b</p> <p dur="1s">c</p>'
    ttml = f'<tt><body><div begin="10s" timeContainer="seq">{cues}</div></body></tt>'
    assert spans_and_text(read(tmp_path, "ttml", ttml)) == [(10, 12, "a"), (14, 16, "b"), (16, 17, "c")]


@pytest.mark.parametrize("timecode", [None, "10:00:00:00"])
def test_non_drop_timecode_runs_slow_from_the_programmes_start(tmp_path, timecode):
    rate = 'ttp:timeBase="smpte" ttp:frameRate="24" ttp:frameRateMultiplier="1000 1001"'
    cues = "".join(f'<p begin="{at}:00" end="{at}:12">a</p>' for at in ("00:00:00", "10:00:05", "11:00:00"))
    (tmp_path / "a.ttml").write_text(f"<tt {rate}><body>{cues}</body></tt>")
    starts = [cue.span.start for cue in read_cues(tmp_path / "a.ttml", timecode=timecode)]
    assert starts == pytest.approx([0, 36_005.005, 39_603.6], abs=0.001)


@pytest.mark.parametrize(
    "timing",
    [
        "0:1:2.5 --> 0:1:4.0",
        "01:02.500 --> 01:04.000",
        "00:01:02,5000000 --> 00:01:04",
        "00:01:02:500 -> 00:01:04:000",
        "62.5-->64.0",
        "0:01:02.500,0:01:04.000",
    ],
)
@pytest.mark.parametrize("head", ["1", "WEBVTT\n"])
def test_times_are_read_as_tools_write_them(tmp_path, head, timing):
    assert spans_and_text(read(tmp_path, "srt", f"{head}\n{timing}\nHello")) == [(62.5, 64, "Hello")]


@given(st.integers(0, 10**8), st.sampled_from(",."))
def test_a_clock_time_equals_its_milliseconds(ms, mark):
    assert (
        seconds_of(f"{ms // 3600000}:{ms // 60000 % 60}:{ms // 1000 % 60}{mark}{ms % 1000:03}") == ms / 1000
    )


@pytest.mark.parametrize("head", ["WEBVTT\n\n", ""])
def test_spaces_numbers_and_ruby_in_a_cue(tmp_path, head):
    texts = " \nIt was in\n2019", "<ruby>漢<rp>(</rp><rt>かん</rt>字<rt>じ</ruby>です", "7", "10 -> 20"
    blocks = (f"{n}\n00:00:0{n}.000 --> 00:00:0{n}.500\n{text}\n\n" for n, text in enumerate(texts, 1))
    lines = [found[2:] for found in spans_and_text(read(tmp_path, "vtt", head + "".join(blocks)))]
    assert lines == [("It was in", "2019"), ("漢字です",), ("7",), ("10 -> 20",)]


def test_ebu_stl_is_read_without_its_comments_or_its_faulty_cues(tmp_path, caplog):
    def block(number, start, end, text, comment=0):
        times = bytes([10, 0, start, 0, 10, 0, end, 12])
        return bytes([0, number, 0, 255, 0, *times, 20, 2, comment]) + text.ljust(112, b"\x8f")

    blocks = [
        block(1, 5, 6, b"\x0d\x0b\x0bRen\xc2e is\x0a\x0a\x8a\x8a\x0d\x0b\x0bhere."),
        block(2, 7, 8, b"Check this.", comment=1),
        block(3, 9, 2, b"Backwards."),
        block(4, 1, 2, b"Earlier."),
    ]
    (tmp_path / "a.stl").write_bytes(b"850STL25.0110009".ljust(1024) + b"".join(blocks))
    expected = [(36_005, 36_006.48, "René is", "here."), (36_001, 36_002.48, "Earlier.")]
    assert spans_and_text(read_cues(tmp_path / "a.stl")) == expected
    assert "subtitle 3: skipped" in caplog.text


def test_a_sidecar_that_cannot_be_read_leaves_the_others(tmp_path, caplog):
    (tmp_path / "a.vtt").write_bytes(bytes(range(32)) * 9)
    (tmp_path / "a.en.srt").write_text(SRT, "utf-8")
    assert [said_in(track.cues) for track in sidecar_tracks(tmp_path / "a.mp4", Options())] == [SAID]
    assert "a.vtt" in caplog.text


@given(
    st.sampled_from(list(FILES)),
    st.integers(0, 700),
    st.integers(0, 20),
    st.text("09:.,<>/[]{}-\n a", max_size=6),
)
def test_any_edit_gives_cues_or_a_message(tmp_path_factory, suffix, place, length, typed):
    content = FILES[suffix]
    place %= len(content)
    try:
        cues = read(
            tmp_path_factory.getbasetemp(), suffix, content[:place] + typed + content[place + length :]
        )
    except RetrieveError as error:
        assert "\n" not in str(error)
    else:
        assert all(each.text and each.span.seconds >= 0 for each in find_utterances(without_repeats(cues)))


def test_xml_that_is_not_subtitles_is_passed_over(tmp_path):
    assert read(tmp_path, "xml", "<clip><title>News</title></clip>") == []


@pytest.mark.parametrize("suffix", ["srt", "vtt", "ass"])
def test_subtitles_inside_a_video_keep_their_speakers(tmp_path, suffix):
    source = tmp_path / f"source.{suffix}"
    source.write_text(FILES[suffix], "utf-8")

    with av.open(source) as subtitles:

        def add_track(file, _):
            stream = file.add_stream_from_template(subtitles.streams[0])
            for packet in subtitles.demux():
                if packet.size:
                    packet.stream = stream
                    yield packet

        played = play(record(tmp_path / "a.mkv", 3, tracks=(), prepare=add_track))
    assert said_in(track_cues(played.text_tracks[0])) == SAID
    assert played.recording.lost == ()


def caption_codes(line, channel=1):
    """Roll up two rows, return, then the text, each byte with odd parity."""
    data = (
        b"\x14\x25\x14\x2d\x14\x70".replace(b"\x14", b"\x14" if channel == 1 else b"\x1c")
        + line.encode()
        + bytes(len(line) % 2)
    )
    data = bytes(byte | 0x80 * (byte.bit_count() % 2 == 0) for byte in data)
    return [data[at : at + 2] for at in range(0, len(data), 2)]


def assert_rolled_up(cues):
    said = said_in(cues)
    assert [each[2:] for each in said] == [
        ("Ann Lee", "GOOD EVENING"),
        (None, "AND WELCOME."),
        (None, "THANKS."),
    ]
    assert [each[0] for each in said] == pytest.approx(list(ROLL_UP), abs=0.15)


def test_closed_captions_beside_the_video_are_read(tmp_path):
    lines = [
        f"00:00:0{time};00  {b''.join(caption_codes(text)).hex(' ', 2)}" for time, text in ROLL_UP.items()
    ]
    assert_rolled_up(read(tmp_path, "scc", "\n".join(["Scenarist_SCC V1.0", *lines])))


@pytest.mark.parametrize(("mark", "start"), [(";", 3540), (":", 3543.54)])
def test_scc_keeps_time_for_an_hour_and_leaves_the_second_channel_out(tmp_path, mark, start):
    codes = b"".join(caption_codes("HELLO") + caption_codes("HOLA", channel=2)).hex(" ", 2)
    lines = [f"00:{minute}:00{mark}00\t{codes}" for minute in ("00", "01", "59")]
    cues = read(tmp_path, "scc", "\n".join(["Scenarist_SCC V1.0", *lines]))
    assert {line.text for cue in cues for line in cue.lines} == {"HELLO"}
    assert cues[-1].span.start == pytest.approx(start, abs=0.15)


def test_closed_captions_in_the_picture_are_read(tmp_path):
    codes = {
        30 * time + n: code for time, line in ROLL_UP.items() for n, code in enumerate(caption_codes(line))
    }
    plain = record(tmp_path / "plain.ts", 4, rate=Fraction(30), codec="mpeg2video", tracks=())
    with av.open(plain) as source, av.open(tmp_path / "a.ts", "w") as target:
        stream = target.add_stream_from_template(source.streams[0])
        for number, packet in enumerate(packet for packet in source.demux() if packet.size):
            # ATSC user data with one triplet goes before the picture's first slice.
            user_data = b"\0\0\1\xb2GA94\x03\x41\xff\xfc" + codes.get(number, b"\x80\x80") + b"\xff"
            captioned = av.Packet(bytes(packet).replace(b"\0\0\1\1", user_data + b"\0\0\1\1", 1))
            captioned.pts, captioned.dts, captioned.time_base = packet.pts, packet.dts, packet.time_base
            captioned.stream = stream
            target.mux(captioned)
    assert_rolled_up(track_cues(play(tmp_path / "a.ts").text_tracks[0]))
