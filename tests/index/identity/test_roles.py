import json

import pytest

from retrieval import Query, RetrieveError
from tests.made_up import part

FACE, VOICE = part("a", shots=[0, 1], role="silent"), part("b", None, [0, 2], "offscreen", says=["Hello"])


def roles(library, who="p1"):
    return sorted((hit.span.start, hit.span.end, hit.role, bool(hit.box)) for hit in library.query(who))


def seconds(library, who="p1"):
    return library.person(who).screen_seconds, library.person(who).speaking_seconds


def hit(library, who, shot):
    return next(hit for hit in library.query(who) if hit.shot == shot)


def test_a_merged_face_and_voice_are_speaking_until_they_are_parted(library):
    library.add("one", FACE, VOICE)
    before = roles(library), roles(library, "p2")
    library.merge("p1", "p2")
    joined = [(0, 10, "speaking", True), (10, 20, "silent", True), (20, 30, "offscreen", False)]
    assert (roles(library), seconds(library)) == (joined, (20, 20))
    assert [each.role for each in library.query("p1", Query(says="hello"))] == ["speaking"]
    library.add("one", FACE, VOICE)
    library.regroup()
    assert (roles(library), library.check().problems) == (joined, ())
    library.undo()
    assert (roles(library), roles(library, "p2")) == before


def test_only_the_time_in_which_the_lips_speak_is_joined(library):
    library.add("one", FACE, VOICE)
    with library._writing() as db:
        lips = [[0.3, 4, 2.0, True], [4, 10, -2.0, False]]
        db.run("UPDATE hits SET lips = ? WHERE number = 0", json.dumps(lips))
    library.merge("p1", "p2")
    assert roles(library)[:3] == [
        (0, 4, "speaking", True),
        (4, 10, "offscreen", False),
        (4, 10, "silent", True),
    ]
    assert len({each.number for each in library.query()}) == 5


def test_a_joined_hit_can_be_split_off_and_its_person_forgotten(library):
    library.add("one", FACE, VOICE)
    library.merge("p1", "p2")
    other = library.split("p1", [hit(library, "p1", 0)])
    assert roles(library, other.id) == [(0, 10, "speaking", True)]
    library.forget(other.id)
    assert (len(roles(library)), len(library.query()), library.check().problems) == (2, 2, ())


@pytest.mark.parametrize(("role", "totals"), [("silent", (20, 10)), ("offscreen", (10, 20))])
def test_a_corrected_role_outlasts_indexing_and_is_undone(library, role, totals):
    ann = part("a", shots=[0, 1], score=0.4)
    library.add("one", ann)
    library.role("p1", role, [hit(library, "p1", 1)])
    library.name("p1", "Ann Lee")
    assert (seconds(library), hit(library, "p1", 1).score) == (totals, 1)
    library.add("one", ann, shift=0.2)
    library.regroup()
    assert roles(library) == [(0.2, 10, "speaking", True), (10.2, 20, role, role == "silent")]
    library.undo(1)
    assert {(each.role, each.score, each.name) for each in library.query()} == {("speaking", 0.4, "Ann Lee")}


def test_a_corrected_role_keeps_to_its_time_in_a_longer_hit(library):
    library.add("one", part("a"), shift=0.6)
    library.role("p1", "silent", library.query())
    library.add("one", part("a"))
    assert roles(library) == [(0, 0.6, "speaking", True), (0.6, 10, "silent", True)]


def test_a_user_s_role_overrules_the_joining(library):
    library.add("one", FACE, VOICE)
    library.merge("p1", "p2")
    library.role("p1", "silent", [hit(library, "p1", 0)])
    assert roles(library)[:2] == [(0, 10, "offscreen", False), (0, 10, "silent", True)]
    library.role("p1", "speaking", [each for each in library.query("p1") if each.shot == 0 and each.box])
    assert roles(library)[:2] == [(0, 10, "speaking", True), (10, 20, "silent", True)]


def test_the_role_of_someone_else_s_hit_is_refused(library):
    library.add("one", FACE, VOICE)
    for role, hits in (("speaking", library.query("p2")), ("dancing", library.query("p1"))):
        with pytest.raises(RetrieveError):
            library.role("p1", role, hits)
    assert library.edits() == []
