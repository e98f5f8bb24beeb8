import base64
import csv
import html
import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
import webvtt
from pyannote.database.util import load_rttm

from retrieval import Order, Query
from retrieval.sidecars.speakers.rttm import read_rttm
from tests.made_up import part


@pytest.fixture
def hits_as(library, tmp_path):
    def export(suffix, **query):
        hits = library.query(None, Query(order=Order.DATE, **query))
        library.export_hits(hits, path := tmp_path / f"out{suffix}")
        return path

    return export


@pytest.fixture
def video_as(library, tmp_path):
    def export(suffix, video="evening news"):
        library.export_video(library.video(video), path := tmp_path / f"out{suffix}")
        return path

    return export


def turns_in(path):
    ((video, turns),) = load_rttm(path).items()
    return video, [(span.start, span.end, label) for span, _, label in turns.itertracks(yield_label=True)]


def test_json_holds_the_hits(hits_as):
    first, *others = json.loads(hits_as(".JSON").read_bytes())
    assert (first["name"], first["timecode"], len(others)) == ("Zoë O'Neil", "10:00:00:00", 3)


@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_is_a_formula_wherever_the_spreadsheet_splits(hits_as, delimiter):
    with hits_as(".csv", says="1").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
    assert any("SUM" in cell for cell in cells)
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_csv_is_marked_as_utf8_and_keeps_a_hit_on_one_line(hits_as):
    path = hits_as(".csv", says="fish")
    (row,) = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert (row["name"], row["end"], row["says"][-11:]) == ("Zoë O'Neil", "10.0", "--> tonight")


def test_the_contact_sheet_is_self_contained_and_shows_offline_videos(hits_as):
    tags, texts, page = [], [], HTMLParser()
    page.handle_starttag, page.handle_data = lambda tag, known: tags.append((tag, dict(known))), texts.append
    page.feed(hits_as(".html").read_text("utf-8"))
    links = [value for _, known in tags for key, value in known.items() if key in ("src", "href")]
    assert len(links) == 4
    assert base64.b64decode(links[0].removeprefix("data:image/jpeg;base64,")) == b"picture of a"
    assert sum(known.get("class") == "face" for _, known in tags) == 3
    assert "script" not in dict(tags)
    assert any("<script>alert(1)</script>" in text for text in texts)


def test_rttm_joins_speech_across_cuts_and_names_it(video_as):
    path = video_as(".rttm")
    assert turns_in(path) == ("evening_news", [(0, 20, "Zoë_O'Neil"), (20, 30, "Łukasz_Żak")])
    assert [turn.label for turn in read_rttm(path)] == ["Zoë_O'Neil", "Łukasz_Żak"]


def test_rttm_follows_a_split_and_tells_namesakes_apart(library, video_as):
    zoe = library.person("Zoë O'Neil")
    other = library.split(zoe.id, [hit for hit in library.query(zoe.id) if hit.shot == 1])
    library.name(other.id, "Zoë O'Neil")
    first, second, _ = turns_in(video_as(".rttm"))[1]
    assert (first, second) == ((0, 10, f"Zoë_O'Neil_({zoe.id})"), (10, 20, f"Zoë_O'Neil_({other.id})"))


def test_webvtt_gives_subtitles_their_voices_and_keeps_markup_as_text(video_as):
    first, second = webvtt.read(video_as(".vtt"))
    assert (first.voice, first.start, first.end) == ("Zoë O'Neil", "00:00:00.000", "00:00:03.500")
    assert html.unescape(first.raw_text.partition(">")[2]) == "Fish & <b>chips</b>\n--> tonight"
    assert (first.raw_text.count("<"), second.text) == (1, "=1+1")


def test_webvtt_without_subtitles_names_whoever_speaks(library, video_as):
    library.add("late", part("x", "Bo Yu", [360]))
    (cue,) = webvtt.read(video_as(".vtt", "late"))
    assert (cue.voice, cue.start, cue.end, cue.text) == ("Bo Yu", "01:00:00.000", "01:00:10.000", "[Bo Yu]")


def test_elan_has_a_tier_for_each_person_and_role(library, video_as):
    document = ElementTree.parse(video_as(".eaf"))
    times = {slot.get("TIME_SLOT_ID"): int(slot.get("TIME_VALUE")) for slot in document.iter("TIME_SLOT")}
    tiers = {
        tier.get("TIER_ID"): [
            (times[each.get("TIME_SLOT_REF1")], times[each.get("TIME_SLOT_REF2")])
            for each in tier.iter("ALIGNABLE_ANNOTATION")
        ]
        for tier in document.iter("TIER")
    }
    assert tiers == {
        "Zoë O'Neil speaking": [(0, 10_000), (10_000, 20_000)],
        f"{library.people(named=False)[0].id} silent": [(10_000, 20_000)],
        "Łukasz Żak offscreen": [(20_000, 30_000)],
    }
    assert document.find("HEADER/MEDIA_DESCRIPTOR").get("MEDIA_URL") == "file:///archive/evening%20news.mp4"


def test_complete_json_ties_everything_to_people(library, video_as):
    whole, zoe = json.loads(video_as(".json").read_bytes()), library.person("Zoë O'Neil").id
    parts = ("people", "shots", "hits", "turns", "tracks", "mentions", "subtitles")
    assert [len(whole[name]) for name in parts] == [3, 3, 4, 3, 3, 2, 2]
    assert {whole[name][0]["person"] for name in ("hits", "turns", "tracks", "subtitles")} == {zoe}
    assert whole["tracks"][0]["boxes"] == [[0, 0.2, 0.12, 0.3]]


@pytest.mark.parametrize("suffix", [".rttm", ".vtt", ".eaf", ".json"])
def test_a_forgotten_person_is_in_no_export(library, video_as, suffix):
    library.forget("Zoë O'Neil")
    text = video_as(suffix).read_text("utf-8")
    assert "ukasz" in text
    assert "Neil" not in text and "chips" not in text


@pytest.mark.parametrize("suffix", [".rttm", ".vtt", ".eaf", ".json"])
def test_a_video_with_nobody_in_it_exports(library, video_as, suffix):
    library.add("empty")
    assert video_as(suffix, "empty").exists()
