import pytest

from retrieval import NobodyFound, RetrieveError
from tests.made_up import part

URI = "http://www.wikidata.org/entity/Q42"
ANN = part("a", "Ann Lea", title="Reporter")


def facts(library, who="p1"):
    person = library.person(who)
    return person.name, set(person.aliases), person.description, person.authority


def index_again(library, *parts):
    library.add("one", *parts, shift=0.2)
    library.regroup()


@pytest.mark.parametrize("spelling", ["Ann Lee", "Anne Leigh", "Ann B. Lea", "ANN LÉA"])
def test_correcting_a_spelling_keeps_aliases_description_and_id(library, spelling):
    library.add("one", ANN)
    library.name("p1", aliases=["The Boss"], authority=URI)
    library.name("p1", spelling)
    index_again(library, ANN)
    assert facts(library) == (spelling, {"The Boss"}, "Reporter", URI)


def test_correcting_an_enrolled_spelling_keeps_the_captioned_alias(library):
    library.add("one", part("a", "Robert Smith"))
    library.enroll_face("Bob Smith", "a")
    assert library.name("p1", "Bob Smyth").aliases == ("Robert Smith",)


def test_another_name_altogether_drops_what_went_with_the_old_one(library):
    library.add("one", ANN)
    library.name("p1", aliases=["Annie"], description="Host", authority=URI)
    library.name("p1", "Bo Yu")
    assert facts(library) == ("Bo Yu", set(), None, None)
    library.undo()
    assert facts(library) == ("Ann Lea", {"Annie"}, "Host", URI)


def test_aliases_description_and_id_are_changed_and_cleared_each_alone(library):
    library.add("one", ANN)
    library.name("p1", aliases=["Annie", "The Boss"], description=" Chief\n reporter ", authority=URI)
    library.name("p1", remove_aliases=["annie"])
    assert facts(library) == ("Ann Lea", {"The Boss"}, "Chief reporter", URI)
    library.name("p1", description="", authority="")
    index_again(library, ANN)
    assert facts(library) == ("Ann Lea", {"The Boss"}, None, None)


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"aliases": ["Annie"]},
        {"remove_aliases": ["Annie"]},
        {"description": "a\x1b[2J"},
        {"description": "x" * 2001},
        *({"authority": uri} for uri in ("Q42", "javascript:alert(1)", "http://a b", "http://", " ")),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(library, change):
    library.add("one", part("a"))
    with pytest.raises(RetrieveError):
        library.name("p1", **change)
    assert (library.edits(), library.last_edit) == ([], None)


def test_a_merge_fills_the_gaps_from_the_other_person(library):
    library.add("one", part("a", "Ann Lee"), part("b"))
    library.name("p2", "Annie Oakley", description="Shot", authority=URI)
    library.merge("p1", "p2")
    assert facts(library) == ("Ann Lee", {"Annie Oakley"}, "Shot", URI)


@pytest.mark.parametrize("again", ["Ann Lea", "Ann Lee", "A. Lea", "Ann B. Lea"])
def test_a_name_that_was_taken_off_does_not_come_back(library, again):
    library.add("one", ANN)
    library.unname("Ann Lea")
    library.add("two", part("a", again))
    index_again(library, ANN)
    assert (facts(library), library.person("p1").videos) == ((None, set(), None, None), 2)
    assert library.suggestions("p1").names == ()
    with pytest.raises(NobodyFound):
        library.query("Ann Lea")


def test_after_unname_the_right_caption_names_them_and_the_name_is_free(library):
    library.add("one", ANN)
    library.unname("p1")
    library.add("two", part("a", "Bo Yu"))
    library.add("three", part("c", "Ann Lea", role="offscreen", reliability=0.1))
    assert library.groups() == [("Ann Lea", [("three", 0)]), ("Bo Yu", [("one", 0), ("two", 0)])]


def test_a_name_that_was_taken_off_can_be_given_back(library):
    library.add("one", ANN)
    library.unname("p1")
    with pytest.raises(RetrieveError, match="has no name"):
        library.unname("p1")
    with pytest.raises(RetrieveError, match="taken off"):
        library.enroll_face("Ann Lea", "a")
    assert library.name("p1", "Ann Lea").description == "Reporter"


def test_someone_ignored_is_ignored_in_later_videos_until_that_is_undone(library):
    parts = part("puppet"), part("logo", role="silent"), part("a")
    library.add("one", *parts)
    library.ignore("p1", "p2")
    library.add("two", part("puppet"))
    index_again(library, *parts)
    people = [library.person(who) for who in ("p1", "p2", "p3")]
    assert [(each.ignored, each.videos) for each in people] == [(True, 2), (True, 1), (False, 1)]
    library.undo()
    assert sorted(each.id for each in library.people() if not each.ignored) == ["p1", "p2", "p3"]


def test_one_of_several_who_were_ignored_together_is_shown_again(library):
    library.add("one", part("puppet"), part("a"))
    library.ignore("p1", "p2")
    library.unignore("p2")
    assert [each.id for each in library.people()] == ["p2"]
    with pytest.raises(RetrieveError, match="p2 is not ignored"):
        library.unignore("p1", "p2")
    library.undo()
    assert library.people() == []
