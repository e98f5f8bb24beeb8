"""The page in headless Chromium."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from retrieval import Batch, Broadcast, Options
from retrieval.media.frame import jpeg
from tests.made_up import embedding, part
from tests.retrieval.media.recordings import play
from tests.retrieval.web.footage import ramp, shelve

EXAMPLE = Path(__file__).parents[3] / "examples" / "studio.mp4"
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)>"

# The time that the picture shows by its brightness, and the mark's place as a share of the picture.
LOOK = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  canvas.drawImage(document.querySelector("video"), 0, 0, 1, 1);
  const mark = document.querySelector(".marks .box");
  return [canvas.getImageData(0, 0, 1, 1).data[1] / 10, mark.offsetLeft / mark.offsetParent.offsetWidth];
}"""


def heading(page):
    return page.locator("h1")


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
    saved = {}
    for what in ("Edit decision list", "Reel of the hits"):
        page.get_by_text("Export").click()
        with page.expect_download() as download:
            page.get_by_role("button", name=what).click()
        saved[download.value.suggested_filename] = download.value.path()
    hits = [hit for hit in empty.query("Helen Okafor") if hit.role == "speaking"]
    assert saved["Helen Okafor.edl"].read_text().count("FROM CLIP NAME") == len(hits)
    reel = play(saved["Helen Okafor.mp4"]).recording
    assert reel.seconds == pytest.approx(sum(hit.span.seconds for hit in hits), abs=0.2)


@pytest.mark.parametrize("suffix", [".mp4", ".ts", ".mxf"])
def test_hit_plays_from_its_moment_and_the_mark_follows_the_face(page, serve, empty, tmp_path, suffix):
    shelve(empty, tmp_path / f"news{suffix}")
    stretches = []
    page.on("request", lambda request: "/stretch" in request.url and stretches.append(request.url))
    page.goto(f"{serve(empty)}#/people/Ann Lee")
    page.locator(".hit > a").click()
    page.keyboard.press("Space")
    ready = page.locator(".player:not(.waiting, .playing) .marks .box")
    expect(ready).to_be_visible()
    assert 9.6 < page.evaluate(LOOK)[0] < 14

    page.get_by_label("Time", exact=True).fill("15")
    expect(page.locator("output")).to_have_text("0:15 / 0:20")
    expect(ready).to_have_attribute("style", re.compile("left: 40"))
    expect(page.locator("video")).to_have_js_property("seeking", False)
    time, left = page.evaluate(LOOK)
    assert (time, left) == (pytest.approx(15, abs=0.4), pytest.approx(0.4, abs=0.01))
    assert bool(stretches) == (suffix != ".mp4")


def test_converted_video_plays_on_from_stretch_to_stretch(page, serve, empty, tmp_path):
    video = shelve(empty, tmp_path / "news.ts")
    page.goto(f"{serve(empty)}#/videos/{video}")
    page.locator("video").evaluate("video => video.defaultPlaybackRate = video.playbackRate = 4")
    page.locator(".lane", has_text="Ann Lee").locator("[data-role=speaking]").click()
    expect(page).to_have_url(re.compile(r"t=(19\.9|20\.0)"))
    assert page.evaluate(LOOK) == [pytest.approx(19.8, abs=0.6), pytest.approx(0.7, abs=0.02)]


def test_offline_video_keeps_its_thumbnail_and_says_why_it_does_not_play(page, serve, library):
    with library._writing() as db:
        db.run("UPDATE shots SET thumbnail = ?", jpeg(ramp(10, 160, 90)))
    page.goto(f"{serve(library)}#/people/p1?play=1-0")
    for still in (".hit img", ".player img"):
        expect(page.locator(still).first).to_have_js_property("naturalWidth", 160)
    expect(page.get_by_role("alert")).to_contain_text("news.mp4 is offline")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("dialog")).to_contain_text("2 of 4")


def test_timeline_has_a_lane_for_each_person_coloured_by_role(page, serve, library):
    page.goto(f"{serve(library)}#/videos")
    page.get_by_role("link", name="talk.mp4").click()
    expect(page.locator(".lane .name")).to_have_text(["Ann Lee", "Zoë Leeming"])
    bars = page.locator(".track > i").evaluate_all(
        "bars => bars.map(bar => [bar.dataset.role, bar.style.left, getComputedStyle(bar).backgroundColor])"
    )
    assert [bar[:2] for bar in bars] == [["silent", "0%"], ["silent", "50%"], ["speaking", "50%"]]
    assert bars[0][2] == bars[1][2] != bars[2][2]


def test_review_names_merges_splits_and_undoes_from_the_keyboard(page, serve, library):
    before = library.groups()
    page.goto(f"{serve(library)}#/review")
    expect(page.locator(".queue .name")).to_have_text(["Unnamed p2", "Unnamed p3"])
    page.keyboard.press("j")
    expect(heading(page)).to_have_text("Unnamed p3")
    page.keyboard.type("mleeming\n")
    expect(page.locator(".queue .name")).to_have_text(["Unnamed p2"])
    assert library.where("Leeming") == [("news", 5), ("talk", 1)]

    for key in ("ArrowRight", "ArrowRight", "x"):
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


def test_dropped_photo_opens_its_person(page, serve, library, monkeypatch):
    monkeypatch.setattr(
        "retrieval.enrolment.examples.describe_photo", lambda path, _: embedding("sface", path.read_text())
    )
    page.goto(serve(library))
    for human, result in (("zoe", "Zoë Leeming"), ("stranger", "Nobody in the library looks like this")):
        files = page.evaluate_handle(
            """human => {
              const files = new DataTransfer();
              files.items.add(new File([human], "photo.jpg", {type: "image/jpeg"}));
              return files;
            }""",
            human,
        )
        page.dispatch_event("main", "dragenter", {"dataTransfer": files})
        page.locator("#drop:visible").dispatch_event("drop", {"dataTransfer": files})
        expect(page.get_by_role("heading", name=result)).to_be_visible()


def test_markup_in_captions_subtitles_and_file_names_stays_text(page, serve, empty):
    ann = part("ann", MARKUP, title=MARKUP, says=[f"hello {MARKUP}"], maybe=f"{MARKUP} too")
    empty.add("<b>news", ann, broadcast=Broadcast(channel=MARKUP))
    address = serve(empty)
    for place in ("people", "people/p1?play=1-0", "videos/1", "review?named=true", "search?says=hello"):
        page.goto(f"{address}#/{place}")
        expect(page.locator("main:not([aria-busy])")).to_contain_text(MARKUP)
        assert page.locator("body script, body b, img[src=x]").count() == 0


def test_each_dead_end_says_what_to_do(page, serve, empty):
    address = serve(empty)
    page.goto(address)
    expect(page.locator(".state")).to_contain_text("retrieve index FOLDER")
    empty.add("news", part("ann", "Ann Lee"))
    for place, message in {
        "search?who=Anne Lea": "Ann Lee",
        "people/p99": "p99 is not in the library",
        "people/p1?from=2019-13": "is not a date",
        "people/p1?page=9": "Nothing is on this page",
        "nowhere": "no such page",
    }.items():
        page.goto(f"{address}#/{place}")
        expect(page.locator(".state")).to_contain_text(message)
    page.context.set_offline(True)
    page.get_by_role("link", name="Videos").click()
    expect(page.locator(".state")).to_contain_text("does not answer")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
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
