import random
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

from index.experts.calibration import EXPERTS
from index.experts.pooling import pools
from index.identity.linking import people_like
from index.identity.prior import Population
from index.identity.scoring import Group, compare_looks
from index.records.programme import Lips
from index.storage.videos import File
from index.upkeep.storing import store
from retrieval import Broadcast, NobodyFound
from tests.made_up import analysis, embedding, part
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
    assert borrowed.score < own.score <= 0.9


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


def test_two_faces_at_once_are_two_people_and_one_name_in_a_video_is_one(library):
    library.add(
        "twins",
        part("a"),
        part("a", shots=[0]),
        part("b", "Bo", role="silent"),
        part("b", "Bo", role="offscreen"),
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


def test_a_regular_of_the_programme_is_likelier_than_a_stranger_and_more_so_in_a_large_library(library):
    for n, programme in enumerate(["News"] * 5 + ["Sport"] * 4):
        library.add(f"v{n}", part(f"extra {n}"), broadcast=Broadcast(programme=programme))
    with library._reading() as db:
        population = Population(db)
        regular, guest, outsider = (population.log_odds({1}, others) for others in ({2, 3, 4, 5}, {2}, {6}))
        assert regular > guest > outsider
        population.count([{6}] * 100_000 + [{n} for n in range(1, 6)])
        assert population.log_odds({1}, {6}) < outsider - 8
        assert population.log_odds({1}, {2}) > guest - 0.5


def test_the_same_similarity_says_more_of_someone_who_is_known_from_many_videos():
    def known_from(videos):
        takes = [
            embedding("campplus", "a", str(n), likeness=0.45, reliability=0.7) for n in range(videos + 1)
        ]
        one, known = pools(takes[:1])["campplus"], pools(takes[1:])["campplus"]
        return EXPERTS["campplus"].log_odds(0.45, *one.against(known)[1:])

    assert known_from(16) > known_from(1) + 1 > 1


def test_pairs_that_are_compared_at_once_get_what_each_gets_alone():
    def group(who, take, *experts):
        return Group.of(embedding(expert, who, take, likeness=0.6, reliability=0.8) for expert in experts)

    groups = [group("a", "1", "sface"), group("a", "2", "sface", "campplus"), group("b", "3", "campplus")]
    pairs = list(product(groups, groups))
    for (one, other), looks in zip(pairs, compare_looks(pairs), strict=True):
        shared = one.pools.keys() & other.pools.keys()
        alone = sum(EXPERTS[name].compare(one.pools[name], other.pools[name]) for name in shared)
        assert looks.log_odds == pytest.approx(alone, abs=1e-3)


def with_lips(library, stem, tie, face="a", voice="a", speaking=0.9):
    """A face and a voice that association has left apart, and has this to say of."""
    evidence, programme = analysis(
        stem, [part(face, role="silent"), part(voice, shots=[0], role="offscreen")]
    )
    seen, heard = programme.figures
    seen = replace(seen, appearances=(replace(seen.appearances[0], lips=(Lips(0, 10, tie, speaking),)),))
    with library._writing(create=True) as db:
        store(
            db,
            File(Path(f"/archive/{stem}.mp4"), stem, stem),
            "{}",
            evidence,
            replace(programme, figures=(seen, heard)),
        )
    return sorted((hit.name or "", hit.role) for hit in library.hits_in(library.video(stem)))


def test_a_known_face_under_its_known_voice_is_speaking_although_the_lips_are_unclear(library):
    library.add("named", part("a", "Ann Lee"))
    assert with_lips(library, "unclear", tie=-1) == [("Ann Lee", "speaking")]
    assert with_lips(library, "shut", tie=-4, speaking=0) == [("Ann Lee", "offscreen"), ("Ann Lee", "silent")]


def test_a_doubtful_tie_holds_unless_the_library_knows_better(library):
    assert with_lips(library, "alone", tie=1, face="x", voice="x") == [("", "speaking")]
    library.add("named", part("a", "Ann Lee"), part("b", "Bo Yu"))
    assert with_lips(library, "reaction", tie=1, face="b") == [("Ann Lee", "offscreen"), ("Bo Yu", "silent")]


def test_a_face_and_a_voice_that_keep_coming_together_become_one_person(library):
    library.add("seen", part("a", role="silent"))
    library.add("heard", part("a", role="offscreen"))
    with_lips(library, "once", tie=2)
    assert len(library.people()) == 2
    with_lips(library, "twice", tie=2)
    assert [person.videos for person in library.people()] == [4]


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
