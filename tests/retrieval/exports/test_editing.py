import io
import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import opentimelineio
import pycmx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentimelineio.opentime import RationalTime

from index.records.spans import Span, subtract, total
from retrieval import Broadcast, Cutting, Hit, Quote, RetrieveError, Role, Video
from retrieval.exports.editing.clips import Clip, clips_of
from retrieval.exports.editing.edl import edl_texts
from retrieval.exports.editing.otio import otio_text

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


def clips(hits):
    return [Clip(each.span, (each,)) for each in hits]


def edl_text(hits, title):
    (text,) = edl_texts(clips(hits), title)
    return text


def edits(hits):
    return [event.edits[0] for event in pycmx.parse_cmx3600(io.StringIO(edl_text(hits, "reel"))).events]


def tracks(hits):
    return [track["children"] for track in json.loads(otio_text(clips(hits), "reel"))["tracks"]["children"]]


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


@pytest.mark.parametrize(
    ("rates", "listed"),
    [
        ((PAL, NTSC), NTSC),
        ((Fraction(50), PAL, Fraction(24000, 1001)), 50),
        ((Fraction(120),), 60),
        ((Fraction(120000, 1001), PAL), 2 * NTSC),
        ((Fraction(100), Fraction(0)), 50),
        ((Fraction(15), Fraction(2953, 100)), 30),
    ],
)
@given(start=st.integers(0, 8_000_000), length=st.integers(100, 90_000))
def test_any_mix_of_rates_reads_back_at_the_same_times_and_natural_speed(rates, listed, start, length):
    hits = [hit(start / 1000, (start + length) / 1000, rate, number=n) for n, rate in enumerate(rates)]
    timeline = opentimelineio.adapters.read_from_string(
        edl_text(hits, "reel"), "cmx_3600", rate=float(listed)
    )
    read = list(timeline.audio_tracks()[0])
    assert len(read) == len(hits)
    for clip in read:
        times = clip.source_range.start_time.to_seconds(), clip.source_range.duration.to_seconds()
        assert times == pytest.approx((start / 1000, length / 1000), abs=float(1.01 / listed))
        assert not clip.effects


def test_a_source_at_another_rate_keeps_its_start_timecode_and_says_its_own():
    hits = [hit(1, 2.96, PAL, "10:00:00:00"), hit(0, 1.001, NTSC, name="b.mp4", number=2)]
    assert [(e.source_in, e.source_out) for e in edits(hits)] == [
        ("10:00:01;00", "10:00:02;29"),
        ("00:00:00:00", "00:00:01:00"),
    ]
    assert "10:00:01:00 10:00:02:24 AT 25 FPS, LIST AT 29.97 FPS" in edl_text(hits, "reel")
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
    assert edits(hits)[0].source_out == "00:00:11:07"


def test_more_hits_than_an_edl_holds_go_into_numbered_lists(library, tmp_path):
    hits = [hit(2 * n, 2 * n + 1) for n in range(1001)]
    (tmp_path / "cut-2.edl").write_text("mine")
    with pytest.raises(RetrieveError, match="exists already"):
        library.export_hits(hits, tmp_path / "cut.edl")
    assert [path.name for path in tmp_path.glob("*.edl")] == ["cut-2.edl"]

    files = library.export_hits(hits, tmp_path / "cut.edl", force=True)
    lists = [list(pycmx.parse_cmx3600(io.StringIO(file.read_text())).events) for file in files]
    assert [(file.name, len(own)) for file, own in zip(files, lists, strict=True)] == [
        ("cut-1.edl", 999),
        ("cut-2.edl", 2),
    ]
    assert (lists[1][0].number, lists[1][0].edits[0].source_in) == (1, "00:33:18:00")


def spans(hits, **cutting):
    return [(clip.span.start, clip.span.end) for clip in clips_of(hits, Cutting(**cutting))]


def test_a_cut_runs_in_programme_order_unless_another_was_chosen():
    hits = [hit(20, 30), hit(5, 6, name="a.mxf", number=2), hit(0, 10), hit(10, 20)]
    assert spans(hits) == [(20, 30), (5, 6), (0, 10), (10, 20)]
    hits = [replace(each, score=1 - n / 10) for n, each in enumerate(hits)]
    assert spans(hits) == [(5, 6), (0, 10), (10, 20), (20, 30)]
    assert spans(hits, keep_order=True) == [(20, 30), (5, 6), (0, 10), (10, 20)]
    assert spans(hits, join=True, keep_order=True) == [(0, 30), (5, 6)]


def test_handles_stay_within_the_file():
    assert spans([hit(1, 5), hit(8998, 8999)], handles=2) == [(0, 7), (8996, 9000)]


def test_a_quote_is_cut_whole_and_once_but_a_logo_only_with_its_hit():
    said, logo = Quote(Span(58, 62), "words"), Quote(Span(0, 9000), "logo", shown=True)
    assert spans([replace(each, quotes=(said,)) for each in (hit(0, 60), hit(60, 120))]) == [(58, 62)]
    assert spans([replace(hit(60, 120), quotes=(logo,))]) == [(60, 120)]


@given(
    st.lists(st.tuples(st.integers(0, 400), st.integers(1, 60)), min_size=1, max_size=12),
    st.sampled_from([0, 0.5, 3]),
    st.booleans(),
    st.booleans(),
)
def test_a_cut_has_all_that_was_found_and_nothing_twice(places, handles, join, keep_order):
    hits = [hit(start / 4, (start + length) / 4) for start, length in places]
    cut = [clip.span for clip in clips_of(hits, Cutting(join, handles, keep_order))]
    wanted = [Span(max(0, each.span.start - handles), each.span.end + handles) for each in hits]
    assert sum(span.seconds for span in cut) == total(cut)
    assert not subtract(wanted, cut)
    assert all(join and extra.seconds < 1 for extra in subtract(cut, wanted))
