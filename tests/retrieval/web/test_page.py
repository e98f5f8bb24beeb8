"""The page in headless Chromium."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from index.storage.videos import record_failure
from retrieval import Batch, Broadcast, Failure, Options
from tests.made_up import part
from tests.retrieval.media.recordings import play

EXAMPLE = Path(__file__).parents[3] / "examples" / "studio.mp4"
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)>"


def heading(page):
    return page.locator("h1")


def download(page, what):
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as saved:
        page.get_by_role("button", name=what).click()
    return saved.value.path()


def test_new_user_finds_plays_and_exports_someone_from_the_example(page, serve, empty, tmp_path):
    empty.index([EXAMPLE], Options(kit="classic"), Batch(jobs=1))
    page.goto(serve(empty))
    expect(page.locator(".card img").first).not_to_have_js_property("naturalWidth", 0)
    page.keyboard.type("/okaf")
    page.get_by_role("option", name="Helen Okafor").click()
    expect(page.locator(".evidence")).to_contain_text("A caption reads")
    page.get_by_role("button", name="Speaking").click()
    expect(page.locator(".hit .role").filter(has_not_text="Speaking")).to_have_count(0)

    page.locator(".hit > a").first.click()
    expect(page.locator(".playing:not(.waiting) .marks .box:not(.other)")).to_have_text("Helen Okafor")
    page.keyboard.press("Escape")
    hits = [hit for hit in empty.query("Helen Okafor") if hit.role == "speaking"]
    assert download(page, "Edit decision list").read_text().count("FROM CLIP NAME") == len(hits)
    reel = play(download(page, "Reel of the hits")).recording
    assert reel.seconds == pytest.approx(sum(hit.span.seconds for hit in hits), abs=0.2)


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


def test_markup_in_captions_subtitles_and_file_names_stays_text(page, serve, empty):
    ann = part("ann", MARKUP, title=MARKUP, says=[f"hello {MARKUP}"], maybe=f"{MARKUP} too")
    empty.add("<b>news", ann, broadcast=Broadcast(channel=MARKUP))
    address = serve(empty)
    for place in (
        "people",
        "people/p1?play=1-0",
        "videos/1",
        "review?named=true",
        "search?says=hello",
        "search?q=hello",
        "report",
    ):
        page.goto(f"{address}#/{place}")
        expect(page.locator("main:not([aria-busy])")).to_contain_text(MARKUP)
        assert page.locator("body script, body b, img[src=x]").count() == 0


def test_each_dead_end_says_what_to_do(page, serve, empty):
    address = serve(empty)
    page.goto(address)
    expect(page.locator(".state")).to_contain_text(f"retrieve index FOLDER --library {empty.folder}")
    empty.add("news", part("ann", "Ann Lee"))
    for place, message in {
        "search?who=Anne Lea": "Ann Lee",
        "people/p99": "p99 is not in the library",
        "people/p1?from=2019-13": "is not a date",
        "people/p1?page=9": "Nothing is on this page",
        "search?who=Ann Lee&with=zzzz": 'Nobody is called "zzzz"',
        "photo?number=1": "not kept",
        "nowhere": "no such page",
    }.items():
        page.goto(f"{address}#/{place}")
        expect(page.locator(".state")).to_contain_text(message)
    page.context.set_offline(True)
    page.get_by_role("link", name="Videos").click()
    expect(page.locator(".state")).to_contain_text("does not answer")
    with page.expect_request("**/api/state"):
        page.get_by_role("button", name="Try again").click()
    page.context.set_offline(False)
    expect(page.locator(".film")).to_contain_text("news.mp4")


def test_theme_follows_the_system_until_one_is_chosen(page, serve, empty):
    page.goto(serve(empty))
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).not_to_have_css("background-color", light)
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", light)


def test_every_view_fits_a_phone(page, serve, library):
    page.set_viewport_size({"width": 360, "height": 700})
    address = serve(library)
    for place, title in {
        "people/p1": "Ann Lee",
        "people": "People",
        "videos/1": "news",
        "review": "p2",
        "report": "Speaking time",
        "search?q=lee": "Results",
    }.items():
        page.goto(f"{address}#/{place}")
        expect(heading(page)).to_contain_text(title)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_printed_address_with_its_token_opens_the_page(page, serve, library):
    page.goto(f"{serve(library, 'sixteen-characters')}#/people/p1")
    expect(heading(page)).to_have_text("Ann Lee")
    assert "token" not in page.url


def test_page_from_another_port_cannot_edit(page, serve, library):
    library.name("p2", "Bob")
    address, other = serve(library), serve(library)
    page.route(other, lambda route: route.fulfill(body="Another site, with no policy of its own."))
    page.goto(other)
    page.evaluate("to => fetch(to, {method: 'POST', mode: 'no-cors'}).catch(() => {})", f"{address}api/undo")
    assert library.person("p2").name == "Bob"


def test_views_and_counts_follow_the_library(page, serve, empty):
    page.goto(serve(empty))
    expect(page.get_by_text("Nothing is indexed yet")).to_be_visible()
    empty.add("news", part("ann", "Ann Lee"))
    page.get_by_role("link", name="People", exact=True).click()
    expect(page.locator(".card .name")).to_have_text(["Ann Lee"])
    empty.add("talk", part("bob"))
    expect(page.locator(".card .name")).to_have_text(["Ann Lee", "Unnamed p2"])
    expect(page.locator("#unnamed")).to_have_text("1")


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


def test_offline_and_failed_videos_stand_out_without_a_command_or_a_log_line(page, serve, library):
    reason = "/archive/bad.mp4: the analysis failed (ValueError: x). Set RETRIEVE_DEBUG=1 to see where."
    with library._writing() as db:
        record_failure(db, Failure(Path("/archive/bad.mp4"), reason), None)
    page.goto(f"{serve(library)}#/videos")
    expect(page.locator(".badge")).to_have_text(["Failed", "Offline", "Offline"])
    expect(page.locator(".failures small")).to_have_text("The analysis failed.")


def test_page_without_its_token_says_so_in_words(page, serve, library):
    page.goto(serve(library, "sixteen-characters").partition("?")[0])
    expect(page.locator("body")).to_have_text(re.compile(r"^A token is needed[^{`]*$"))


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
