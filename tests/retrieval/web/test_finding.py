"""Searching, filtering, reports and exports, in headless Chromium."""

import pytest
from playwright.sync_api import expect

from tests.made_up import part
from tests.retrieval.web.gestures import download, heading


def test_filters_and_the_playing_hit_survive_reload_and_back(page, serve, library):
    page.goto(f"{serve(library)}#/people/p1")
    sections = page.locator(".video h3")
    expect(sections).to_have_text(["news.mp4", "talk.mp4"])
    page.get_by_label("From").fill("2020")
    page.keyboard.press("Enter")
    expect(sections).to_have_text(["talk.mp4"])
    page.locator(".hit > a").last.click()
    page.reload()
    expect(page.get_by_role("dialog")).to_contain_text("2 of 2")
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_label("Channel").select_option("One")
    expect(page.get_by_text("Nothing fits these filters")).to_be_visible()
    page.get_by_role("link", name="Clear filters").last.click()
    expect(sections).to_have_count(2)


def test_long_list_comes_in_pages(page, serve, empty):
    empty.add("long", part("ann", "Ann Lee", list(range(70))))
    page.goto(f"{serve(empty)}#/search?who=lee")
    expect(page.locator(".hit")).to_have_count(60)
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".hit")).to_have_count(10)


def test_person_opened_from_a_filtered_gallery_keeps_the_filters(page, serve, library):
    page.goto(f"{serve(library)}#/people?channel=Two")
    page.get_by_role("link", name="Ann Lee").click()
    expect(page.locator(".video h3")).to_have_text(["talk.mp4"])
    expect(page.locator(".facts")).to_contain_text(
        "20 s on screen · not heard · 1 video within these filters"
    )


def test_best_first_runs_across_videos_as_the_export_does(page, serve, empty):
    for stem, score in (("first", 0.6), ("second", 0.8)):
        empty.add(stem, part("ann", "Ann Lee", [0, 1], score=score))
    with empty._writing() as db:
        db.run("UPDATE hits SET score = 0.95 WHERE video = 1 AND shot = 1")
    page.goto(f"{serve(empty)}#/people/p1?sort=score")
    order = ["first.mp4", "second.mp4", "second.mp4", "first.mp4"]
    expect(page.locator(".hit .name")).to_contain_text(order)
    cut = download(page, "Edit decision list").read_text()
    assert [line.split()[-1] for line in cut.splitlines() if "FROM CLIP NAME" in line] == order


@pytest.mark.parametrize(
    ("view", "target", "address"),
    [
        ("people/p1", "#role-silent", "people/p1?from=2020&role=silent"),
        ("people", "#named-true", "people?from=2020&named=true"),
        ("people", ".card", "people/p1?from=2020"),
    ],
)
def test_click_after_typing_a_date_counts_and_so_does_the_date(page, serve, library, view, target, address):
    page.goto(f"{(root := serve(library))}#/{view}")
    page.get_by_label("From").press_sequentially("2020")
    page.locator(target).first.hover()
    # The list for the date comes while the button is down.
    with page.expect_response(lambda answer: "from=2020" in answer.url):
        page.mouse.down()
    page.wait_for_timeout(200)
    page.mouse.up()
    expect(page).to_have_url(f"{root}#/{address}")


def test_keys_typed_into_the_next_field_outlast_the_new_list(page, serve, library):
    page.goto(f"{serve(library)}#/people/p1")
    page.get_by_label("From").press_sequentially("2020")
    page.keyboard.press("Tab")
    page.keyboard.type("20")
    expect(page.locator(".video h3")).to_have_text(["talk.mp4"])
    page.keyboard.type("20")
    page.keyboard.press("Tab")
    expect(page.get_by_text("Nothing fits these filters")).to_be_visible()
    assert page.url.endswith("?from=2020&to=2020")


def test_enter_searches_names_words_text_and_videos_together(page, serve, empty):
    empty.add("golf_interviews", part("sam", "Sam O'Callaghan", says=["Ask Callaghan"]))
    page.goto(serve(empty))
    for typed, kinds in (("callaghan", ["People", "Said"]), ("golf interviews", ["Videos"])):
        page.get_by_role("combobox", name="Search").fill(typed)
        page.keyboard.press("Enter")
        expect(heading(page)).to_contain_text(typed)
        expect(page.locator(".found h2")).to_have_text(kinds)
    page.goto(f"{page.url.partition('#')[0]}#/search?q=Sam O'Callaghan")
    expect(page.locator(".found h2")).to_have_text(["People", "On screen"])


def test_dropped_photo_opens_its_person_or_offers_its_faces(page, serve, library, made_up_photos):
    def drop(humans):
        files = page.evaluate_handle(
            """humans => {
              const files = new DataTransfer();
              files.items.add(new File([humans], "photo.jpg", {type: "image/jpeg"}));
              return files;
            }""",
            humans,
        )
        page.dispatch_event("main", "dragenter", {"dataTransfer": files})
        page.locator("#drop:visible").dispatch_event("drop", {"dataTransfer": files})

    page.goto(serve(library))
    drop("zoe")
    expect(heading(page)).to_have_text("Zoë Leeming")
    drop("stranger ann")
    page.get_by_role("img", name="Face 1").click()
    expect(page.get_by_text("Nobody in the library looks like this")).to_be_visible()
    page.get_by_role("img", name="Face 2").click()
    expect(page.locator(".found .name")).to_have_text(["Ann Lee"])


def test_report_draws_speaking_time_and_leads_to_its_people(page, serve, library):
    page.goto(f"{serve(library)}#/report")
    expect(page.locator(".by-person .bars > *")).to_have_text(
        ["Unnamed p230 s", "Ann Lee20 s", "Unnamed p310 s", "Zoë Leeming10 s"]
    )
    expect(page.locator(".by-channel .bars > *")).to_have_text(["One1 min", "Two10 s"])
    expect(page.locator(".by-month .columns > *")).to_have_count(22)
    assert "Zoë Leeming" in download(page, "Spreadsheet").read_text()
    page.get_by_role("link", name="2021-02").click()
    page.locator(".by-person .bars:not(:has-text('p2')) a").click()
    expect(page.locator(".facts")).to_contain_text("within these filters")


def test_person_has_their_years_and_their_company(page, serve, library):
    page.goto(f"{serve(library)}#/people/p1")
    expect(page.locator(".columns > *")).to_have_text(["2019", "2020", "2021"])
    expect(page.get_by_role("link", name="2021: 20")).to_be_visible()
    page.get_by_role("link", name="Zoë Leeming 1 shot").click()
    expect(page.locator(".hit")).to_have_count(1)


def test_new_exports_are_saved_from_the_page(page, serve, library):
    page.goto(f"{(address := serve(library))}#/videos/1")
    assert "Ann Lee: Good evening" in download(page, "Subtitles with names").read_text()
    page.goto(f"{address}#/people?named=false")
    expect(heading(page)).to_have_text("People")
    assert "p3" in download(page, "Sheet of portraits").read_text()
    page.goto(f"{address}#/people/p2")
    expect(heading(page)).to_have_text("Unnamed p2")
    page.get_by_text("Export").click()
    page.get_by_label("Join adjacent hits").check()
    page.keyboard.press("Escape")
    assert download(page, "Edit decision list").read_text().count("FROM CLIP NAME") == 1
