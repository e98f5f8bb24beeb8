"""The libraries in `released/` were made by the releases themselves, with `released/make.sh`."""

import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from index.storage import connecting
from retrieval import Batch, Library, Options, Query, RetrieveError
from retrieval.exports.fields import edit_fields, hit_fields, person_fields, video_fields
from tests.made_up import ROOT, part


@pytest.fixture(params=sorted(Path(__file__).with_name("released").glob("*.zip")), ids=lambda path: path.stem)
def old(request, tmp_path):
    with zipfile.ZipFile(request.param) as kept:
        kept.extractall(tmp_path / "old")
    with Library(tmp_path / "old") as library:
        yield library


def holds(now, then):
    """Whether every field of an old answer is still there, with the same value."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == (pytest.approx(then, abs=0.011) if isinstance(then, float) else then)


def answers(library):
    people = library.people()
    return {
        "people": [person_fields(person) for person in people],
        "edits": [edit_fields(edit) for edit in library.edits()],
        "videos": [video_fields(video) for video in library.videos()],
        "hits": {person.id: [hit_fields(hit) for hit in library.query(person.id)] for person in people},
    }


def recorded(library, name):
    return json.loads((library.folder / name).read_text())


def roles(library):
    return sorted((h.person, h.name, h.video.id, h.shot, h.role, h.span) for h in library.query())


def dump(folder):
    with closing(sqlite3.connect(folder / "library.sqlite")) as db:
        return list(db.iterdump()), db.execute("PRAGMA user_version").fetchone()


def test_a_released_library_answers_as_it_did(old):
    assert holds(answers(old), recorded(old, "answers.json"))
    assert {edit.kind for edit in old.edits()} == {"forget", "enroll", "name", "split", "merge"}
    assert len(old.query("Mia Lindgren", Query(says="good evening"))) == 1
    assert old.check().problems == ()


def test_its_export_is_the_same_but_for_the_times_of_a_forgotten_voice(old, tmp_path):
    old.export_video(old.video("studio.mp4"), tmp_path / "now.json")
    then = recorded(old, "export.json")
    then["turns"] = [turn for turn in then["turns"] if turn["person"]]
    assert holds(json.loads((tmp_path / "now.json").read_text()), then)


@pytest.mark.parametrize("relinked", [False, True])
def test_its_edits_can_be_undone_back_to_the_forgetting(old, relinked):
    if relinked:
        old.relink()
    assert [old.undo().kind for _ in range(6)] == ["name", "split", "merge", "split", "name", "enroll"]
    assert [(person.name, person.videos) for person in old.people()] == [("Maria Lindgren", 2), (None, 2)]
    with pytest.raises(RetrieveError, match="forget"):
        old.undo()


def test_relinking_it_keeps_names_words_edits_and_the_erasure(old):
    before = roles(old)
    old.relink()
    assert roles(old) == before
    assert len(old.query("Mia Lindgren", Query(says="good evening"))) == 1
    assert old.check().problems == ()


def test_someone_can_be_forgotten_from_it(old):
    old.forget("Mia Lindgren")
    old.relink()
    assert {person.name for person in old.people()} == {"Nora Voss", "Stella Marsh"}
    assert b"lindgren" not in (old.folder / "library.sqlite").read_bytes().lower()


def test_it_is_decoded_again_only_when_asked_and_the_forgotten_stay_out(old, models, tmp_path):
    video = shutil.copy(ROOT / "examples/studio.mp4", tmp_path)
    (tmp_path / "studio.srt").write_text(
        "1\n00:00:00,500 --> 00:00:05,000\nMARIA LINDGREN: Good evening.\n\n"
        "2\n00:00:12,500 --> 00:00:16,500\nHELEN OKAFOR: Nitrate burns.\n\n"
    )
    (outcome,) = old.index([video], Options(models=models))
    assert outcome.status == "moved"
    assert {"lips", "text", "subtitles"} <= set(outcome.video.outdated)

    (outcome,) = old.index([video], Options(models=models), Batch(upgrade=True))
    assert (outcome.status, outcome.video.outdated) == ("indexed", ())
    assert {hit.name for hit in old.hits_in(outcome.video)} == {"Mia Lindgren", "Nora Voss", "Stella Marsh"}
    stored = repr(old.analysis(outcome.video)).lower()
    assert [word for word in ("presenter", "okafor", "archivist", "nitrate") if word in stored] == [
        "presenter"
    ]


def test_an_upgrade_that_is_killed_leaves_the_library_as_it_was(old, tmp_path):
    before, fatal = dump(old.folder), tmp_path / "99_fatal.py"
    # With so small a cache, the unfinished work reaches the disk.
    fatal.write_text(
        "import os\ndef migrate(db):\n"
        "    db.run('PRAGMA cache_size = 1'); db.run('DELETE FROM analyses'); os._exit(9)"
    )
    program = (
        "import pathlib, sys, retrieval; from index.storage import connecting;"
        "connecting.MIGRATIONS += (pathlib.Path(sys.argv[1]),); retrieval.Library(sys.argv[2]).people()"
    )
    assert subprocess.run([sys.executable, "-c", program, fatal, old.folder]).returncode == 9
    assert dump(old.folder) == before
    assert holds(answers(old), recorded(old, "answers.json"))


def test_a_later_migration_runs_once_and_a_newer_library_is_refused(library, monkeypatch, tmp_path):
    library.add("one", part("a", "Ann Lee"))
    (step := tmp_path / "99_note.sql").write_text("ALTER TABLE shots ADD note TEXT;\n")
    with monkeypatch.context() as patch:
        patch.setattr(connecting, "MIGRATIONS", (*connecting.MIGRATIONS, step))
        for _ in range(2):
            with Library(library.folder) as upgraded:
                assert len(upgraded.query("Ann Lee")) == 1
    with pytest.raises(RetrieveError, match=r"newer version.*Upgrade retrieve"):
        Library(library.folder).people()
