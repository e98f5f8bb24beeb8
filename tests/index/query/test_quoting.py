from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.records.box import Box
from index.records.programme import Subtitle
from index.records.spans import Span
from index.records.text import TextLine
from index.storage.videos import File
from index.upkeep.storing import store
from retrieval import Broadcast, Library, NobodyFound, Order, Query, Quote, RetrieveError, Role, Scope
from tests.made_up import analysis, part
from tests.shelf import Shelf


def add(library, *parts, text=(), unowned=()):
    evidence, programme = analysis("one", parts)
    evidence = replace(evidence, text=(*evidence.text, *text))
    programme = replace(programme, subtitles=(*programme.subtitles, *unowned))
    with library._writing(create=True) as db:
        store(db, File(Path("/archive/one.mp4"), "one", "one"), "{}", evidence, programme)


def found(library, who=None, **query):
    return [(hit.name, hit.shot) for hit in library.query(who, Query(order=Order.DATE, **query))]


@pytest.mark.parametrize(
    ("said", "typed", "finds"),
    [
        ("That was Piet Lindqvist's report.", "Piet Lindqvist", True),
        ("Lindqvist’s report", "lindqvist's report", True),
        ("sur l'Europe", "Europe", True),
        ("Ask O'Neil", "oneil", True),
        ("Ask ONEIL", "O'Neil", True),
        ("a long way", "along", False),
        ("김민수는 말했다", "김민수", True),
        ("Слова Путина", "путин", True),
        ("The negotiations failed", "negotiation", True),
        ("The negotiations failed", '"negotiation"', False),
        ("The negotiations failed", "“The Negotiations”", True),
        ("The negotiations failed", '"negotiations" fail', True),
        ("Here is the news", "new", False),
    ],
)
def test_words_match_in_any_form_unless_quoted(library, said, typed, finds):
    library.add("one", part("a", "Ann Lee", says=[said]))
    assert bool(found(library, says=typed)) is finds


def test_a_quote_has_its_own_times_and_the_hit_keeps_its(library):
    library.add("one", part("a", "Ann Lee", says=["Good evening.", "The strike goes on."]))
    (hit,) = library.query("Ann Lee", Query(says="strike"))
    assert (hit.span, hit.quotes) == (Span(0, 10), (Quote(Span(4, 7.5), "The strike goes on."),))
    assert hit.says == "The strike goes on."


def test_a_phrase_crosses_a_change_of_speaker_but_not_a_silence(library):
    ann, bo = part("a", "Ann Lee", says=["Hello.", "Is it over?"]), part("b", "Bo Yu", says=["No, not yet."])
    library.add("one", ann, bo, part("c", "Cy Do", says=["Thanks."]))
    assert found(library, says="over no") == [("Ann Lee", 0), ("Bo Yu", 1)]
    assert found(library, "Bo Yu", says="hello is it over no not yet") == [("Bo Yu", 1)]
    assert found(library, says="yet thanks") == []


def test_several_phrases_are_all_needed(library):
    ann, bo = (
        part("a", "Ann Lee", says=["The miners", "are on strike"]),
        part("b", "Bo Yu", says=["A strike"]),
    )
    library.add("one", ann, bo)
    (hit,) = library.query(None, Query(says=("strike", "miner")))
    assert (hit.name, [quote.text for quote in hit.quotes]) == ("Ann Lee", ["The miners", "are on strike"])


def test_words_with_no_voice_are_found_and_given_to_nobody(library):
    add(library, part("a", "Ann Lee", role="silent"), unowned=[Subtitle(Span(2, 4), "Mind the gap")])
    (hit,) = library.query(None, Query(says="gap"))
    assert (hit.person, hit.role, hit.shot, hit.span, hit.score) == (None, None, 0, Span(2, 4), 0)
    assert found(library, "Ann Lee", says="gap") == found(library, says="gap", min_score=0.5) == []


