import base64
import csv
import html
import json
from collections import Counter
from datetime import date
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pysubs2
import pytest
import webvtt
import xmlschema
from pyannote.database.util import load_rttm

from index.storage.catalogue import set_listings
from index.storage.videos import File
from index.upkeep.storing import store
from retrieval import Broadcast, Order, Query, RetrieveError
from retrieval.sidecars.speakers.rttm import read_rttm
from tests.made_up import analysis, part

ZOE = "http://www.wikidata.org/entity/Q42"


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
        library.export_video(library.video(video), path := tmp_path / f"out{suffix}", force=True)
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
    assert document.find("HEADER/MEDIA_DESCRIPTOR").get("MEDIA_URL") == "file:///archive/evening news.mp4"


def test_complete_json_ties_everything_to_people(library, video_as):
    whole, zoe = json.loads(video_as(".json").read_bytes()), library.person("Zoë O'Neil").id
    parts = ("people", "shots", "hits", "turns", "tracks", "mentions", "subtitles")
    assert [len(whole[name]) for name in parts] == [3, 3, 4, 3, 3, 2, 2]
    assert {whole[name][0]["person"] for name in ("hits", "turns", "tracks", "subtitles")} == {zoe}
    assert whole["subtitles"][0]["source"] == "subtitles"
    assert whole["tracks"][0]["boxes"] == [[0, 0.2, 0.12, 0.3]]


def test_rttm_adds_up_to_each_persons_speaking_time(library, video_as):
    seconds = Counter()
    for start, end, label in turns_in(video_as(".rttm"))[1]:
        seconds[label.replace("_", " ")] += end - start
    assert seconds == {person.name: person.speaking_seconds for person in library.people(named=True)}


def test_transcripts_name_the_speakers(video_as):
    first, second = pysubs2.load(str(video_as(".srt")))
    assert (first.start, first.end, second.plaintext) == (0, 3500, "Zoë O'Neil: =1+1")
    assert (
        video_as(".txt").read_text("utf-8")
        == "[0:00:00.0] Zoë O'Neil: Fish & <b>chips</b> --> tonight =1+1\n"
    )


def test_a_transcript_of_no_words_is_refused(library, video_as):
    library.add("quiet", part("x"))
    with pytest.raises(RetrieveError, match="no transcript"):
        video_as(".srt", "quiet")


@pytest.fixture
def catalogued(library):
    details = {"Identifier": "A&B<1>", "Rights": "=All", "name": "tape 7"}
    with library._writing() as db:
        set_listings(
            db, Path("/archive/evening news.mp4"), [Broadcast(date(2019, 3, 5), "One", None, details)]
        )
    library.name("Zoë O'Neil", "Zoë O'Neil", authority=ZOE)


@pytest.mark.parametrize("suffix", [".json", ".csv", ".edl", ".otio", ".html"])
def test_hits_carry_catalogue_columns_and_authority_ids(catalogued, hits_as, suffix):
    text = hits_as(suffix).read_text("utf-8")
    assert [each for each in ("Identifier", "tape 7", ZOE) if each not in text] == []


@pytest.mark.parametrize("suffix", [".json", ".csv", ".eaf", ".pbcore.xml", ".iiif.json"])
def test_a_video_carries_catalogue_columns_and_authority_ids(catalogued, video_as, suffix):
    text = video_as(suffix).read_text("utf-8")
    assert [each for each in ("Identifier", "tape 7", ZOE) if each not in text] == []


def test_the_csv_of_a_video_has_a_row_for_everyone(catalogued, video_as):
    zoe, *others = csv.DictReader(video_as(".csv").read_text("utf-8-sig").splitlines())
    assert (zoe["name"], zoe["name (catalogue)"], zoe["Rights"]) == ("Zoë O'Neil", "tape 7", "'=All")
    assert (zoe["times"], zoe["speaking_seconds"], len(others)) == ("0:00:00.0 to 0:00:20.0", "20.0", 2)


