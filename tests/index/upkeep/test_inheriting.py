from pathlib import Path

import pytest

from tests.index.corrections.studio import LENGTHS, NAME, WORDS, interview, track
from tests.made_up import part
from tests.retrieval.association.scenes import Scene


@pytest.fixture
def edited(library):
    library.observe("show", interview(track(*WORDS)))
    library.forget(NAME)
    hits = {hit.shot: hit for hit in library.query("Ann Harper")}
    library.name(library.split("Ann Harper", [hits[4]]).id, "Twin Sister")
    library.role("Ann Harper", "silent", [hits[6]])
    return library


def state(library, leader=0.0, content=None):
    hits = [hit for hit in library.query() if content in (None, hit.video.content)]
    return sorted((round(hit.span.start - leader, 1), hit.person, hit.name, hit.role) for hit in hits)


@pytest.mark.parametrize("leader", [0.0, 0.04, 10.0])
def test_edits_and_erasures_follow_a_new_encoding(edited, leader, caplog):
    before, video = state(edited), edited.video("show")
    again = edited.observe("show", interview(track(*WORDS, late=leader), leader=leader, seed=1), "encoded")
    assert (state(edited, leader), again.id, caplog.messages) == (before, video.id, [])
    assert edited.traces("quarrington", "marmalade") == []
    for _ in range(3):
        edited.undo()
    assert {(hit.name, hit.role) for hit in edited.query()} == {("Ann Harper", "speaking")}
    assert edited.check().problems == ()


def test_a_changed_copy_gets_them_while_the_original_keeps_them(edited):
    before = state(edited)
    with edited._writing() as db:
        db.insert("files", path=b"/archive/copy.mp4", video=1, stamp="")
    edited.observe("copy", interview(seed=1), "encoded")
    assert state(edited, content="show") == state(edited, content="encoded") == before
    for _ in range(3):
        edited.undo()
    assert {hit.name for hit in edited.query()} == {"Ann Harper"}


def test_another_edition_of_the_show_gets_none_and_that_is_reported(edited, caplog):
    before = state(edited)
    edited.observe(
        "show", interview(guest="bo", lengths=(*LENGTHS[1:3][::-1], *LENGTHS[3:][::-1], 4.0)), "next"
    )
    assert {(hit.name, hit.role) for hit in edited.query()} == {
        ("Ann Harper", "speaking"),
        ("Bo Yu", "speaking"),
    }
    unplaced = [edit.kind for edit in edited.edits() if edit.unplaced == (Path("/archive/show.mp4"),)]
    assert unplaced == ["role", "split", "forget"]
    assert len(caplog.messages) == 3 and "edit 1 (forget) can no longer be placed" in caplog.messages[0]

    edited.observe("show", interview(track(*WORDS)))
    assert state(edited) == before
    assert not any(edit.unplaced for edit in edited.edits())


def test_other_people_in_the_same_cuts_are_another_programme(library):
    library.observe("show", interview(guest="bo", lengths=(4.0,)))
    library.name("p1", "Ann Lee")
    library.observe("show", Scene().shot("cy", cy="speaks").evidence(), "next")
    assert [hit.name for hit in library.query()] == [None]


def test_an_edit_whose_hits_are_no_longer_found_is_reported_once(library, caplog):
    library.add("one", part("a"), part("b"))
    library.name("p2", "Bo Yu")
    for _ in range(2):
        library.add("one", part("a"))
    assert [edit.unplaced for edit in library.edits()] == [(Path("/archive/one.mp4"),)]
    assert len(caplog.messages) == 1
    library.add("one", part("a"), part("b"))
    assert (library.edits()[0].unplaced, library.where("Bo Yu")) == ((), [("one", 1)])
