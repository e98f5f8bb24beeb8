"""The page in headless Chromium."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from index.storage.videos import record_failure
from retrieval import Batch, Broadcast, Failure, Options
from tests.made_up import part
from tests.retrieval.media.recordings import play
from tests.retrieval.web.gestures import download, heading

EXAMPLE = Path(__file__).parents[3] / "examples" / "studio.mp4"
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)>"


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
