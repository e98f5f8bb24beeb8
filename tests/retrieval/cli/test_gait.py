# ruff: noqa: F811
import shutil

import pytest

from retrieval.api import Batch, Library, Options
from tests.retrieval.cli.test_commands import retrieve  # noqa: F401
from tests.walkers import write_walk


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walks")
    return [write_walk(folder / f"{n}.mp4", *who) for n, who in enumerate([(1, 0), (1, 1), (3, 0)])]


@pytest.fixture(scope="module")
def indexed(clips, tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    with Library(folder) as library:
        library.index(clips, Options("classic", captions=False, gait=True))
    return folder


@pytest.fixture
def library(indexed, tmp_path):
    with Library(shutil.copytree(indexed, tmp_path / "library")) as library:
        yield library


def walker_in(library, clip):
    (hit,) = library.hits_in(library.video(clip))
    return hit


def test_an_example_finds_the_likest_walks_first(retrieve, library, clips):
    hits = retrieve("query", "--gait", clips[1], "--json")
    assert [hit["video"] for hit in hits] == [str(clips[n]) for n in (1, 0, 2)]
    assert {hit["role"] for hit in hits} == {"silent"}


def test_gait_suggests_a_named_person_but_gives_no_name(library, clips):
    library.name(walker_in(library, clips[0]).person, "Ann Lee")
    library.relink()
    other = walker_in(library, clips[1])
    assert other.name is None
    assert library.suggestions(other.person).merges[0].name == "Ann Lee"


def test_a_forgotten_walker_stays_out_of_the_evidence(library, clips):
    library.forget(walker_in(library, clips[0]).person)
    for _ in range(2):
        assert not library.analysis(library.video(clips[0])).evidence.walks
        assert clips[0] not in [hit.video.path for hit in library.query_by_gait(clips[0])]
        library.index(clips[:1], Options("classic", captions=False, gait=True), Batch(force=True))


def test_walks_are_sought_only_when_asked_for_and_then_kept(clips, tmp_path):
    with Library(tmp_path) as library:
        for gait, status, hits in ((False, "indexed", 0), (True, "indexed", 1), (False, "unchanged", 1)):
            (outcome,) = library.index(clips[:1], Options("classic", captions=False, gait=gait))
            assert (outcome.status, len(library.query())) == (status, hits)
