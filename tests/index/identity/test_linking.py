import random

import pytest

from index.identity.linking import people_like
from index.identity.scoring import LINK_LOG_ODDS, Group, resemblance
from retrieval import NobodyFound
from tests.made_up import embedding, part
from tests.shelf import Shelf


@pytest.mark.parametrize("role", ["speaking", "silent", "offscreen"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_name_read_in_one_video_applies_to_earlier_and_later_ones(library, role, order):
    for stem, parts in [("named", [part("a", "Ann Lee")]), ("bare", [part("b"), part("a", role=role)])][
        ::order
    ]:
        library.add(stem, *parts)
    assert library.where("ann lee") == [("bare", 1), ("named", 0)]


def test_a_borrowed_name_lowers_the_score_and_is_explained(library):
    library.add("named", part("a", "Ann Lee", likeness=1))
    library.add("bare", part("a", role="silent", likeness=0.31))
    own, borrowed = library.query("Ann Lee")
    caption, link, cue = borrowed.evidence
    assert (caption.cue, caption.video.stem, caption.time) == ("caption", "named", 0)
    assert (link.cue, cue.cue) == ("same face", "lips")
    assert borrowed.score == pytest.approx(own.score * link.confidence, abs=0.001)
    assert borrowed.score < own.score == 0.9


def test_one_video_joins_a_face_and_a_voice_that_were_known_apart(library):
    library.add("seen", part("a", role="silent"))
    library.add("heard", part("a", role="offscreen"))
    ids = [person.id for person in library.people()]
    library.add("both", part("a", "Ann Lee"))
    assert len(ids) == 2
    assert [len(library.query(person)) for person in ids] == [3, 3]


def test_a_namesake_with_another_face_is_another_person(library):
    library.add("one", part("a", "John Smith"))
    library.add("two", part("b", "John Smith"))
    assert len({hit.person for hit in library.query("John Smith")}) == 2


@pytest.mark.parametrize(("name", "people"), [("Ann Lee", 1), ("王小明", 1), ("Ann", 2), ("Dr Lee", 2)])
def test_the_classic_kit_links_by_full_name_only(library, name, people):
    library.add("one", part("a", name), part("b"), kit="classic")
    library.add("two", part("a", name), part("b"), kit="classic")
    assert len(library.people(named=True)) == people
    assert len(library.people(named=False)) == 2


def test_lookalikes_with_different_names_stay_apart_and_are_suggested(library):
    library.add("one", part("a", "Ann Lee"))
    library.add("two", part("a", "Bea Lee"))
    assert [other.name for other in library.suggestions("Ann Lee").merges] == ["Bea Lee"]


def test_a_surname_caption_joins_the_full_name_by_face(library):
    library.add("one", part("a", "President Obama"))
    library.add("two", part("a", "Barack Obama"))
    assert [(person.name, person.videos) for person in library.people()] == [("Barack Obama", 2)]


def test_two_figures_of_one_video_are_two_people_unless_they_share_a_name(library):
    library.add(
        "twins", part("a"), part("a"), part("b", "Bo", role="silent"), part("b", "Bo", role="offscreen")
    )
    assert len(library.people()) == 3


@pytest.mark.parametrize("bridge", [part("a+b", role="silent", likeness=1), part("a", voice="b")])
def test_one_bad_link_does_not_chain_two_people(library, bridge):
    library.add("a", part("a"))
    library.add("b", part("b"))
    library.add("bridge", bridge)
    assert library.who("a") != library.who("b")
    library.regroup()
    assert library.who("a") != library.who("b")


def test_poor_embeddings_have_to_be_more_alike(library):
    for take in "12":
        library.add(take, part("blur", role="silent", likeness=0.62, reliability=0.1))
    assert len(library.people()) == 2


def test_the_bar_rises_with_the_size_of_the_library():
    first, second = Group(), Group()
    first.add(embedding("sface", "a", likeness=1))
    second.add(embedding("sface", "a", likeness=0.4))
    assert (
        resemblance(first, second, 100).log_odds
        > LINK_LOG_ODDS
        > resemblance(first, second, 500_000).log_odds
    )


def test_relink_gives_one_result_whatever_the_order_and_keeps_ids_resolving(tmp_path):
    chance = random.Random(1)
    videos = {
        f"v{n}": [
            part(human, role=chance.choice(["speaking", "silent"]), likeness=chance.uniform(0.3, 0.7))
            for human in chance.sample("abcdef", 3)
        ]
        for n in range(10)
    }
    # While indexing, this goes to whichever of the two comes first.
    tail = {"between": "x+y", "x": "x", "y": "y"}
    before, after = [], []
    for n, last in enumerate([("between", "x", "y"), ("between", "y", "x")]):
        with Shelf(tmp_path / str(n)) as library:
            for stem in chance.sample(sorted(videos), len(videos)):
                library.add(stem, *videos[stem])
            for stem in last:
                library.add(stem, part(tail[stem], role="silent", likeness=0.9))
            ids = [person.id for person in library.people()]
            before.append(library.groups())
            library.regroup()
            after.append(library.groups())
            assert all(library.query(person) for person in ids)
            settled = library.people()
            library.regroup()
            assert library.people() == settled
    assert before[0] != before[1]
    assert after[0] == after[1]


def test_analysing_again_keeps_ids(library):
    parts = part("a", "Ann Lee"), part("b"), part("c", role="offscreen")
    library.add("one", *parts, kit="classic")
    library.add("two", parts[0], kit="classic")
    ids = [library.who("one", shot) for shot in range(3)]
    library.add("one", *parts, shift=0.3)
    assert [library.who("one", shot) for shot in range(3)] == ids


def test_removing_a_video_takes_the_names_that_only_it_supported(library):
    library.add("named", part("a", "Ann Lee"), part("b", "Bo Yu"))
    library.add("bare", part("a"))
    gone = library.who("named", 1)
    library.remove(["named.mp4"])
    assert library.groups() == [("", [("bare", 0)])]
    with pytest.raises(NobodyFound, match="no longer"):
        library.query(gone)
    library.add("new", part("c"))
    assert library.who("new") != gone


def test_an_example_finds_its_person_and_a_stranger_nobody(library):
    library.add("one", part("a"), part("b"))
    with library._reading() as db:
        assert [f"p{n}" for n in people_like(db, [embedding("campplus", "b", "clip")])] == ["p2"]
        assert people_like(db, [embedding("sface", "stranger")]) == {}


@pytest.mark.parametrize(("heard_in", "hits"), [(1, 3), (0, 2)])
def test_a_face_and_a_voice_of_one_video_are_joined_unless_the_lips_denied_it(library, heard_in, hits):
    library.add("named", part("a", "Ann Lee"))
    library.add("apart", part("a", role="silent"), part("a", shots=[heard_in], role="offscreen"))
    assert len(library.query("Ann Lee")) == hits
    library.regroup()
    assert len(library.query("Ann Lee")) == hits
