import base64
import io
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from index.storage.videos import File
from index.upkeep.storing import store
from retrieval import Library, Query
from retrieval.exports.fields import hit_fields
from retrieval.web import downloads
from tests.made_up import analysis, embedding, part
from tests.retrieval.media.recordings import play
from tests.retrieval.web.footage import shelve


def items(client, path, field, **params):
    return [item[field] for item in client.get(f"/api/{path}", params=params).json()["items"]]


def test_hits_are_those_of_the_command_line(client, library):
    served = client.get("/api/hits?who=lee ann").json()["items"]
    printed = [hit_fields(hit) for hit in library.query("Ann Lee")]
    assert len(served) == len(printed) == 4
    for ours, theirs in zip(served, printed, strict=True):
        assert [each["cue"] for each in ours.pop("evidence")] == [e["cue"] for e in theirs.pop("evidence")]
        assert {key: ours[key] for key in theirs} == theirs


@pytest.mark.parametrize(
    ("filters", "channels"),
    [
        ({"role": "silent"}, ["Two"] * 2),
        ({"role": ["silent", "speaking"], "sort": "date"}, ["One"] * 2 + ["Two"] * 2),
        ({"to": "2019"}, ["One"] * 2),
        ({"from": "2019-06"}, ["Two"] * 2),
        ({"channel": "one"}, ["One"] * 2),
        ({"with": "Leeming"}, ["Two"]),
        ({"says": "good evening"}, ["One"]),
    ],
)
def test_filters_narrow_the_hits(client, library, filters, channels):
    assert items(client, "hits", "channel", who="p1", **filters) == channels


@pytest.mark.parametrize("path", ["people?", "videos?", "hits?who=p1&", "hits?who=p1&sort=date&"])
def test_pages_add_up_to_the_whole(client, library, path):
    whole = client.get(f"/api/{path}").json()["items"]
    pages = [client.get(f"/api/{path}limit=1&offset={n}").json() for n in range(len(whole))]
    assert [page["items"][0] for page in pages] == whole
    assert [page["more"] for page in pages] == [True] * (len(whole) - 1) + [False]


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("lee", ["Ann Lee", "Zoë Leeming"]),
        ("LEE a", ["Ann Lee"]),
        ("zoe", ["Zoë Leeming"]),
        ("eming", ["Zoë Leeming"]),
        ("p2", [None]),
        ("ee", []),
        ("%", []),
    ],
)
def test_names_complete_from_the_start_of_any_word(client, library, typed, names):
    assert [each["name"] for each in client.get("/api/completions", params={"typed": typed}).json()] == names


@pytest.mark.parametrize(
    ("path", "jpeg"),
    [
        ("portraits?of=p99&of=p2", b"portrait of bob"),
        ("thumbnails?of=1-99&of=1-5", b"picture of cat"),
        ("posters?of=99&of=1&time=1", b"picture of ann"),
    ],
)
def test_missing_picture_does_not_cost_the_others(client, library, path, jpeg):
    missing, found = client.get(f"/api/{path}").json()
    assert missing is None and base64.b64decode(found.removeprefix("data:image/jpeg;base64,")) == jpeg


def test_misspelt_name_offers_the_nearest(client, library):
    answer = client.get("/api/hits?who=Anne Lee")
    assert (answer.status_code, answer.json()["choices"][0]) == (404, "Ann Lee")


def test_evidence_for_a_name_goes_when_the_name_does(client, library):
    (caption,) = client.get("/api/people/p1").json()["readings"]
    assert (caption["source"], caption["video"]["video"]) == ("caption", "/archive/news.mp4")
    library.name("p1", "Someone Else")
    assert [each["source"] for each in client.get("/api/people/p1").json()["readings"]] == ["user"]


def test_name_that_was_heard_is_suggested_with_its_words(client, empty):
    evidence, programme = analysis("news", [part("bob", says=["I am Bob Stone"], maybe="Bob Stone")])
    (mention,), (figure,) = programme.mentions, programme.figures
    heard = replace(figure, suggestions=(replace(figure.suggestions[0], source="speech"),))
    programme = replace(programme, mentions=(replace(mention, source="speech"),), figures=(heard,))
    with empty._writing(create=True) as db:
        store(db, File(Path("/archive/news.mp4"), "", "news"), "{}", evidence, programme)
    (source,) = client.get("/api/people/p1/suggestions").json()["sources"]
    assert (source["name"], source["words"]) == ("Bob Stone", "I am Bob Stone")


def test_face_that_only_resembles_someone_is_a_near_match(client, library, monkeypatch):
    faces = [(b"", embedding("sface", "ann", "photo", likeness / 100)) for likeness in range(1, 60)]
    monkeypatch.setattr("retrieval.enrolment.examples.describe_faces", lambda *_: faces)
    found = client.post("/api/photo/faces", content=b"photo").json()
    kinds = {(len(face["matches"]), len(face["near"])) for face in found}
    assert kinds == {(0, 0), (0, 1), (1, 0)}


