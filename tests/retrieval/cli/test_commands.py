import csv
import io
import json
import re
import sys
from datetime import date

import pytest
import typer

from retrieval import Broadcast
from retrieval.cli import app, main
from retrieval.enrolment import examples
from tests.made_up import ROOT, embedding, part
from tests.shelf import Shelf


@pytest.fixture
def library(tmp_path):
    with Shelf(tmp_path / "library") as shelf:
        ann = part("a", "Ann Lee", [0, 1], says=["Good evening"])
        broadcast = Broadcast(date(2019, 3, 5), "One", "News")
        shelf.add(
            "news", ann, part("b", shots=[2], maybe="Bo Yu"), broadcast=broadcast, timecode="10:00:00:00"
        )
        shelf.add("radio", part("a", role="offscreen"))
        yield shelf


@pytest.fixture
def retrieve(library, monkeypatch, capsys):
    def run(*words, status=0, typed=""):
        monkeypatch.setattr(sys, "argv", ["retrieve", *map(str, words), "--library", str(library.folder)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return json.loads(printed.out) if "--json" in words else printed

    return run


def test_a_hit_has_the_documented_fields(retrieve):
    place = {"video": "/archive/news.mp4"}
    assert retrieve("query", "p1", "--from", "2019", "--to", "2019-03", "--json")[1] == {
        **place,
        **{"person": "p1", "name": "Ann Lee", "shot": 1, "start": 10, "end": 20, "role": "speaking"},
        **{
            "score": 0.9,
            "box": [0, 0.2, 0.12, 0.3],
            "timecode": "10:00:10:00",
            "still": False,
            "authority": None,
        },
        **{"date": "2019-03-05", "channel": "One", "programme": "News"},
        "evidence": [
            {"cue": "caption", **place, "time": 0, "confidence": 0.9},
            {"cue": "lips", **place, "time": 10},
        ],
    }


def test_a_table_goes_to_standard_output_and_says_when_it_is_cut_off(retrieve):
    out, err = retrieve("query", "--says", "good evening", "--limit", "1")
    assert re.search(r"p1 +Ann Lee +news.mp4 +0 +0:00:00.0 +0:00:10.0 .* speaking +0.90 .* Good evening", out)
    assert "cut off" in err


@pytest.mark.parametrize(
    "words",
    [
        ("query", "Ann Lea"),
        ("query", "p9"),
        ("query", "p1", "--role", "silent"),
        ("people", "--channel", "x"),
    ],
)
def test_nothing_found_is_an_empty_array_and_status_1(retrieve, words):
    assert retrieve(*words, "--json", status=1) == []


@pytest.mark.parametrize(
    "words",
    [
        ("query",),
        ("query", "p1", "--from", "05/03/2019"),
        ("query", "p1", "--from", "2020", "--to", "2019"),
        ("query", "p1", "--role", "dancing"),
        ("query", "p1", "--face", "a.jpg"),
        ("people", "--csv", "--limit", "0"),
        ("enroll", "Ann Lee"),
        ("split", "p1", "--video", "news", "--at", "noon"),
    ],
)
def test_wrong_usage_is_status_2(retrieve, words):
    assert retrieve(*words, status=2).out == ""


def test_a_missing_file_gets_one_line(retrieve):
    (line,) = retrieve("index", "missing.mp4", status=1).err.splitlines()
    assert line.endswith("missing.mp4: no such file or folder.")


def test_text_from_a_video_stays_text(retrieve, library):
    library.add("odd", part("c", "=Cy [bold]Do\x1b[2J", title="@SUM(A1)"))
    assert "=Cy [bold]Do\ufffd[2J" in retrieve("people").out
    rows = list(
        csv.DictReader(retrieve("people", "--video", "odd", "--csv").out.lstrip("\ufeff").splitlines())
    )
    assert [(row["name"][:4], row["description"]) for row in rows] == [("'=Cy", "'@SUM(A1)")]


def test_the_unnamed_are_listed_with_suggestions(retrieve):
    (person,) = retrieve("people", "--unnamed", "--json")
    assert (person["person"], person["name"], person["suggested_names"]) == ("p2", None, ["Bo Yu"])


def test_corrections_are_made_listed_and_undone(retrieve, library):
    before = library.groups()
    retrieve("name", "p2", "Bo Yu", "--alias", "Bobo")
    retrieve("split", "Ann Lee", "--video", "news.mp4", "--at", "0:00:10.0")
    retrieve("split", "Ann Lee", "--video", "/archive/radio.mp4")
    retrieve("merge", "bobo", "p3")
    assert library.where("Bo Yu") == [("news", 1), ("news", 2)]
    assert library.where("Ann Lee") == [("news", 0)]
    assert [edit["kind"] for edit in retrieve("edits", "--json")] == ["merge", "split", "split", "name"]
    for _ in range(4):
        retrieve("undo")
    retrieve("undo", status=1)
    assert library.groups() == before
    retrieve("relink")
    retrieve("check")


def test_forget_asks_first(retrieve, library):
    for typed in ("", "n\n"):
        assert "cannot be undone" in retrieve("forget", "Ann Lee", typed=typed, status=1).err
    assert len(library.people()) == 2
    retrieve("forget", "Ann Lee", typed="y\n")
    assert len(library.people()) == 1


def test_removing_is_all_or_nothing(retrieve):
    retrieve("remove", "radio.mp4", "nowhere.mp4", status=1)
    retrieve("remove", "news.mp4")
    assert [video["video"] for video in retrieve("videos", "--json")] == ["/archive/radio.mp4"]


def test_a_cast_folder_is_enrolled_and_a_photo_finds_its_person(retrieve, library, tmp_path, monkeypatch):
    monkeypatch.setattr(
        examples, "describe_photo", lambda path, _: embedding("sface", path.stem[0], path.stem)
    )
    for photo in ("Bo_Yu/b1.JPG", "Bo_Yu/b2.jpg", "Bo_Yu/a.jpg", "Cy Do/c.png"):
        (tmp_path / "cast" / photo).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "cast" / photo).touch()
    assert "a.jpg: this is not the person" in retrieve("enroll", tmp_path / "cast", status=1).err
    library.add("later", part("c"))
    assert (library.where("Bo Yu"), library.where("Cy Do")) == ([("news", 2)], [("later", 0)])
    assert {hit["name"] for hit in retrieve("query", "--face", "a.jpg", "--json")} == {"Ann Lee"}
    assert retrieve("query", "--face", "stranger.jpg", "--json", status=1) == []


def test_the_command_reference_has_every_command_and_option_and_no_others():
    text = (ROOT / "docs/commands.md").read_text()
    sections = dict(re.findall(r"^### (\w+)\n(.*?)(?=^#|\Z)", text, re.M | re.S))
    commands = typer.main.get_command(app).commands
    assert sections.keys() == commands.keys()
    for name, command in commands.items():
        spellings = (option for each in command.params for option in (*each.opts, *each.secondary_opts))
        options = {option for option in spellings if option[:2] == "--"}
        assert set(re.findall(r"--[a-z][a-z-]*", sections[name])) == options - {"--library"}, name
