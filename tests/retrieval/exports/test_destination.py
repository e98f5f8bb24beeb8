import os
import subprocess
import sys

import pytest

from retrieval import RetrieveError
from retrieval.exports import formats
from tests.made_up import part
from tests.retrieval.exports.footage import shelve
from tests.retrieval.media.recordings import record


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


@pytest.mark.parametrize("way", ["itself", "symbolic link", "hard link", "linked folder", "offline"])
def test_a_source_video_is_never_replaced(library, folder, way):
    source = record(folder / "source.mp4", 1)
    shelve(library, source, part("x"))
    before, target = source.read_bytes(), folder / "other.mp4"
    if way == "symbolic link":
        target.symlink_to(source)
    elif way == "hard link":
        target.hardlink_to(source)
    elif way == "linked folder":
        (folder / "again").symlink_to(folder)
        target = folder / "again" / source.name
    elif way == "offline":
        target, source = source, source.rename(target)
    else:
        target = source
    # The hits are of another video.
    with pytest.raises(RetrieveError, match="never replaced"):
        library.export_hits(library.query("Zoë O'Neil"), target, force=True)
    assert source.read_bytes() == before


def test_a_file_is_replaced_only_by_force_and_not_through_a_link(library, folder):
    (notes := folder / "notes.txt").write_text("mine")
    (target := folder / "hits.csv").symlink_to(notes)
    with pytest.raises(RetrieveError, match="--force"):
        library.export_hits(library.query(), target)
    library.export_hits(library.query(), target, force=True)
    assert (notes.read_text(), "Neil" in target.read_text("utf-8")) == ("mine", True)


def test_an_interrupted_export_leaves_things_as_they_were(library, folder, tmp_path):
    def interrupt(share):
        if share > 0.5:
            raise KeyboardInterrupt

    video = shelve(library, record(tmp_path / "source.mp4"), part("x"))
    (target := folder / "seen.mp4").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        library.export_video(video, target, force=True, progress=interrupt)
    assert (list(folder.iterdir()), target.read_text()) == ([target], "old")


def test_a_file_that_appears_meanwhile_is_kept(library, folder, monkeypatch):
    target = folder / "hits.json"
    monkeypatch.setattr(formats, "json_text", lambda _: str(target.write_text("theirs")))
    with pytest.raises(RetrieveError, match="exists already"):
        library.export_hits(library.query(), target)
    assert (list(folder.iterdir()), target.read_text()) == ([target], "theirs")


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("hits.doc", "must end in"),
        ("missing/hits.csv", "no such folder"),
        ("folder.csv", "a folder or a device"),
        ("x" * 300 + ".csv", "cannot be written"),
        ("offline.mp4", "evening news.mp4: no such file"),
    ],
)
def test_what_cannot_be_written_says_why(library, folder, name, problem):
    (folder / "folder.csv").mkdir()
    with pytest.raises(RetrieveError, match=problem):
        library.export_hits(library.query(), folder / name, force=True)
    assert [path.name for path in folder.iterdir()] == ["folder.csv"]


def test_a_source_that_has_changed_is_not_cut(library, folder):
    video = shelve(library, record(folder / "source.mp4", 1), part("x"))
    record(video.path, 2)
    with pytest.raises(RetrieveError, match="has changed"):
        library.export_video(video, folder / "seen.mp4")


def test_the_commands_export_without_loading_what_they_do_not_need(library, folder):
    def retrieve(*words):
        command = [sys.executable, "-X", "importtime", "-c", "from retrieval.cli import main; main()", *words]
        env = os.environ | {"RETRIEVE_LIBRARY": str(library.folder)}
        return subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")

    query = ("query", "Zoë O'Neil", "--export")
    done = retrieve(*query, "cut.edl")
    assert (done.returncode, "Wrote cut.edl." in done.stderr, " numpy" in done.stderr) == (0, True, False)
    assert retrieve(*query, "cut.edl").returncode == 1
    assert retrieve(*query, "cut.edl", "--force").returncode == 0
    assert retrieve(*query, "cut.rttm").returncode == 2
    assert retrieve("export", "evening news", "who.rttm").returncode == 0
    assert sorted(path.name for path in folder.iterdir()) == ["cut.edl", "who.rttm"]
