import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from retrieval import Library, RetrieveError
from tests.made_up import part
from tests.shelf import Shelf

NOBODY = 65534


@pytest.fixture(params=["closed", "killed", "format 1"])
def folder(request):
    """A library in which Mia Lindgren has hits, in a place that anyone can reach."""
    with tempfile.TemporaryDirectory() as top:
        Path(top).chmod(0o755)
        folder = Path(top, "the library?")
        with Shelf(Path(top, "open") if request.param != "closed" else folder) as library:
            library.add("one", part("a", "Mia Lindgren"))
            library.query("Mia Lindgren")
            if request.param == "killed":
                shutil.copytree(library.folder, folder, ignore=shutil.ignore_patterns("*-shm"))
        if request.param == "format 1":
            with zipfile.ZipFile(Path(__file__).parent / "released/format_1.zip") as kept:
                kept.extractall(folder)
        yield folder


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.stat().st_size}


@contextmanager
def read_only(folder):
    for path in (*folder.iterdir(), folder):
        path.chmod(0o555)
    # Permissions don't hold for root.
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        for path in (folder, *folder.iterdir()):
            path.chmod(0o755)


def test_a_read_only_library_is_queried_and_refuses_edits(folder, tmp_path):
    before = contents(folder)
    with Library(shutil.copytree(folder, tmp_path / "copy")) as copy:
        hits = copy.query("Mia Lindgren")
        copy.check(), copy.name("Mia Lindgren", "Mia Lund")
    with Library(folder) as library:
        with read_only(folder):
            assert library.query("Mia Lindgren") == hits != []
            with pytest.raises(RetrieveError, match="read-only"):
                library.name("Mia Lindgren", "Mia Lund")
            assert (library.check().problems, library.check().rebuilt) == ((), False)
            assert contents(folder) == before
        assert library.name("Mia Lindgren", "Mia Lund").name == "Mia Lund"


def test_a_reader_who_may_not_write_sees_what_the_owner_has_since_written(folder):
    with Library(folder) as reader:
        with read_only(folder):
            reader.people()
        with Library(folder) as owner:
            owner.name("Mia Lindgren", "Mia Lund")
        assert reader.query("Mia Lund")


def test_a_library_on_a_full_disk_is_queried_and_refuses_edits(folder):
    before = contents(folder)
    program = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0));"
        "from retrieval.cli import main; main()"
    )

    def run(*words):
        command = [sys.executable, "-B", "-c", program, *words, "--library", folder]
        return subprocess.run(command, capture_output=True, text=True)

    assert "Mia Lindgren" in run("query", "mia lindgren").stdout
    assert "make room" in run("name", "mia lindgren", "Mia Lund").stderr
    assert contents(folder) == before


@pytest.mark.parametrize("by_sqlite", [False, True])
def test_an_emptied_file_is_not_taken_for_a_new_library(library, by_sqlite):
    library.add("one", part("a"))
    library.close()
    (file := library.folder / "library.sqlite").write_bytes(b"")
    if by_sqlite:
        sqlite3.connect(file).execute("VACUUM").connection.close()
    before = file.read_bytes()
    for command in (library.check, library.people, lambda: library.add("two", part("b"))):
        with pytest.raises(RetrieveError, match=r"emptied.*backup"):
            command()
    assert file.read_bytes() == before


def test_a_backup_is_whole_and_private_while_another_writes(library, tmp_path):
    library.add("one", part("a", "Ann Lee"))
    library.name("p1", "Ann Leigh")
    (restored := tmp_path / "restored").mkdir()
    with library._writing() as db, Library(library.folder) as other:
        db.run("DELETE FROM videos")
        other.backup(restored / "library.sqlite")
    assert [file.stat().st_mode & 0o777 for file in restored.iterdir()] == [0o600]
    with Shelf(restored) as again:
        assert again._db().value("PRAGMA journal_mode") == "wal"
        again.add("two", part("a"))
        assert (again.where("Ann Leigh"), again.check().problems) == ([("one", 0), ("two", 0)], ())


def test_a_backup_replaces_a_file_only_when_told_and_never_the_library(library, tmp_path):
    with pytest.raises(RetrieveError, match="no library"):
        library.backup(tmp_path / "copy")
    library.add("one", part("a"))
    (file := tmp_path / "copy").write_text("mine")
    for path, force in (
        (file, False),
        (library.folder / "library.sqlite", True),
        (tmp_path / "no/dir", True),
    ):
        with pytest.raises(RetrieveError):
            library.backup(path, force)
    assert file.read_text() == "mine"
    library.backup(file, force=True)
    assert file.read_bytes().startswith(b"SQLite")
