"""The player, the timeline, the transcript and the pictures of hits, in headless Chromium."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from index.records.spans import Span
from retrieval.media.frame import jpeg
from tests.made_up import part
from tests.retrieval.web.footage import LOOK, ramp, shelve

# The time that an image shows by its brightness.
TIME_OF = """async (image) => {
  await image.decode();
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  canvas.drawImage(image, 0, 0, 1, 1);
  return canvas.getImageData(0, 0, 1, 1).data[1] / 10;
}"""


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
    page.locator(".lane", has_text="Ann Lee").locator("[data-role=speaking]").click(position={"x": 5, "y": 5})
    expect(page).to_have_url(re.compile(r"t=(19\.9|20\.0)"))
    assert page.evaluate(LOOK) == [pytest.approx(19.8, abs=0.6), pytest.approx(0.7, abs=0.02)]


def test_offline_video_keeps_its_thumbnail_and_says_why_it_does_not_play(page, serve, library):
    with library._writing() as db:
        db.run("UPDATE shots SET thumbnail = ?", jpeg(ramp(10, 160, 90)))
    page.goto(f"{serve(library)}#/people/p1?play=1-0")
    for still in (".hit img", ".player img"):
        expect(page.locator(still).first).to_have_js_property("naturalWidth", 160)
    expect(page.get_by_role("alert")).to_contain_text("news.mp4 is offline")
    expect(page.locator(".hit .closeup").first).to_be_attached()
    expect(page.locator(".box")).to_have_count(0)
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


def test_box_is_drawn_on_the_frame_that_it_belongs_to(page, serve, empty, tmp_path):
    shelve(empty, tmp_path / "news.mp4")
    page.goto(f"{serve(empty)}#/people/Ann Lee")
    assert page.locator(".hit .still:has(.box) img").evaluate(TIME_OF) == pytest.approx(15, abs=0.4)


def test_suggested_name_comes_with_its_captions_picture(page, serve, empty, tmp_path):
    shelve(empty, tmp_path / "news.mp4")
    page.goto(f"{serve(empty)}#/review")
    expect(page.locator(".offer")).to_contain_text("A caption reads Bob Stone in news.mp4 at 0:00")
    assert page.locator(".offer .still:has(.box) img").evaluate(TIME_OF) == pytest.approx(5, abs=0.4)


def test_phrase_plays_from_where_it_is_said_and_a_reload_keeps_the_place(page, serve, empty, tmp_path):
    shelve(empty, tmp_path / "news.mp4")
    page.goto(f"{serve(empty)}#/search?says=harbour")
    page.locator(".hit > a").click()
    page.keyboard.press("Space")
    slider = page.get_by_label("Time", exact=True)
    expect(page.locator(".player:not(.waiting, .playing) .box")).to_be_visible()
    assert 13.7 < page.evaluate(LOOK)[0] < 17
    slider.fill("11")
    expect(page).to_have_url(re.compile("at=11"))
    page.reload()
    page.get_by_role("dialog").press("Space")
    expect(slider).to_have_value(re.compile(r"^1[123]"))


def test_transcript_follows_the_player_and_a_bar_plays_from_where_it_is_clicked(page, serve, empty, tmp_path):
    page.goto(f"{serve(empty)}#/videos/{shelve(empty, tmp_path / 'news.mp4')}?t=11")
    expect(page.locator(".turn .name")).to_have_text(["Ann Lee"])
    expect(said := page.locator(".turn [aria-current]")).to_have_text("Good evening")
    page.locator(".lane", has_text="Ann Lee").locator("[data-role=speaking]").click()
    page.keyboard.press("Space")
    assert 14.9 < float(page.get_by_label("Time", exact=True).input_value()) < 19
    page.get_by_label("Time", exact=True).fill("15")
    expect(said).to_have_text("The harbour is closed")
    page.get_by_text("Good evening").click()
    expect(page).to_have_url(re.compile(r"t=1[01]\."))


def test_damaged_stretch_is_marked_and_nobody_is_named_in_it(page, serve, empty, tmp_path):
    video = shelve(empty, tmp_path / "news.mp4", lost=(Span(12, 16),))
    page.goto(f"{serve(empty)}#/videos/{video}?t=11")
    expect(page.locator(".over .lost")).to_have_attribute("style", "left: 60%; width: 20%;")
    expect(page.locator(".marks .box")).to_have_text("Ann Lee")
    page.get_by_label("Time", exact=True).fill("14")
    expect(page.locator(".player:not(.waiting) .heard")).to_contain_text("Damaged")
    expect(page.locator(".marks .box")).to_have_count(0)
    assert page.locator("video").get_attribute("src").startswith("blob:")


def test_names_come_after_a_failed_request_cover_no_other_and_include_voices(page, serve, empty, tmp_path):
    crowd = [part(f"h{n}", f"Alexandria {name}-Fitzwilliam", [0]) for n, name in enumerate(("Ames", "Burr"))]
    video = shelve(empty, tmp_path / "news.mp4", *crowd, part("vic", "Vic Voice", [0], "offscreen"))
    page.route("**/faces?*", lambda route: route.abort(), times=1)
    page.goto(f"{serve(empty)}#/videos/{video}?t=5")
    expect(page.locator(".heard")).to_have_text("Vic Voice")
    expect(labels := page.locator(".marks bdi")).to_have_count(3)
    for first, second in combinations([label.bounding_box() for label in labels.all()], 2):
        sides = (("x", "width"), ("y", "height"))
        assert any(
            a[at] + a[size] <= b[at] for at, size in sides for a, b in ((first, second), (second, first))
        )


@pytest.mark.parametrize(("view", "last"), [("people/p1?", 60), ("review?person=p1&", 24)])
def test_player_goes_on_past_the_hits_on_the_page(page, serve, empty, view, last):
    empty.add("long", part("ann", None, list(range(62))))
    page.goto(f"{serve(empty)}#/{view}play=1-{last - 1}")
    for place, key in ((f"{last} of {last}+", "ArrowRight"), (f"{last + 1} of", "ArrowLeft")):
        expect(page.get_by_role("dialog")).to_contain_text(place)
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text(f"{last} of")
