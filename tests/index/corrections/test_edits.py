import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval import NobodyFound, RetrieveError
from tests.made_up import part
from tests.shelf import Shelf


def test_a_given_name_replaces_the_caption_and_aliases_add_up(library):
    library.add("one", part("a", "Ann Lea"))
    library.name("p1", "Ann Lee", ["Annie Oakley"])
    person = library.name("p1", "Ann Lee", ["The Boss"])
    assert (person.name, set(person.aliases)) == ("Ann Lee", {"Annie Oakley", "The Boss"})
    assert library.query("annie oakley")[0].evidence[0].cue == "user"
    with pytest.raises(NobodyFound):
        library.query("Ann Lea")
    library.add("two", part("a"))
    assert library.where("Ann Lee") == [("one", 0), ("two", 0)]


@pytest.mark.parametrize("name", ["", " - ", "p2", "Ann\x1b[2J", "x" * 201])
def test_what_is_no_name_is_refused(library, name):
    library.add("one", part("a"))
    with pytest.raises(RetrieveError):
        library.name("p1", name)
    assert library.edits() == []


def test_a_merged_id_keeps_resolving_and_undo_brings_it_back(library):
    library.add("one", part("a", "Ann Lee"), part("b", "Bo Yu"))
    assert library.merge("p2", "p1").aliases == ("Ann Lee",)
    assert {hit.person for hit in library.query("p1")} == {"p2"}
    library.undo()
    assert [(person.id, person.name) for person in library.people()] == [("p1", "Ann Lee"), ("p2", "Bo Yu")]


def test_undoing_a_merge_also_parts_what_was_linked_through_it(library):
    library.add("one", part("a"), part("b"))
    library.merge("p1", "p2")
    library.add("two", part("b"))
    assert library.who("two") == "p1"
    library.undo()
    assert library.who("two") == "p2"


def test_one_hit_can_be_split_off_and_stays_so(library):
    ann = part("a", "Ann Lee", [0, 1, 2])
    library.add("one", ann, kit="classic")
    other = library.split("Ann Lee", [hit for hit in library.query() if hit.shot == 1])
    assert (other.name, other.screen_seconds, library.person("Ann Lee").screen_seconds) == (None, 10, 20)
    library.add("one", ann, shift=0.4)
    library.regroup()
    assert library.where(other.id) == [("one", 1)]
    library.undo()
    assert len(library.query("Ann Lee")) == len(library.query(other.id)) == 3


def test_names_survive_a_kit_that_takes_two_people_for_one(library):
    library.add("one", part("a", role="offscreen"), part("b", role="offscreen"))
    library.name("p1", "Ann Lee")
    library.name("p2", "Bo Yu")
    library.add("one", part("a", shots=[0, 1], role="offscreen"), kit="classic", shift=0.2)
    assert library.groups() == [("Ann Lee", [("one", 0)]), ("Bo Yu", [("one", 1)])]


def test_a_name_stays_with_its_face_among_several(library):
    parts = part("a", shots=[0]), part("b", shots=[0], role="silent"), part("c", shots=[0], role="offscreen")
    library.add("one", *parts)
    library.name("p2", "Bo Yu")
    library.add("one", *parts, kit="classic", shift=0.3)
    assert [hit.role for hit in library.query("Bo Yu")] == ["silent"]


@pytest.mark.parametrize("before", [True, False])
def test_enrolment_names_someone_before_or_after_indexing(library, before):
    steps = [lambda: library.enroll_face("Ann_Lee", "a"), lambda: library.add("one", part("a"), part("b"))]
    for step in steps if before else steps[::-1]:
        step()
    assert library.groups() == [("", [("one", 1)]), ("Ann Lee", [("one", 0)])]
    library.undo()
    assert library.people(named=True) == []
    assert len(library.people()) == 2


