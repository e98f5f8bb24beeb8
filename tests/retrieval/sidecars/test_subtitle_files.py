from fractions import Fraction

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

from index.errors import RetrieveError
from retrieval.names.utterances import find_utterances
from retrieval.sidecars.subtitles.cues import without_repeats
from retrieval.sidecars.subtitles.files import read_cues, track_cues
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
FILES = {"srt": SRT, "vtt": VTT, "ass": ASS, "ttml": TTML}
ROLL_UP = {1: ">> ANN LEE: GOOD EVENING", 2: "AND WELCOME.", 3: ">> REPORTER: THANKS."}


def said_in(cues):
    return [
        (round(each.span.start, 3), round(each.span.end, 3), each.label and each.label.name, each.text)
        for each in find_utterances(without_repeats(cues))
    ]


def read(folder, suffix, content, encoding="utf-8"):
    (folder / f"a.{suffix}").write_bytes(content.encode(encoding))
    return read_cues(folder / f"a.{suffix}")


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
        ("ttml", "</span><br/>", "<br/>", 11),
        ("ttml", "<tt ", '<!DOCTYPE tt [<!ENTITY a SYSTEM "other.txt">]><tt ', 2),
    ],
)
def test_unreadable_line_is_reported_with_its_number(tmp_path, suffix, right, wrong, line):
    with pytest.raises(RetrieveError, match=rf"a\.{suffix}, line {line}: "):
        read(tmp_path, suffix, FILES[suffix].replace(right, wrong))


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


def caption_codes(line):
    """Roll up two rows, return, then the text, each byte with odd parity."""
    data = b"\x14\x25\x14\x2d\x14\x70" + line.encode() + bytes(len(line) % 2)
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
