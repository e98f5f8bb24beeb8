"""Two people at one library, each in a browser of their own."""

import pytest
from playwright.sync_api import expect

from tests.made_up import part


@pytest.fixture
def colleagues(open_page, serve, library):
    def opened(*places):
        pages, address = [open_page() for _ in places], serve(library)
        for page, place in zip(pages, places, strict=True):
            page.goto(f"{address}#/{place}")
            page.locator("main:not([aria-busy]) h1").wait_for()
        return pages

    return opened


def type_and_see(page, keys, message):
    page.keyboard.type(keys)
    expect(page.get_by_role("status")).to_contain_text(message)


def names(library):
    return [library.person(who).name for who in ("p2", "p3")]


def test_undo_takes_back_ones_own_edit_and_never_a_colleagues(colleagues, library):
    first, second, idle = colleagues("people/p2", "people/p3", "people")
    first.clock.install()
    type_and_see(first, "nBob\n", "is now Bob")
    first.clock.pause_at(first.evaluate("Date.now() / 1000 + 1"))
    type_and_see(second, "nCat\n", "is now Cat")
    idle.keyboard.press("Control+z")
    expect(idle.get_by_role("status")).to_contain_text("no edit here")
    first.get_by_role("button", name="Undo", exact=True).dispatch_event("click")
    expect(first.get_by_role("status")).to_contain_text("Undid")
    assert names(library) == [None, "Cat"]
    second.reload()
    expect(second.locator("h1")).to_have_text("Cat")
    second.keyboard.press("Control+z")
    expect(second.locator("h1")).to_have_text("Unnamed p3")


def test_undo_is_refused_once_a_colleague_has_built_on_the_edit(colleagues, library):
    first, second = colleagues("people/p2", "people/p3")
    type_and_see(first, "nBob\n", "is now Bob")
    type_and_see(second, "mBob\n", "into Bob")
    first.keyboard.press("Control+z")
    expect(first.get_by_role("alert")).to_contain_text("someone was merged into Bob")
    assert names(library) == ["Bob", "Bob"]


@pytest.mark.parametrize(
    ("keys", "name", "told"),
    [
        ("nBob\n", "Bob", "Unnamed p2 has since been named Bob"),
        ("mAnn Lee\n", "Ann Lee", "Unnamed p2 has since been merged into Ann Lee"),
        ("i\n", None, "p2 was ignored"),
    ],
)
def test_second_to_name_someone_is_told_what_the_first_did(colleagues, library, keys, name, told):
    first, second = colleagues("review", "review")
    first.keyboard.type(keys)
    expect(first.locator("h1")).to_have_text("Unnamed p3")
    expect(second.get_by_role("note")).to_contain_text("has just been changed")
    # The name that is typed ahead for the next person must not land on this one either.
    second.keyboard.type("nRob\nnCat Jenkins\n")
    expect(second.get_by_role("alert")).to_contain_text(told)
    assert names(library) == [name, None] and len(library.edits()) == 1


def test_hit_of_an_earlier_analysis_is_not_taken_for_another(colleagues, library):
    (page,) = colleagues("people/p2")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("x")
    expect(page.get_by_role("dialog")).to_contain_text("0:20 to 0:30")
    library.add("news", part("ann", "Ann Lee", [0]), part("bob", None, [2, 3, 4]), kit="classic")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("indexed again")
    assert not library.edits()
