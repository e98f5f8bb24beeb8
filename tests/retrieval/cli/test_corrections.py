# ruff: noqa: F811
import shutil

from retrieval import Library
from tests.made_up import part
from tests.retrieval.cli.test_commands import library, retrieve  # noqa: F401

URI = "http://www.wikidata.org/entity/Q42"


def test_each_correction_prints_the_number_that_undoes_it(retrieve):
    before = retrieve("people", "--json"), retrieve("query", "p1", "--json")
    edits = (
        ("name", "p2", "Bo Yu", "--alias", "Bobo", "--description", "Chef", "--id", URI),
        ("name", "p2", "--remove-alias", "bobo"),
        ("role", "Ann Lee", "silent", "--video", "news.mp4", "--at", "0:00:12"),
        ("unname", "Ann Lee"),
    )
    for number, words in enumerate(edits, 1):
        assert f"retrieve undo {number}" in retrieve(*words).err
    people = {each["person"]: each for each in retrieve("people", "--json")}
    assert (people["p1"]["name"], people["p2"]["aliases"], people["p2"]["description"]) == (None, [], "Chef")
    assert [hit["name"] for hit in retrieve("query", URI, "--json")] == ["Bo Yu"]
    assert [hit["start"] for hit in retrieve("query", "p1", "--role", "silent", "--json")] == [10]
    retrieve("ignore", "p1")
    assert [each["person"] for each in retrieve("people", "--json")] == ["p2"]
    assert "silent at 10.0 s in news.mp4" in retrieve("edits").out
    for number in (3, 1, 5, 2, 4):
        retrieve("undo", number)
    assert (retrieve("people", "--json"), retrieve("query", "p1", "--json")) == before


def test_a_correction_that_says_nothing_or_fits_nothing_is_refused(retrieve):
    retrieve("name", "p1", status=2)
    retrieve("role", "p1", "silent", "--video", "news.mp4", status=2)
    assert "no hit at" in retrieve("role", "p1", "silent", "--video", "news", "--at", "25", status=1).err
    assert "no edit 7" in retrieve("undo", 7, status=1).err


def test_forget_lists_look_alikes_and_always_holds_for_later_videos(retrieve, library):
    library.add("other", part("twin", "Ann Lea"))
    assert "Ann Lea" in retrieve("forget", "Ann Lee", "--always", "--yes").out
    library.add("later", part("a", "Ann Lee"))
    assert [person.name for person in library.people(named=True)] == ["Ann Lea"]


def test_a_backup_is_restored_as_the_manual_says(retrieve, library, tmp_path):
    retrieve("backup", tmp_path / "backup.sqlite")
    retrieve("backup", tmp_path / "backup.sqlite", status=1)
    (tmp_path / "restored").mkdir()
    shutil.copy(tmp_path / "backup.sqlite", tmp_path / "restored/library.sqlite")
    with Library(tmp_path / "restored") as restored:
        assert (restored.query(), restored.check().problems) == (library.query(), ())
