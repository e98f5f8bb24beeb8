import json
import re
import sys
from datetime import date

import pytest

from retrieval import Broadcast
from retrieval.cli import main
from tests.made_up import part
from tests.shelf import Shelf


@pytest.fixture
def library(tmp_path):
    with Shelf(tmp_path / "library") as shelf:
        ann = part("a", "Ann Lee", [0, 1], score=0.7, says=["Good evening", "The miners strike"])
        shelf.add("early", ann, broadcast=Broadcast(date(2019, 3, 5), "BBC One", "News"))
        shelf.add("late", part("a", "Ann Lee"), part("b"), broadcast=Broadcast(date(2020, 1, 1), "ITV"))
        shelf.add("street", part("passer-by"), shift=8)
        yield shelf


@pytest.fixture
def retrieve(library, monkeypatch, capsys, tmp_path):
    def run(*words, status=0):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["retrieve", *words, "--library", str(library.folder)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return json.loads(printed.out) if "--json" in words else printed

    return run


def events(path):
    return re.findall(r"^\d+ +(\w+) +AA/V +C +(\S+) (\S+)", path.read_text(), re.MULTILINE)


def test_quotes_are_in_the_table_the_json_and_the_cut(retrieve, tmp_path):
    words = "query", "--says", "miner", "--says", "strikes"
    assert "[0:00:04.0] The miners strike" in retrieve(*words).out
    (hit,) = retrieve(*words, "--json", "--export", "cut.edl", "--handles", "0.5")
    assert (hit["start"], hit["quotes"]) == (0, [{"start": 4, "end": 7.5, "text": "The miners strike"}])
    assert events(tmp_path / "cut.edl") == [("EARLY", "00:00:03:13", "00:00:08:00")]


def test_a_cut_runs_in_programme_order_unless_it_is_sorted(retrieve, tmp_path):
    retrieve("query", "Ann Lee", "--export", "plain.edl", "--join")
    retrieve("query", "Ann Lee", "--export", "best.edl", "--sort", "score")
    assert [reel for reel, *_ in events(tmp_path / "plain.edl")] == ["EARLY", "LATE"]
    assert [reel for reel, *_ in events(tmp_path / "best.edl")] == ["LATE", "EARLY", "EARLY"]


def test_a_score_by_name_includes_the_names_probability(retrieve):
    by_name, by_id = (
        retrieve("query", who, "--video", "early", "--json")[0]["score"] for who in ("lee", "p1")
    )
    assert 0.6 < by_name < by_id == 0.7


@pytest.mark.parametrize(
    "typed", ["http://www.wikidata.org/entity/Q42", "https://www.wikidata.org/wiki/Q42", "Q42"]
)
def test_an_authority_id_finds_its_person(retrieve, library, typed):
    library.name("p1", "Ann Lee", authority="http://www.wikidata.org/entity/Q42")
    assert {hit["person"] for hit in retrieve("query", typed, "--json")} == {"p1"}
    assert "Nobody has the id" in retrieve("query", f"{typed}0", status=1).err


def test_fleeting_and_ignored_people_are_listed_only_when_asked_for(retrieve, library):
    out, err = retrieve("people")
    assert "late.mp4 at 0:00:15.0" in out and "p3" not in out and "1 unnamed person" in err
    library.ignore("p2")
    listed = [
        [p["person"] for p in retrieve("people", *flag, "--json")] for flag in ([], ["--all"], ["--ignored"])
    ]
    assert listed == [["p1"], ["p1", "p3"], ["p2"]]
    assert {hit["person"] for hit in retrieve("query", "--video", "late", "--json")} == {"p1"}
    assert len(retrieve("query", "p2", "--json")) == 1


@pytest.mark.parametrize("command", [("query", "p1"), ("people",), ("videos",), ("report",)])
def test_a_mistyped_channel_gets_the_nearest(retrieve, command):
    assert "Nearest: BBC One." in retrieve(*command, "--channel", "BBC1 One", status=1).err


def test_a_report_prints_its_total_and_exports(retrieve, tmp_path):
    out, _ = retrieve("report", "--by", "person, channel", "--by", "month", "--export", "r.json")
    assert re.search(r"p1 +Ann Lee +ITV +2020-01 +0:00:10.0 +50.0%", out)
    assert re.search(r"Total +0:00:40.0", out)
    assert retrieve("report", "--by", "person,channel,month", "--json") == json.loads(
        (tmp_path / "r.json").read_text()
    )
    assert retrieve("report", "--min-score", "1", "--json", status=1) == []


def test_export_takes_many_videos(retrieve, tmp_path):
    retrieve("export", "early", "late.mp4", "some", "--format", "pbcore.xml")
    retrieve("export", "all", "--format", "csv")
    assert sorted(path.name for path in (tmp_path / "some").iterdir()) == [
        "early.pbcore.xml",
        "late.pbcore.xml",
    ]
    assert len(list((tmp_path / "all").iterdir())) == 3
    assert "--format" in retrieve("export", "early", "late", "some", status=2).err
    assert "FOLDER" in retrieve("export", "early.mp4", "--format", "csv", status=2).err
