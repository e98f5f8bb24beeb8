from types import SimpleNamespace

import pytest

from index.corrections.cells import screen_broadcast
from retrieval import Broadcast, NobodyFound, RetrieveError
from retrieval.names.familiarity import usage_of
from tests.index.corrections.studio import NAME, WORDS, bulletin, interview, track
from tests.made_up import embedding, part

HEARD = {"aligned": True, "recogniser": "whisper"}
FIRST = (
    part("zelda", "Zelda Quarrington", title="Glassblower", says=["I adore marmalade"]),
    part("b", "Bo Yu", says=["Thank you, Zelda", "Quarrington.", "Now the weather"]),
)
SECOND = part("zelda", role="silent"), part("b", shots=[0])
THIRD = (part("c", maybe="Zelda Quarrington", says=["where is ZELDA QUARRINGTON"]),)


def traces(library):
    files = b"".join(file.read_bytes() for file in library.folder.iterdir())
    unpacked = ""
    for video in library.videos():
        stored = library.analysis(video)
        unpacked += repr((stored.evidence, stored.programme))
        embeddings = [
            s for item in (*stored.evidence.tracks, *stored.evidence.turns) for s in item.embeddings
        ]
        files += b"".join(s.vector.astype("<f2").tobytes() for s in embeddings)
    words = ("zelda", "quarrington", "glassblower", "marmalade", "zeezee")
    found = [word for word in words if word.encode() in files.lower() or word in unpacked.lower()]
    for expert, take in (("sface", "first"), ("campplus", "first"), ("sface", "second")):
        half = embedding(expert, "zelda", take).vector.astype("<f2")
        found += [expert for vector in (half, half.astype("<f4")) if vector.tobytes()[:32] in files]
    return found


@pytest.fixture
def filled(library):
    for stem, parts in (("first", FIRST), ("second", SECOND), ("third", THIRD)):
        library.add(stem, *parts)
    library.enroll_face("Zelda Quarrington", "zelda")
    library.name("Zelda Quarrington", "Zelda Quarrington", ["Zeezee"])
    library.check()
    return library


def test_forgetting_erases_every_trace_and_nobody_else(filled):
    assert len(set(traces(filled))) == 7
    bo = filled.query("Bo Yu")
    filled.forget("Zeezee")
    assert traces(filled) == []
    assert filled.groups() == [("", [("third", 0)]), ("Bo Yu", [("first", 1), ("second", 0)])]
    assert [hit.person for hit in filled.query("Bo Yu")] == [hit.person for hit in bo]
    assert filled.where("Bo Yu", says="the weather") == [("first", 1)]
    assert filled.check().problems == ()


@pytest.mark.parametrize("kit", ["neural", "classic"])
def test_indexing_again_does_not_bring_them_back(filled, kit):
    filled.forget("Zeezee")
    filled.remove(["second"])
    for stem, parts in (("first", FIRST), ("second", SECOND), ("third", THIRD)):
        filled.add(stem, *parts, kit=kit, shift=0.2 if kit == "classic" else 0)
    assert traces(filled) == []
    assert len(filled.query()) == 3


def test_forgetting_cannot_be_undone(filled):
    filled.forget("Zeezee")
    with pytest.raises(RetrieveError, match="forget"):
        filled.undo()
    with pytest.raises(NobodyFound, match="no longer"):
        filled.query("p1")


def test_names_that_they_were_given_earlier_go_too(library):
    library.add("first", *FIRST)
    library.name("p1", "Zeezee Smith")
    library.name("p1", "Someone Else")
    library.forget("p1")
    assert traces(library) == []


def test_a_namesake_is_not_forgotten(library):
    library.add("one", part("a", "John Smith"))
    library.add("two", part("b", "John Smith"))
    library.forget("p1")
    assert library.where("John Smith") == [("two", 0)]


def test_someone_captioned_at_the_same_time_keeps_their_name(library):
    library.add("split", part("a", "Ann Lee", [0]), part("b", "Bo Lee", [0], "silent"))
    library.forget("Ann Lee")
    assert library.groups() == [("Bo Lee", [("split", 0)])]


def test_hits_that_were_split_off_them_stay(library):
    library.add("one", part("a", "Ann Lee", [0, 1, 2]))
    other = library.split("Ann Lee", [hit for hit in library.query() if hit.shot == 1])
    library.forget("Ann Lee")
    assert [(hit.person, hit.name, hit.shot) for hit in library.query()] == [(other.id, None, 1)]


def said(library, stem):
    return [each.text for each in library.analysis(library.video(stem)).programme.subtitles if each.text]


def test_every_form_of_the_name_goes_from_every_video(library):
    library.observe("interview", interview(track(*WORDS)))
    library.observe("caption", bulletin(caption=NAME))
    library.observe("headline", bulletin(text=["ZELDAQUARRINGTON", "Rain at noon"]))
    library.observe("heard", bulletin(track("Ms Quarrington's vase sold.", "Good night.", **HEARD)))
    library.forget(NAME)
    for _ in range(2):
        assert library.traces("zelda", "quarrington", "marmalade") == []
        assert (said(library, "interview"), said(library, "heard")) == (["Now the weather."], ["Good night."])
        assert library.traces("rain at noon")
        library.relink()


