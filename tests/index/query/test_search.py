from datetime import date

import pytest

from retrieval import Broadcast, NobodyFound, Order, Query, Role, Scope
from tests.made_up import part


@pytest.mark.parametrize(
    "typed", ["ariel nunez", "NÚÑEZ, Ariel", "Ariel_Núñez", "Dr Ariel Nunez", "nunez", "P1"]
)
def test_a_name_matches_however_it_is_typed(library, typed):
    library.add("one", part("a", "Ariel Núñez"), part("b", "Bo Yu"))
    assert library.where(typed) == [("one", 0)]


@pytest.mark.parametrize(
    ("typed", "choices"),
    [
        ("lee", {"Ann Lee", "Bo Lee"}),
        ("Mike Tirco", {"Mike Tirico"}),
        ("tiriko", {"Mike Tirico"}),
        ("%", set()),
    ],
)
def test_an_unclear_name_finds_nothing_and_offers_choices(library, typed, choices):
    library.add("one", part("a", "Ann Lee"), part("b", "Bo Lee"), part("c", "Mike Tirico"))
    with pytest.raises(NobodyFound) as error:
        library.query(typed)
    assert set(error.value.choices) == choices


@pytest.fixture
def archive(library):
    ann = {"human": "a", "name": "Ann Lee"}
    library.add("undated", part(**ann, score=0.99))
    late, early = Broadcast(date(2019, 12, 31), "BBC One", "News"), Broadcast(date(2018, 1, 1), "ITV", "News")
    library.add(
        "late", part(**ann, shots=[0, 1], score=0.8), part("b", "Bo Yu", [1, 2], "silent"), broadcast=late
    )
    library.add("early[1]", part(**ann, role="offscreen", score=0.6), broadcast=early, shift=4)
    return library


@pytest.mark.parametrize(
    ("query", "stems"),
    [
        (Query(), "undated late late early[1]"),
        (Query(order=Order.DATE), "early[1] late late undated"),
        (Query(order=Order.DATE, limit=2, offset=2), "late undated"),
        (Query(limit=1), "undated"),
        (Query(roles=(Role.OFFSCREEN, Role.SILENT)), "early[1]"),
        (Query(min_score=0.8), "undated late late"),
        (Query(min_seconds=7), "undated late late"),
        (Query(together_with=("yu",)), "late"),
        (Query(together_with=("lee",)), ""),
        (Query(scope=Scope(since=date(2019, 12, 31))), "late late"),
        (Query(scope=Scope(until=date(2019, 12, 30))), "early[1]"),
        (Query(scope=Scope(channel="bbc one", programme="NEWS")), "late late"),
        (Query(scope=Scope(channel="BBC")), ""),
        (Query(scope=Scope(video="*AT*")), "undated late late"),
        (Query(scope=Scope(video="late")), "late late"),
        (Query(scope=Scope(video="early[1].mp4")), "early[1]"),
        (Query(scope=Scope(video="/archive"), limit=1), "undated"),
    ],
)
def test_filters_and_orders(archive, query, stems):
    assert [hit.video.path.stem for hit in archive.query("Ann Lee", query)] == stems.split()


def test_people_are_totalled_within_a_scope(archive):
    def totals(scope):
        return [(p.name, p.videos, p.screen_seconds, p.speaking_seconds) for p in archive.people(scope)]

    assert totals(Scope()) == [("Ann Lee", 3, 30, 36), ("Bo Yu", 1, 20, 0)]
    assert totals(Scope(channel="ITV")) == [("Ann Lee", 1, 0, 6)]


@pytest.mark.parametrize(
    ("who", "phrase", "shots"),
    [
        ("Ann Lee", "good evening", [0]),
        (None, "GOOD EVENING!", [0, 2]),
        ("Ann Lee", "evening the cafe", [0]),
        ("Ann Lee", "isnt open", [0, 1]),
        ("Bo Yu", "cafe", []),
        (None, "open good", []),
        ("Ann Lee", "isn’t", [0, 1]),
        (None, "even", []),
        (None, "天气", [2]),
        (None, '" OR good NEAR(*', []),
        (None, "", []),
    ],
)
def test_a_phrase_is_found_with_its_speaker_even_across_subtitles(library, who, phrase, shots):
    ann = part("a", "Ann Lee", [0, 1], says=["Good evening.", "The café", "isn't open."])
    library.add("one", ann, part("b", "Bo Yu", [2], says=["Good evening", "今天天气很好"]))
    assert library.where(who, says=phrase) == [("one", shot) for shot in shots]
