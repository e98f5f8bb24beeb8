"""Correcting the library from the page, in headless Chromium."""

from playwright.sync_api import expect

from tests.made_up import part
from tests.retrieval.web.gestures import click, heading


def test_review_names_merges_splits_and_undoes_from_the_keyboard(page, serve, library):
    before = library.groups()
    page.goto(f"{serve(library)}#/review")
    expect(page.locator(".queue .name")).to_have_text(["Unnamed p2", "Unnamed p3"])
    page.keyboard.press("j")
    expect(heading(page)).to_have_text("Unnamed p3")
    page.keyboard.type("mleeming\n")
    expect(page.locator(".queue .name")).to_have_text(["Unnamed p2"])
    assert library.where("Leeming") == [("news", 5), ("talk", 1)]

    for key in ("ArrowRight", "ArrowRight", "x", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".hit")).to_have_count(2)
    expect(page.get_by_role("button", name="Bob Stone")).to_be_visible()
    page.keyboard.press("1")
    expect(page.get_by_role("status")).to_contain_text("is now Bob Stone")
    assert library.where("Bob Stone") == [("news", 2), ("news", 4)]
    page.keyboard.type("nDan Roe\n")
    expect(page.get_by_text("Everyone has a name")).to_be_visible()

    for _ in range(4):
        page.keyboard.press("Control+z")
    expect(heading(page)).to_have_text("Unnamed p3")
    assert library.groups() == before


def test_names_typed_ahead_of_the_page_are_not_taken_for_commands(page, serve, library):
    page.goto(f"{serve(library)}#/review")
    expect(heading(page)).to_have_text("Unnamed p2")
    waiting = []
    page.route("**/p2/name", lambda route: waiting.append(route))
    page.keyboard.type("nJack Nix\nnMax Jenkins\n")
    waiting[0].continue_()
    expect(page.get_by_text("Everyone has a name")).to_be_visible()
    assert [(edit.person, *edit.names) for edit in library.edits()] == [
        ("p3", "Max Jenkins"),
        ("p2", "Jack Nix"),
    ]


def test_refused_name_stays_in_its_dialog(page, serve, library):
    page.goto(f"{serve(library)}#/people/p2")
    page.get_by_role("button", name="Name", exact=True).click()
    page.keyboard.type("!!!\n")
    expect(page.get_by_role("alert")).to_contain_text("is not a name")
    expect(page.get_by_role("combobox", name="Name")).to_have_value("!!!")


def test_double_click_makes_one_edit_and_undoes_one(page, serve, library):
    library.add("more", part("dan", None, [0, 1], maybe="Dan Roe"), part("eve", None, [2], maybe="Eve Poe"))
    page.goto(f"{serve(library)}#/review")
    expect(heading(page)).to_have_text("Unnamed p2")
    page.keyboard.type("nBob\n")
    # Its second click comes once the next person's suggestion has taken the button's place.
    page.get_by_role("button", name="Dan Roe").hover()
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("status")).to_contain_text("is now Dan Roe")
    page.keyboard.press("j")
    page.get_by_role("button", name="Eve Poe").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_label("Undo your latest edit").dblclick(delay=150)
    expect(page.get_by_role("status")).to_contain_text("Undid")
    assert [edit.names for edit in library.edits()] == [("Bob",)]


def test_slow_edit_shows_that_it_is_being_saved_and_is_sent_once(page, serve, library):
    page.goto(f"{serve(library)}#/people/p2")
    waiting = []
    page.route("**/p2/name", lambda route: waiting.append(route))
    click(page, "Name")
    page.keyboard.type("Robert")
    for _ in range(2):
        click(page, "Name")
    expect(page.locator("#toast")).to_contain_text("Saving")
    (only,) = waiting
    only.continue_()
    expect(heading(page)).to_have_text("Robert")


def test_merge_button_takes_the_highlighted_person(page, serve, library):
    page.goto(f"{serve(library)}#/people/p3")
    click(page, "Merge")
    page.keyboard.type("lee")
    expect(page.locator(".sheet .choices:not([aria-busy]) li")).to_contain_text(["Ann Lee", "Zoë Leeming"])
    page.keyboard.press("ArrowDown")
    click(page, "Merge")
    expect(heading(page)).to_have_text("Zoë Leeming")


def test_queue_opens_whoever_is_asked_for_and_keeps_a_merged_person(page, serve, empty):
    empty.add("crowd", *(part(f"h{n}") for n in range(63)))
    page.goto(f"{serve(empty)}#/review?person=p63")
    expect(heading(page)).to_have_text("Unnamed p63")
    page.keyboard.type("mp62\n")
    expect(heading(page)).to_have_text("Unnamed p62")
    expect(page.locator(".queue [aria-current]")).to_contain_text("Unnamed p62")


def test_stray_key_or_tap_takes_no_hit_away(open_page, serve, library):
    phone = open_page(viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True)
    phone.goto(f"{serve(library)}#/people/p2")
    card = phone.locator(".hit").first
    card.tap(position={"x": card.bounding_box()["width"] - 18, "y": 18})
    expect(phone.get_by_role("dialog", name="Player")).to_be_visible()
    phone.keyboard.type("xx")
    expect(phone.get_by_role("dialog", name="Is this not Unnamed p2?")).to_be_visible()
    assert not library.edits()
    click(phone, "Not this person")
    expect(phone.locator(".hit")).to_have_count(2)


def test_several_people_are_merged_or_ignored_at_once_and_shown_again(page, serve, empty):
    empty.add("crowd", *(part(f"h{n}") for n in range(4)))
    page.goto(f"{(address := serve(empty))}#/review")
    expect(heading(page)).to_have_text("Unnamed p1")
    page.keyboard.type("sjs")
    click(page, "Merge 2")
    click(page, "Merge")
    expect(page.locator(".queue .name")).to_have_text(["Unnamed p1", "Unnamed p3", "Unnamed p4"])
    for person in ("p3", "p4"):
        page.get_by_label(f"Select Unnamed {person}").check()
    click(page, "Ignore 2")
    click(page, "Ignore")
    expect(page.locator(".queue .name")).to_have_text(["Unnamed p1"])
    page.goto(f"{address}#/people")
    page.get_by_role("link", name="Ignored").click()
    page.get_by_role("link", name="Unnamed p3").click()
    click(page, "Stop ignoring")
    expect(page.get_by_text("Unnamed p3 is shown again.")).to_be_visible()
    assert [person.id for person in empty.people(ignored=True)] == ["p4"]


def test_role_aliases_id_and_a_wrong_name_are_corrected(page, serve, library):
    library.name("p1", aliases=["Annie"])
    page.goto(f"{serve(library)}#/people/p1")
    page.locator(".hit").first.hover()
    click(page, "Role")
    click(page, "Off screen")
    expect(page.locator(".hit .role").first).to_have_text("Off screen")

    click(page, "Details")
    page.get_by_label("Also known as").fill("A. Lee\nNan")
    page.get_by_label("Authority id").fill(uri := "urn:isni:0000000121032683")
    click(page, "Save")
    expect(page.locator(".about")).to_contain_text(uri)
    person = library.person(uri)
    assert (person.aliases, person.description) == (("A. Lee", "Nan"), "Presenter")

    click(page, "Wrong name")
    click(page, "Take the name off")
    expect(heading(page)).to_have_text("Unnamed p1")