def test_pbcore_has_people_as_contributors_with_their_times(catalogued, video_as):
    document = ElementTree.parse(video_as(".pbcore.xml"))
    zoe, *others = document.iterfind("{*}pbcoreContributor/{*}contributor")
    assert (zoe.text, zoe.get("ref"), zoe.get("endTime"), len(others)) == (
        "Zoë O'Neil",
        ZOE,
        "00:00:20.000",
        2,
    )
    assert document.findtext("{*}pbcoreIdentifier") == "A&B<1>"
    assert document.findtext("{*}pbcoreRightsSummary/{*}rightsSummary") == "=All"


def test_pbcore_is_valid(library, catalogued, video_as, corpus):
    if not (schema := corpus.parent / "specs/pbcore-2.1.xsd").exists():
        pytest.skip("PBCore's schema is not beside the test footage")
    library.add("empty")
    for video in ("evening news", "empty"):
        assert (
            list(xmlschema.XMLSchema(schema, allow="local").iter_errors(video_as(".pbcore.xml", video))) == []
        )


def test_a_manifest_has_time_coded_people_and_words(library, tmp_path):
    video, path = library.video("evening news"), tmp_path / "a b.iiif.json"
    library.export_video(video, path, base_url="https://example.org/films")
    (canvas,) = (manifest := json.loads(path.read_bytes()))["items"]
    people, words = (
        [(note["body"]["value"], note["target"]) for note in p["items"]] for p in canvas["annotations"]
    )
    assert manifest["id"] == "https://example.org/films/a%20b.iiif.json"
    assert canvas["items"][0]["items"][0]["body"]["id"] == "https://example.org/films/evening%20news.mp4"
    assert people[0] == ("Zoë O'Neil (p1), speaking", f"{canvas['id']}#t=0.0,10.0&xywh=0,72,76,108")
    assert words[1] == ("Zoë O'Neil: =1+1", f"{canvas['id']}#t=4.0,7.5")
    with pytest.raises(RetrieveError, match="address"):
        library.export_video(video, path, force=True, base_url="example.org")


def test_many_videos_go_into_a_folder_and_one_failure_stops_no_other(library, tmp_path):
    library.add("quiet", part("x"))
    with library._writing() as db:
        namesake = File(Path("/archive/2020/evening news.mp4"), "2020", "another content")
        store(db, namesake, "{}", *analysis("2020", [part("x", says=["Hello"])]))
    written, (failure,) = library.export_videos(library.videos(), tmp_path / "new/out", "srt")
    assert failure.path.stem == "quiet"
    assert sorted(written.values()) == sorted((tmp_path / "new/out").iterdir())
    assert len(set(written.values())) == 2


def test_the_sheet_of_portraits_says_where_to_see_each_person(library, tmp_path):
    library.export_people(library.people(named=False), tmp_path / "who.html")
    page = (tmp_path / "who.html").read_text("utf-8")
    assert base64.b64encode(b"portrait of b").decode() in page
    assert "evening news.mp4 at 0:00:15.0" in page


DOCUMENTS = [".rttm", ".vtt", ".eaf", ".json", ".csv", ".pbcore.xml", ".iiif.json"]


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_an_ignored_person_is_in_no_export(library, video_as, suffix):
    library.ignore("Łukasz Żak")
    text = video_as(suffix).read_text("utf-8")
    assert "p3" not in text
    assert suffix == ".json" or "ukasz" not in text


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_a_forgotten_person_is_in_no_export(library, video_as, suffix):
    library.forget("Zoë O'Neil")
    text = video_as(suffix).read_text("utf-8")
    assert "ukasz" in text
    assert "Neil" not in text and "chips" not in text


@pytest.mark.parametrize("suffix", DOCUMENTS)
def test_a_video_with_nobody_in_it_exports(library, video_as, suffix):
    library.add("empty")
    assert video_as(suffix, "empty").exists()