@pytest.mark.parametrize("format", ["txt", "srt", "csv", "pbcore.xml", "iiif.json"])
def test_video_is_exported_in_each_format(client, library, format):
    assert "Ann Lee" in client.get(f"/api/videos/1/export?format={format}").text


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("hits", "Give a name"),
        ("hits?who=p1&from=May", "not a date"),
        ("hits?who=p1&from=2020&to=2019", "ends before it starts"),
        ("hits?who=p1&role=singing", "role"),
        ("people?limit=100000", "limit"),
        ("people/p99", "not in the library"),
        ("videos/99", "no video 99"),
        ("videos/99999999999999999999", "video"),
        ("videos/1/stretch?start=nan&end=1", "start"),
        ("videos/1/stretch?start=70&end=71", "lies in the video"),
        ("videos/1/file", "offline"),
        ("hits/export?who=p1&role=offscreen&format=edl", "no hits"),
    ],
)
def test_bad_request_gets_one_line_that_names_the_cause(client, library, path, message):
    answer = client.get(f"/api/{path}")
    assert answer.is_client_error and message in answer.json()["detail"]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    text=st.text(),
    name=st.sampled_from(["who", "says", "with", "video", "channel", "from", "typed", "called", "by"]),
)
def test_no_text_breaks_a_search(client, library, text, name):
    for path in ("hits", "people", "completions", "videos", "report"):
        assert client.get(f"/api/{path}", params={name: text}).status_code in (200, 400, 404, 422)


def test_looking_does_not_create_a_library(client, empty):
    assert client.get("/api/library").json()["videos"] == 0
    assert client.post("/api/undo").status_code == 400
    assert not empty.folder.exists()


def test_description_covers_the_routes_and_no_page_needs_the_internet(client):
    described = client.get("/openapi.json").json()
    assert {"/api/hits", "/api/undo", "/api/videos/{video}/stretch"} <= described["paths"].keys()
    assert {"start", "role", "box", "evidence"} <= set(described["components"]["schemas"]["Hit"]["required"])
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404


def test_file_is_served_by_range_until_something_else_takes_its_place(client, empty, tmp_path):
    video = shelve(empty, path := tmp_path / "news.mp4")
    answer = client.get(f"/api/videos/{video}/file", headers={"Range": "bytes=4-7"})
    assert (answer.status_code, answer.content, answer.headers["Content-Type"]) == (206, b"ftyp", "video/mp4")
    path.write_text("private")
    for route in ("file", "source", "stretch?start=0&end=1"):
        assert client.get(f"/api/videos/{video}/{route}").status_code == 404


@pytest.mark.parametrize("suffix", [".ts", ".mxf"])
def test_stretch_holds_just_the_time_asked_for(client, empty, tmp_path, suffix):
    video = shelve(empty, tmp_path / f"news{suffix}")
    assert client.get(f"/api/videos/{video}/source").json() == {"direct": False}
    stretch = tmp_path / "stretch.mp4"
    stretch.write_bytes(client.get(f"/api/videos/{video}/stretch?start=12.4&end=14.4").content)
    played = play(stretch)
    assert played.recording.seconds == pytest.approx(2, abs=0.1)
    assert played.beeps == pytest.approx([0.6, 1.6], abs=0.05)


def test_file_whose_name_is_not_unicode_is_listed_and_exported(client, empty, tmp_path):
    video = shelve(empty, path := tmp_path / os.fsdecode(b"caf\xe9.mp4"))
    assert items(client, "hits", "video", who="Ann Lee") == [str(tmp_path / "caf?.mp4")]
    assert "Ann_Lee" in client.get(f"/api/videos/{video}/export?format=rttm").text
    path.unlink()
    assert "offline" in client.get(f"/api/videos/{video}/source").json()["detail"]


def test_export_holds_every_hit_that_fits_under_a_safe_name(client, library):
    library.name("p1", "../Ann: Lée")
    answer = client.get("/api/hits/export?who=p1&role=silent&format=json")
    assert json.loads(answer.content) == [hit_fields(hit) for hit in library.query("p1", Query(("silent",)))]
    assert answer.headers["Content-Disposition"].endswith("''_Ann_%20L%C3%A9e.json")


@pytest.mark.parametrize("limit", ["MOST_HITS", "LONGEST_REEL_MINUTES"])
def test_export_past_a_limit_is_refused_and_not_cut_short(client, library, monkeypatch, limit):
    monkeypatch.setattr(downloads, limit, 0)
    assert "Narrow the filters" in client.get("/api/hits/export?who=p1&format=mp4").json()["detail"]


@pytest.mark.parametrize(("human", "found"), [("ann", ["p1"]), ("stranger", [])])
def test_photo_finds_its_person_and_is_not_kept(client, library, monkeypatch, human, found):
    seen = []

    def describe(path, options):
        seen.append(path)
        return embedding("sface", path.read_text(), "photo")

    monkeypatch.setattr("retrieval.enrolment.examples.describe_photo", describe)
    assert [each["person"] for each in client.post("/api/photo", content=human).json()] == found
    assert not seen[0].exists()


def test_photo_with_no_face_gets_a_message(client, library, models):
    Image.new("RGB", (200, 200), "grey").save(photo := io.BytesIO(), "JPEG")
    answer = client.post("/api/photo", content=photo.getvalue())
    assert answer.json()["detail"].startswith("This photo: no face")


def test_an_analysis_is_loaded_once_until_the_library_changes(client, library, monkeypatch):
    loads, load = [], Library.analysis
    monkeypatch.setattr(Library, "analysis", lambda *given: loads.append(given) or load(*given))

    def names():
        return {face["name"] for face in client.get("/api/videos/1/faces?start=0&end=1").json()}

    assert names() == names() == {"Ann Lee"} and len(loads) == 1
    library.name("p1", "Anne Leigh")
    assert names() == {"Anne Leigh"}
