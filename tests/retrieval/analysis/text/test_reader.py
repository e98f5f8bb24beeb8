import time
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from index.records.box import Box
from retrieval.analysis.text import ocr
from retrieval.analysis.text.reader import TextReader
from retrieval.media.frame import Frame
from retrieval.names.mentions import find_mentions

FACES = [Box(0.4, 0.2, 0.2, 0.3)]
TEXTURE = cv2.resize(np.random.default_rng(0).integers(40, 170, (9, 40), np.uint8), (1600, 360))


def picture(now, *captions, moving=True, height=360):
    """Each caption is its lines of text, its left and top as shares of the picture, and its backing."""
    scene = np.roll(TEXTURE, round(now * 60) * moving, axis=1)[:, :640]
    image = Image.fromarray(cv2.resize(scene, (height * 16 // 9, height))).convert("RGB")
    pen, size = ImageDraw.Draw(image, "RGBA"), max(10, height / 18)
    for lines, x, y, backing in captions:
        left, top = x * image.width, y * height
        if backing:
            sides = (0, image.width) if backing == "banner" else (left - size / 2, left + 10 * size)
            shade = (0, 0, 40, 130 if backing == "translucent" else 255)
            pen.rectangle((sides[0], top - size / 4, sides[1], top + 2.5 * size), shade)
        for row, line in enumerate(lines):
            pen.text((left, top + 1.3 * size * row), line, "white", ImageFont.load_default(size * 0.75**row))
    return Frame.from_image(np.asarray(image), now)


def overlays_in(frames, pool=None, faces=FACES):
    with pool or ThreadPoolExecutor(2) as workers:
        reader = TextReader(workers)
        for frame in frames:
            reader.process_frame(frame, faces)
        return reader.finish()


def mentions_in(frames):
    return find_mentions(overlays_in(frames), [], 10)


def clock(seconds):
    return [step / 10 for step in range(round(seconds * 10))]


def lower_third(*lines, backing="solid"):
    return lines, 0.08, 0.75, backing


@pytest.mark.parametrize(
    ("backing", "height", "moving"),
    [("solid", 144, True), ("solid", 1080, False), ("translucent", 360, True), (None, 360, True)],
)
def test_a_brief_caption_is_read_with_its_title_and_times(backing, height, moving):
    caption = lower_third("Helen Barnard", "Economist", backing=backing)
    frames = (picture(t, *[caption] * (0.5 <= t < 2), moving=moving, height=height) for t in clock(2.6))
    (mention,) = mentions_in(frames)
    assert (mention.name, mention.description, mention.banner) == ("Helen Barnard", "Economist", False)
    assert (mention.span.start, mention.span.end) == pytest.approx((0.5, 2), abs=0.25)
    assert (mention.box.x, mention.box.y) == pytest.approx((0.08, 0.75), abs=0.03)


def test_a_name_that_replaces_another_in_the_same_place_is_read_too():
    frames = (picture(t, lower_third("Anna Berg" if t < 1.6 else "Anna Lund", "Nurse")) for t in clock(3.2))
    first, second = mentions_in(frames)
    assert (first.name, second.name, second.description) == ("Anna Berg", "Anna Lund", "Nurse")
    assert first.span.start == 0
    assert first.span.end <= second.span.start


@pytest.mark.parametrize("letters_a_second", [4, 8, 20])
def test_a_name_typed_out_slowly_is_read_only_whole(letters_a_second):
    frames = (picture(t, lower_third("Peter Johnson"[: int(t * letters_a_second)])) for t in clock(5))
    assert [mention.name for mention in mentions_in(frames)] == ["Peter Johnson"]


@pytest.mark.parametrize(
    "each_has_a_face",
    [True, pytest.param(False, marks=pytest.mark.xfail(reason="A bare name above every face is doubted."))],
)
def test_each_part_of_a_split_screen_keeps_its_own_caption(each_has_a_face):
    places = {"Maria Lopez": (0.05, 0.38), "David Chen": (0.55, 0.38), "Omar Hassan": (0.05, 0.85)}
    places["Julia Novak"] = (0.55, 0.85)
    captions = [((name,), x, y, "solid") for name, (x, y) in places.items()]
    faces = [Box(x + 0.1, y - 0.3, 0.12, 0.25) for x, y in places.values()] if each_has_a_face else FACES
    mentions = find_mentions(overlays_in((picture(t, *captions) for t in clock(2)), faces=faces), [], 10)
    assert {m.name: (m.box.x, m.box.y) for m in mentions} == {
        name: pytest.approx(place, abs=0.03) for name, place in places.items()
    }
    assert not any(mention.banner for mention in mentions)


def test_a_strip_across_the_picture_is_a_banner():
    (mention,) = mentions_in(picture(t, lower_third("Maria Lopez", backing="banner")) for t in clock(2))
    assert mention.banner


def test_a_still_picture_stored_as_few_frames_is_read():
    frames = [picture(0, lower_third("Maria Lopez", "Judge")), picture(60), picture(61)]
    (mention,) = mentions_in(frames)
    assert (mention.span.start, mention.span.end) == pytest.approx((0, 60), abs=0.25)


def test_a_ticker_is_never_read():
    frames = (picture(t, (("Maria Lopez   David Chen   " * 4,), -t / 6, 0.9, "banner")) for t in clock(3))
    assert overlays_in(frames) == []


def test_a_line_is_read_once_however_long_it_stays_or_often_it_returns(monkeypatch):
    reads, read_line = [], ocr.read_line
    monkeypatch.setattr(ocr, "read_line", lambda *given: reads.append(1) or read_line(*given))
    overlays = overlays_in(picture(t, *[lower_third("WEATHER")] * (t % 3 < 2)) for t in clock(9))
    assert [overlay.text for overlay in overlays] == ["WEATHER"] * 3
    assert len(reads) == 1


def test_a_name_is_read_after_minutes_of_subtitles():
    words = "we were never going to say that the plan would work for all of them this year".split()  # noqa: SIM905

    def frame(now):
        line = " ".join(np.random.default_rng(int(now / 2)).permutation(words)[:11])
        name = [(("Maria Lopez",), 0.08, 0.6, "solid")] * (now >= 60)
        return picture(now, ((line, line[::-1]), 0.1, 0.8, None), *name, moving=False)

    assert [mention.name for mention in mentions_in(map(frame, range(63)))] == ["Maria Lopez"]


def test_the_result_does_not_depend_on_the_pool():
    class SlowPool(ThreadPoolExecutor):
        def submit(self, job, *given):
            return super().submit(lambda: time.sleep(0.05) or job(*given))

    frames = [picture(t, lower_third("Anna Berg" if t < 1.5 else "Tom Hill", "Nurse")) for t in clock(3)]
    assert overlays_in(frames, SlowPool(1)) == overlays_in(frames, ThreadPoolExecutor(4)) != []


@pytest.mark.parametrize("size", [(2, 2), (16, 900), (900, 16), (64, 36)])
def test_noise_of_any_shape_names_nobody(size):
    noise = np.random.default_rng(1).integers(0, 255, (*size, 3), np.uint8)
    assert mentions_in(Frame.from_image(noise, t) for t in clock(2)) == []


def test_no_frames_give_no_overlays():
    assert overlays_in([]) == []
