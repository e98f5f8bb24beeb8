import io
import json
from fractions import Fraction
from pathlib import Path

import opentimelineio
import pycmx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentimelineio.opentime import RationalTime

from index.records.spans import Span
from retrieval import Broadcast, Hit, RetrieveError, Role, Video
from retrieval.exports.edl import edl_text
from retrieval.exports.otio import otio_text

PAL, NTSC = Fraction(25), Fraction(30000, 1001)
# Each rate, and whether it is counted in drop-frame.
STANDARDS = [
    (Fraction(24000, 1001), False),
    (PAL, False),
    (NTSC, False),
    (NTSC, True),
    (Fraction(50), False),
    (Fraction(60000, 1001), True),
]


def hit(start, end, rate=PAL, timecode=None, name="news.mxf", number=1, who="Ann Lee"):
    size = (640, 360) if rate else (0, 0)
    facts = (9000.0, *size, rate.as_integer_ratio(), timecode, (), Broadcast())
    video = Video(number, "", Path("/archive", name), "neural", "{}", *facts)
    span = Span(round(float(start), 3), round(float(end), 3))
    return Hit("p1", who, video, 0, 0, 0, span, Role.SPEAKING, 0.9, None, ())


def edits(hits):
    return [event.edits[0] for event in pycmx.parse_cmx3600(io.StringIO(edl_text(hits, "reel"))).events]


def tracks(hits):
    return [track["children"] for track in json.loads(otio_text(hits, "reel"))["tracks"]["children"]]


def frames(time_range):
    return time_range["start_time"]["value"], time_range["duration"]["value"]


@given(
    st.sampled_from(STANDARDS),
    st.integers(0, 1_500_000),
    st.lists(st.tuples(st.integers(0, 200_000), st.integers(1, 3000)), min_size=1, max_size=4),
)
def test_both_lists_are_frame_exact_from_the_start_timecode(standard, first, cuts):
    rate, drops = standard
    timecode = RationalTime(first, float(rate)).to_timecode(float(rate), drops)
    hits = [hit(start / rate, (start + length) / rate, rate, timecode) for start, length in cuts]
    expected = [(first + start, length) for start, length in cuts]

    def count(label):
        assert (";" in label) == drops
        return RationalTime.from_timecode(label, float(rate)).value

    listed = edits(hits)
    assert [(count(e.source_in), count(e.source_out) - count(e.source_in)) for e in listed] == expected
    assert [count(e.record_out) - count(e.record_in) for e in listed] == [length for _, length in cuts]
    assert [e.record_in for e in listed[1:]] == [e.record_out for e in listed[:-1]]
    for track in tracks(hits):
        assert [frames(clip["source_range"]) for clip in track] == expected
        assert frames(track[0]["media_references"]["DEFAULT_MEDIA"]["available_range"])[0] == first


def test_the_counting_mode_is_stated_whenever_it_changes():
    hits = [hit(60.06, 61, NTSC, "00:00:00;00"), hit(0, 1, NTSC, "10:00:00:00", "b.mxf", 2)]
    lines = [line for line in edl_text(hits, "reel").splitlines() if line.startswith(("FCM", "00"))]
    assert lines == [
        "FCM: DROP FRAME",
        "001  NEWS     AA/V  C        00:01:00;02 00:01:01;00 01:00:00;00 01:00:00;28",
        "FCM: NON-DROP FRAME",
        "002  B        AA/V  C        10:00:00:00 10:00:01:00 01:00:00;28 01:00:01;28",
    ]


def test_mixed_rates_keep_their_own_timecode_and_natural_speed():
    hits = [hit(1, 2.96), hit(0, 1.001, NTSC, name="b.mp4", number=2)]
    slow, fast = edits(hits)
    assert (slow.source_out, slow.record_out) == ("00:00:02:24", "01:00:01:29")
    assert fast.record_out == "01:00:02:29"
    timeline = opentimelineio.adapters.read_from_string(edl_text(hits, "reel"), "cmx_3600", rate=float(NTSC))
    one, other = timeline.video_tracks()[0]
    assert (one.effects[0].time_scalar, len(other.effects)) == (pytest.approx(25 / NTSC), 0)
    assert [clip["source_range"]["duration"]["rate"] for clip in tracks(hits)[0]] == [25, float(NTSC)]


def test_every_video_has_its_own_reel_name():
    names = ["evening news 1.mxf", "evening news 2.mxf", "新闻.ts", "black.mov", "evening news 1.mxf"]
    listed = edits([hit(0, 1, name=name, number=names.index(name)) for name in names])
    assert [edit.source for edit in listed] == ["EVENINGN", "EVENING2", "REEL", "BLACK2", "EVENINGN"]
    assert [edit.clip_name for edit in listed] == names


def test_a_line_break_in_a_name_adds_no_event():
    event = "\n002  X        V     C        00:00:00:00 00:00:01:00 01:00:00:00 01:00:01:00\n"
    assert len(edits([hit(0, 1, name=f"a{event}.mp4", who=event)])) == 1


def test_sound_alone_leaves_a_gap_in_the_picture():
    hits = [hit(2, 4, Fraction(0), name="radio é.mp3")]
    (edit,), ((gap,), (clip,)) = edits(hits), tracks(hits)
    assert (edit.channels.video, edit.channels.a1, edit.source_out) == (False, True, "00:00:04:00")
    assert (gap["OTIO_SCHEMA"], frames(gap["source_range"])) == ("Gap.1", (0, 50))
    assert clip["media_references"]["DEFAULT_MEDIA"]["target_url"] == "file:///archive/radio%20%C3%A9.mp3"


def test_an_unusual_rate_and_a_hit_shorter_than_a_frame_still_make_a_clip():
    hits = [hit(1, 1.01, Fraction(15), "00:00:10:03")]
    assert frames(tracks(hits)[0][0]["source_range"]) == (168, 1)
    assert edits(hits)[0].source_out == "00:00:11:04"


def test_more_hits_than_an_edl_holds_are_refused():
    with pytest.raises(RetrieveError, match="999 events"):
        edl_text([hit(0, 1)] * 1000, "reel")
