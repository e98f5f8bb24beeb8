import tempfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval import RetrieveError
from tests.made_up import part
from tests.shelf import Shelf


@pytest.fixture
def three(library):
    library.add("one", part("a", shots=[0, 1]), part("b", shots=[2, 3]), part("c", shots=[4]))
    return library


def shots(library):
    return {person.id: [shot for _, shot in library.where(person.id)] for person in library.people()}


def hit(library, shot):
    return next(hit for hit in library.query() if hit.shot == shot)


def test_every_edit_leaves_its_number(three):
    edits = (
        lambda: three.name("p1", "Ann Lee"),
        lambda: three.unname("p1"),
        lambda: three.role("p1", "silent", [hit(three, 0)]),
        lambda: three.split("p1", [hit(three, 1)]),
        lambda: three.merge("p1", "p2"),
        lambda: three.ignore("p3"),
        lambda: three.unignore("p3"),
        lambda: three.forget("p3"),
    )
    for edit in edits:
        edit()
        assert three.last_edit == three.edits()[0]


def test_an_earlier_name_goes_and_a_later_description_still_holds(three):
    three.name("p1", "Ann Lee", ["Annie"])
    three.name("p1", description="Host")
    three.name("p2", "Bo Yu")
    assert three.undo(1).names == ("Ann Lee", "Annie")
    three.add("one", part("x", shots=[0, 1]), part("b", shots=[2, 3]), shift=0.2)
    assert [(each.name, each.description) for each in three.people()] == [(None, "Host"), ("Bo Yu", None)]


def test_an_earlier_merge_goes_and_a_later_one_stays(three):
    three.merge("p1", "p2")
    three.merge("p3", "p1")
    three.undo(1)
    assert shots(three) == {"p3": [0, 1, 4], "p2": [2, 3]}
    three.undo()
    assert shots(three) == {"p1": [0, 1], "p2": [2, 3], "p3": [4]}


def test_a_split_outlasts_the_merge_before_it(three):
    three.merge("p1", "p2")
    three.split("p1", [hit(three, 3)])
    three.undo(1)
    assert shots(three) == {"p1": [0, 1], "p2": [2], "p3": [4], "p4": [3]}
    three.undo()
    assert shots(three) == {"p1": [0, 1], "p2": [2, 3], "p3": [4]}


def test_a_split_that_later_edits_build_on_says_which(three):
    three.name(three.split("p1", [hit(three, 1)]).id, "Twin Sister")
    with pytest.raises(RetrieveError, match="First undo 2"):
        three.undo(1)


def test_an_edit_before_a_forgetting_is_undone_unless_it_concerns_them(three):
    three.name("p3", "Cy Do")
    three.split("p1", [hit(three, 1)])
    three.forget("p1")
    three.undo(1)
    assert three.people(named=True) == []
    for number in (2, 3, 1, 10**30):
        with pytest.raises(RetrieveError):
            three.undo(number)


def take_step(library, kind, first, second):
    one, other, edits = hit(library, first), hit(library, second), library.edits()
    if kind == "name":
        library.name(one.person, "ABCDEF"[second] * 5)
    elif kind == "merge":
        library.merge(one.person, other.person)
    elif kind == "split":
        library.split(one.person, [one])
    elif kind == "role":
        library.role(one.person, "silent", [one])
    elif edits:
        library.undo(edits[first % len(edits)].number)


shot = st.integers(0, 5)
step = st.tuples(st.sampled_from(["name", "merge", "merge", "split", "role", "undo"]), shot, shot)


@settings(max_examples=30)
@given(st.lists(step, max_size=9), st.randoms(use_true_random=False))
def test_undoing_every_edit_in_any_order_leaves_no_trace(steps, random):
    parts = part("a", "Ann Lee", [0, 1]), part("b", shots=[2, 3]), part("c", shots=[4, 5])
    with tempfile.TemporaryDirectory() as folder, Shelf(folder) as library:
        library.add("one", *parts)
        before = [(each.shot, each.person, each.name, each.role) for each in library.query()]
        for each in steps:
            with suppress(RetrieveError):
                take_step(library, *each)
            # What the library shows is what its log says.
            if random.random() < 0.4:
                now = library.groups()
                library.add("one", *parts)
                assert library.groups() == now
        while edits := library.edits():
            try:
                library.undo(random.choice(edits).number)
            except RetrieveError:
                library.undo()
        after = [(each.shot, each.person, each.name, each.role) for each in library.query()]
        assert (after, library.check().problems) == (before, ())