def test_an_enrolled_name_leads_a_caption(library):
    library.add("one", part("a", "Robert Smith"))
    person = library.person(library.enroll_face("Bob Smith", "a"))
    assert (person.name, person.aliases, person.videos) == ("Bob Smith", ("Robert Smith",), 1)


VIDEOS = {
    "v0": [part("a", "Ann Lee", [0, 1]), part("b", shots=[2, 3])],
    "v1": [part("a", shots=[0, 2], role="silent"), part("c", shots=[1], role="offscreen")],
    "v2": [part("b", "Bo Yu", [0]), part("c", shots=[1, 2]), part("a", shots=[3], role="offscreen")],
}
PLACES = [(stem, shot) for stem, parts in VIDEOS.items() for each in parts for shot in each["shots"]]
place = st.sampled_from(PLACES)
steps = st.one_of(
    st.tuples(st.just("name"), place, st.sampled_from(["Ann Lee", "Cy Do", "Di Fa"])),
    st.tuples(st.just("merge"), place, place),
    st.tuples(st.just("split"), place, st.booleans()),
    st.tuples(st.sampled_from(["index", "return"]), place, st.sampled_from(["neural", "classic", "pieces"])),
    st.tuples(st.sampled_from(["undo", "relink"]), st.none(), st.none()),
)


def index_again(library, stem, kit):
    """The kit of "pieces" sees a different figure in every shot."""
    parts = VIDEOS[stem]
    if kit == "pieces":
        for n, each in enumerate(parts):
            parts = [*parts[:n], {**each, "shots": each["shots"][:1]}, *parts[n + 1 :]]
        # Six places on, a figure has the same box.
        rest = [{**each, "shots": each["shots"][1:], "name": None} for each in VIDEOS[stem]]
        extras = [part(f"extra {n}", shots=[9], role="silent") for n in range(6 - len(parts))]
        parts = [*parts, *extras, *(each if each["shots"] else extras[0] for each in rest)]
    library.add(stem, *parts, kit="neural" if kit == "neural" else "classic", shift=len(kit) / 20)


@settings(max_examples=60)
@given(st.lists(steps, max_size=12))
def test_any_sequence_of_edits_indexing_and_undo_keeps_what_the_user_said(sequence):
    with tempfile.TemporaryDirectory() as folder, Shelf(folder) as library:
        for stem, parts in VIDEOS.items():
            library.add(stem, *parts)
        # After each edit: whose each place is, and what each person is called.
        said = [({}, {})]
        for step, where, how in sequence:
            owners, names = map(dict, said[-1])
            person = where and library.who(*where)
            theirs = [each for each in library.where(person) if each in PLACES] if where else []
            if step == "name":
                library.name(person, how)
                said.append((owners | dict.fromkeys(theirs, person), names | {person: how}))
            elif step == "merge" and (other := library.who(*how)) != person:
                theirs += [each for each in library.where(other) if each in PLACES]
                library.merge(person, other)
                said.append((owners | dict.fromkeys(theirs, person), names))
            elif step == "split":
                taken = [each for each in theirs if each == where or (how and each[0] == where[0])]
                if taken != theirs:
                    hits = [hit for hit in library.query(person) if (hit.video.path.stem, hit.shot) == where]
                    other = library.split(person, [hits[0].video] if how else hits).id
                    said.append((owners | dict.fromkeys(theirs, person) | dict.fromkeys(taken, other), names))
            elif step in ("index", "return"):
                if step == "return":
                    library.remove([where[0]])
                index_again(library, where[0], how)
            elif step == "undo" and len(said) > 1:
                library.undo()
                said.pop()
            elif step == "relink":
                library.regroup()

            owners, names = said[-1]
            hits = [hit for hit in library.query() if hit.shot != 9]
            found = {(hit.video.path.stem, hit.shot): hit for hit in hits}
            assert len(hits) == len(found) == len(PLACES)
            assert {each: found[each].person for each in owners} == owners
            assert all(hit.name == names[hit.person] for hit in hits if hit.person in names)
        assert library.check().problems == ()
