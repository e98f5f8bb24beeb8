import logging
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from retrieval.analysis.text import reading, tesseract
from retrieval.analysis.text.ocr import Reading
from retrieval.analysis.text.voting import vote
from retrieval.media.frame import Frame
from retrieval.media.reader import Media
from retrieval.media.soundtrack import Soundtrack
from retrieval.names.layout import is_upright
from tests.retrieval.analysis.text.test_reader import mentions_in, overlays_in


def font_for(language, size):
    if not shutil.which("fc-list"):
        pytest.skip("fontconfig is not installed")
    paths = subprocess.check_output(["fc-list", "-f", "%{file}\n", f":lang={language}"], text=True).split(
        "\n"
    )
    usual = sorted(path for path in paths if "NotoSans" in path and "Regular" in path and "Mono" not in path)
    return ImageFont.truetype(usual[0] if usual else pytest.skip(f"no font for {language}"), size)


def still(language, *texts):
    """Frames of white texts on a plate, each with its place and size."""
    image = Image.new("RGB", (854, 480), (90, 90, 90))
    pen = ImageDraw.Draw(image)
    pen.rectangle((40, 350, 600, 450), (0, 0, 60))
    for text, place, size in texts:
        pen.text(place, text, "white", font_for(language, size), spacing=0)
    return [Frame.from_image(np.asarray(image), time) for time in (0, 3)]


def lower_third(language, name, title):
    return still(language, (name, (60, 355), 32), (title, (60, 405), 24))


@pytest.mark.parametrize(
    ("language", "script", "name", "title"),
    [
        ("ru", "Cyrillic", "Ольга Смирнова", "Корреспондент"),
        ("el", "Greek", "Μαρία Παπαδάκη", "Δημοσιογράφος"),
        ("ar", "Arabic", "محمد حسن", "محلل سياسي"),
        ("he", "Hebrew", "דוד כהן", "ראש העיר"),
        ("hi", "Devanagari", "राहुल शर्मा", "संवाददाता"),
        ("ko", "Hangul", "김민수", "서울대 교수"),
        ("vi", "Vietnamese", "Nguyễn Thị Hạnh", "Phóng viên"),
        ("ja", None, "山田花子", "気象予報士"),
    ],
)
def test_a_caption_is_read_in_its_own_script(language, script, name, title):
    if script and not tesseract.languages_for(script):
        pytest.skip(f"Tesseract has no {script}")
    assert [m.name for m in mentions_in(lower_third(language, name, title)) if m.confidence >= 0.5] == [name]


def test_a_name_in_a_column_is_read():
    columns = ("\n".join("外交部发言人"), (90, 60), 30), ("\n".join("王文华"), (130, 90), 30)
    (mention,) = mentions_in(still("zh-cn", *columns))
    assert (mention.name, mention.description) == ("王文华", "外交部发言人")


def test_a_script_with_no_reader_names_nobody_and_says_what_to_install(monkeypatch, caplog):
    monkeypatch.setattr(tesseract, "_installed", list)
    with caplog.at_level(logging.WARNING):
        assert mentions_in(lower_third("ru", "Ольга Смирнова", "Корреспондент в Лондоне")) == []
    assert "tesseract-ocr-rus" in caplog.text


def test_latin_text_starts_no_other_reader(monkeypatch):
    monkeypatch.setattr(reading, "tesseract", None)
    (mention,) = mentions_in(lower_third("en", "Helen Barnard", "Economist"))
    assert mention.name == "Helen Barnard"


def test_real_columns_that_cross_the_writing_on_a_wall_are_read(corpus):
    with Media(corpus / "news/zh_ftv_news_vertical_captions_silent.mp4") as media, Soundtrack() as sound:
        lines = overlays_in(frame for frame in media.decode(sound) if 29 < frame.time < 36)
    columns = [line for line in lines if is_upright(line) and line.box.x < 0.25 and line.certainty > 0.5]
    assert sorted(len(line.text) for line in columns) == [3, 7]


def test_a_name_that_the_renderings_disagree_on_is_in_doubt():
    agreed = vote([Reading("Ольга Смирнова", 0.9)] * 7 + [Reading("Ольга Смирнава", 0.6)], "Cyrillic")
    assert (agreed.text, agreed.exact > 0.9) == ("Ольга Смирнова", True)
    torn = [Reading(f"Ольга Смирн{vowel}ва", 0.5) for vowel in "аеиоуыэю"]
    assert vote(torn, "Cyrillic").exact < 0.5