@pytest.mark.parametrize("late", [-0.1, 1.5, 7.0])
def test_the_name_stays_out_of_retimed_subtitles(library, late):
    library.observe("interview", interview(track(*WORDS)))
    library.forget(NAME)
    library.observe("interview", interview(track(*WORDS, late=late)))
    assert library.traces("zelda", "quarrington") == []
    assert "Now the weather." in said(library, "interview")


def test_words_that_are_added_later_lose_the_name_and_their_speech(library):
    library.observe("interview", interview())
    library.observe("other", bulletin())
    library.forget(NAME)
    misheard = "With me is Selda Corrington.", "I adore marmalade.", "Thanks, Zelda.", "Now the weather."
    library.observe("interview", interview(track(*misheard, **HEARD)))
    library.observe("other", bulletin(track("Zelda Quarrington has won.", **HEARD)))
    assert library.traces("zelda", "quarrington", "corrington", "marmalade") == []
    assert said(library, "interview") == ["Now the weather."]


@pytest.mark.parametrize("always", [False, True])
def test_only_always_keeps_the_name_out_of_later_videos(library, always):
    library.observe("interview", interview())
    library.forget(NAME, always=always)
    library.observe("later", interview(track(*WORDS), seed=1))
    library.relink()
    assert bool(library.traces("zelda", "quarrington")) is not always
    assert [hit.name for hit in library.query() if hit.shot == 1] == [None if always else NAME]


def test_everyone_else_keeps_their_id_and_their_scores(library):
    # Each is a little like the next, so that linking them again would come out otherwise.
    library.add("one", part("zelda", NAME), part("a", likeness=0.55), part("b"))
    library.add("two", part("a", likeness=0.55), part("b", role="silent"), part("zelda"))
    library.add("three", part("b"), part("a"), part("a+b"))
    library.name(library.who("three", 2), "Cy Do")

    def others():
        hits = [hit for hit in library.query() if hit.name != NAME]
        return [(hit.person, hit.video.id, hit.span, hit.score, hit.evidence) for hit in hits]

    before, newest = others(), library._db().value("SELECT max(id) FROM people")
    library.forget(NAME)
    assert (others(), library._db().value("SELECT max(id) FROM people")) == (before, newest)


def test_look_alikes_and_like_words_that_remain_are_listed(library):
    library.add("one", part("zelda", NAME), part("b", "Bo Yu"))
    library.add("two", part("twin", "Zelda Quarington"), part("c", says=["Ben Quarrington is no relation"]))
    library.add("three", part("zelda", "Vera Other"))
    remains = library.forget("p1")
    assert {person.name for person in remains.people} == {"Zelda Quarington", "Vera Other"}
    assert {word: [path.stem for path in paths] for word, paths in remains.words.items()} == {
        "quarington": ["two"],
        "quarrington": ["two"],
    }


def test_someone_who_is_described_by_the_name_keeps_their_own(library):
    library.add("one", part("zelda", NAME), part("b", "Bo Yu", title="Zelda Quarrington's lawyer"))
    library.add("two", part("c"))
    library.name("p3", NAME)
    library.name("p3", "Cy Do", description="Agent of Zelda Quarrington")
    library.forget("p1")
    assert library.traces("zelda", "quarrington") == []
    assert [(each.name, each.description) for each in library.people()] == [("Bo Yu", None), ("Cy Do", None)]


def test_a_name_that_was_taken_off_them_stays_with_its_owner(library):
    library.add("one", part("a", "Ann Lee"))
    library.add("two", part("b", says=["Ann Lee is away"]))
    library.unname("p1")
    library.forget("p1")
    assert said(library, "two") == ["Ann Lee is away"]


def test_the_name_goes_from_the_catalogue_s_cells_and_stays_out(library):
    row = Broadcast(details={"Guests": "Bo Yu; Quarrington, Zelda", "Note": NAME, "Rights": "ours"})
    video = library.add("one", part("zelda", NAME), part("b"), broadcast=row)
    library.forget(NAME)
    assert library.traces("zelda", "quarrington") == []
    assert library.video("one").broadcast.details == {"Guests": "Bo Yu", "Rights": "ours"}
    again = screen_broadcast(library._db(), video.id, row, usage_of)
    assert again.details == {"Guests": "Bo Yu", "Note": "", "Rights": "ours"}


def test_nothing_is_erased_without_room_for_two_more_copies(filled, monkeypatch, tmp_path):
    filled.close()
    size = (filled.folder / "library.sqlite").stat().st_size
    monkeypatch.setenv("SQLITE_TMPDIR", str(tmp_path))
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=2 * size - 1))
    with pytest.raises(RetrieveError, match="Nothing was changed"):
        filled.forget("Zeezee")
    assert filled.person("Zeezee").videos == 2
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=2 * size))
    filled.forget("Zeezee")
    assert traces(filled) == []