def test_text_is_found_with_whoever_is_on_screen_or_with_nobody(library):
    lines = [("MINERS' STRIKE", 0.7), ("ENTERS THIRD WEEK", 0.76), ("LIVE", 0.1)]
    text = [TextLine(words, Box(0.1, top, 0.5, 0.05), Span(5, 25)) for words, top in lines]
    ann, voice = part("a", "Ann Lee", [0]), part("v", "Vi Oy", [0, 1], "offscreen")
    add(library, ann, voice, part("b", "Bo Yu", [2], "silent"), text=text)
    assert found(library, shows="strike enters") == [("Ann Lee", 0), (None, 1), ("Bo Yu", 2)]
    assert found(library, shows="strike", roles=(Role.OFFSCREEN,)) == [("Vi Oy", 0), ("Vi Oy", 1)]
    assert found(library, shows="week live") == found(library, says="strike") == []
    (hit,) = library.query("Bo Yu", Query(shows=("live", "week")))
    assert (hit.span, hit.says, hit.shows) == (Span(20, 30), None, "ENTERS THIRD WEEK … LIVE")


def test_a_removed_video_takes_its_words_along(library):
    library.add("one", part("a", "Ann Lee", says=["Hello"]))
    library.add("two", part("b", "Bo Yu", says=["Hello"]))
    library.remove([Path("one")])
    assert found(library, says="hello") + found(library, shows="ann lee") == [("Bo Yu", 0)]


def test_a_page_is_that_part_of_all_the_hits(library):
    for n in range(12):
        parts = [
            part(f"{n} {k}", score=0.5 + (n * 5 + k) % 4 / 8, says=["Good evening"] * k) for k in range(3)
        ]
        library.add(f"v{n}", *parts, broadcast=Broadcast(date(2000 + n * 7 % 5, 1, 1) if n % 4 else None))
    for order in Order:
        whole = library.query(None, Query(says="good evening", order=order))
        assert len(whole) == 24
        for offset, limit in ((0, 1), (0, 7), (5, 9), (20, 9)):
            page = library.query(None, Query(says="good evening", order=order, limit=limit, offset=offset))
            assert page == whole[offset : offset + limit]


def test_any_run_of_words_is_found_however_the_lines_break(tmp_path):
    lines = ["zero", "one two three four five", "six", "seven", "eight nine", "ten"]
    said = " ".join(lines).split()
    with Shelf(tmp_path) as shelf:
        shelf.add("one", part("a", "Ann Lee", [0, 1, 2], says=lines))

    @settings(deadline=None, max_examples=40, derandomize=True)
    @given(st.integers(0, 10), st.integers(1, 11))
    def check(first, count):
        wanted = said[first : first + count]
        with Library(tmp_path) as library:
            quotes = {
                quote.text
                for hit in library.query(None, Query(says=" ".join(wanted)))
                for quote in hit.quotes
            }
        assert quotes == {" ".join(line for line in lines if set(line.split()) & set(wanted))}

    check()


def test_an_endless_phrase_is_refused(library):
    with pytest.raises(RetrieveError, match="250 words"):
        library.query(None, Query(says="and so on " * 100))


def test_no_hits_come_with_how_many_videos_have_no_words(library):
    library.add("one", part("a", says=["Hello"]), broadcast=Broadcast(channel="BBC One"))
    library.add("two", part("b"), broadcast=Broadcast(channel="ITV"))
    assert [line[:28] for line in library.advice(Query(says="strike"))] == ["1 of 2 videos has no words t"]
    assert library.advice(Query(says="strike", scope=Scope(channel="bbc one"))) == []
    assert library.advice(Query(scope=Scope(channel="BBC On"))) == [
        'No channel is called "BBC On". Nearest: BBC One.'
    ]


@pytest.mark.parametrize("typed", ["Julian Castro", "castro", "Julien Kastro"])
def test_a_name_that_is_only_suggested_offers_that_person(library, typed):
    library.add("one", part("a", "Ann Lee"), part("b", maybe="Julian Castro"), part("c", maybe="Bo Yu"))
    with pytest.raises(NobodyFound, match=r'p2 \(perhaps "Julian Castro"') as error:
        library.query(typed)
    assert error.value.choices == ("p2",)


@pytest.mark.parametrize("typed", ["Nora Voss", "Dr Nora Voss", "Eleonora Voss"])
def test_a_name_that_is_only_written_offers_its_shots(library, typed):
    headline = TextLine("Tributes to Nora Voss", Box(0.1, 0.9, 0.5, 0.05), Span(12, 15))
    add(library, part("a", "Ann Lee", [0, 1]), text=[headline])
    with pytest.raises(NobodyFound, match=r'one.mp4, shot 1, 0:00:12.0: "Tributes to Nora Voss"'):
        library.query(typed)
