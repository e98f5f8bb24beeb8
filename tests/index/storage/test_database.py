import sqlite3
import subprocess
import sys

import numpy as np
import pytest

from index.identity.linking import people_like
from index.storage import vectors
from retrieval import Library, RetrieveError
from tests.made_up import analysis, embedding, part


def test_reading_creates_nothing(library):
    assert library.people() == library.videos() == library.query() == []
    assert not library.folder.exists()


def test_a_new_library_is_its_owners_alone(library):
    library.add("one", part("a"))
    library.check()
    paths = [library.folder, *library.folder.iterdir()]
    assert {path.suffix for path in paths} >= {".sqlite", ".sqlite-wal", ".faiss"}
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_a_file_that_is_no_library_gets_a_message(tmp_path):
    (tmp_path / "library.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(RetrieveError, match="backup"):
        Library(tmp_path).people()


def test_a_full_disk_loses_only_the_video_being_written(library):
    library.add("one", part("a", "Ann Lee"))
    big = part("a", shots=list(range(300)))
    library._db().run("PRAGMA max_page_count = 1")
    with pytest.raises(RetrieveError, match="make room"):
        library.add("two", big)
    library.close()
    assert (len(library.query()), library.check().problems) == (1, ())
    library.add("two", big)
    assert len(library.query("Ann Lee")) == 301


def test_a_query_is_answered_while_another_process_writes(library):
    library.add("one", part("a", "Ann Lee"))
    with library._writing() as db, Library(library.folder) as reader:
        db.run("DELETE FROM videos")
        assert len(reader.query("Ann Lee")) == 1


def test_an_analysis_is_read_back_as_it_was_stored(library):
    parts = part("a", "Ann Lee", [0, 400], says=["Hello"]), part("b")
    evidence, programme = analysis("one", parts, timecode="10:00:00:00")
    stored = library.analysis(library.add("one", *parts, timecode="10:00:00:00"))
    for field in ("recording", "shots", "text", "subtitles"):
        assert getattr(stored.evidence, field) == getattr(evidence, field)
    assert stored.evidence.tracks[1].times == evidence.tracks[1].times
    assert np.allclose(
        stored.evidence.turns[0].embeddings[0].vector, evidence.turns[0].embeddings[0].vector, atol=1e-3
    )
    assert stored.programme.figures[0].appearances == programme.figures[0].appearances
    assert [(hit.name, hit.figure, hit.shot) for hit in stored.hits] == [
        ("Ann Lee", 0, 0),
        (None, 1, 1),
        ("Ann Lee", 0, 400),
    ]
    assert (library.portrait("p2"), library.thumbnail(stored.video, 1)) == (b"portrait of b", b"picture of b")


@pytest.mark.parametrize(
    "damage", ["DELETE FROM hits WHERE number = 0", "UPDATE analyses SET packed = x'00'"]
)
def test_check_notices_damage_that_indexing_again_mends(library, damage):
    library.add("one", part("a", shots=[0, 1]))
    with sqlite3.connect(library.folder / "library.sqlite") as db:
        db.execute(damage)
    assert "--force" in library.check().problems[0]
    library.add("one", part("a", shots=[0, 1]))
    assert library.check().problems == ()


def zero_the_vectors(file):
    data = file.read_bytes()
    file.write_bytes(data[:100] + bytes(len(data) - 140) + data[-40:])


def test_a_damaged_faiss_file_hides_nobody_and_check_names_it(library):
    library.add("one", part("a", "Ann Lee"))
    library.check()
    zero_the_vectors(file := library.folder / "sface.faiss")
    assert list(people_like(library._db(), [embedding("sface", "a")])) == [1]
    assert (library.check().damaged, library.check().damaged) == ((file,), ())


@pytest.mark.parametrize("spoil", [lambda _: None, lambda file: file.unlink(), zero_the_vectors])
@pytest.mark.parametrize("approximate_from", [50, 10_000])
def test_people_are_linked_whatever_state_the_faiss_files_are_in(
    library, monkeypatch, spoil, approximate_from
):
    monkeypatch.setattr(vectors, "APPROXIMATE_FROM", approximate_from)
    monkeypatch.setattr(vectors, "MOST_UNFILED", 20)
    library.add("crowd", part("a", "Ann Lee"), *(part(f"extra {n}") for n in range(60)))
    library.add("later", part("b", "Bo Yu"))
    files = list(library.folder.glob("*.faiss"))
    assert len(files) == 2
    for file in files:
        spoil(file)
    library.add("last", part("a", role="silent"), part("b", role="offscreen"))
    assert (len(library.query("Ann Lee")), len(library.query("Bo Yu"))) == (2, 2)


def test_a_name_query_imports_nothing_heavy(library):
    library.add("one", part("a", "Ann Lee"))
    program = (
        "import atexit, sys; from retrieval.cli import main;"
        "atexit.register(lambda: print({'numpy', 'faiss', 'av', 'cv2', 'rich'} & set(sys.modules))); main()"
    )
    command = [sys.executable, "-c", program, "query", "ann lee", "--library", library.folder]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.endswith("set()\n")
