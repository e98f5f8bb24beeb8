"""Fit the weights that tell a line's script, on lines drawn over real pictures.

    python -m training.scripts FOOTAGE_FOLDER

The footage should show no text. docs/names.md lists the fonts and packages that this needs.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from random import Random

import av
import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from index.records.evidence import Floats
from retrieval.analysis.text import ocr
from retrieval.analysis.text.reading import STRETCH
from retrieval.analysis.text.scripts import OWN, WEIGHTS, summary
from retrieval.analysis.text.strokes import Pixels
from training.writing.corpus import WORDS
from training.writing.fonts import fonts_for
from training.writing.sources import LANGUAGES
from training.writing.writer import Writer

# Lines for each language. RapidOCR's own scripts get most, since a false alarm there costs time.
LINES = {"en": 800, "zh": 350, "ja": 200, "vi": 350, "ru": 350, "el": 300, "ko": 250}
LINES |= {"hi": 460, "ar": 360, "th": 360, "he": 310}
OTHER_LINES, OTHER_LATIN_LINES, PICTURES = 160, 35, 250


def drawn(text: str, font: str, ground: Image.Image, dice: Random) -> Pixels:
    """A line as the detector cuts it out of compressed video."""
    face = ImageFont.truetype(font, 40)
    left, top, right, bottom = map(int, face.getbbox(text))
    margin = round((bottom - top) * dice.uniform(0.08, 0.35)) + 2
    size = right - left + 2 * margin, bottom - top + 2 * margin
    light, bare = dice.random() < 0.65, dice.random() < 0.35
    shade = dice.randint(0, 120) if light else dice.randint(150, 255)
    image = Image.blend(
        Image.new("L", size, shade), part_of(ground, size, dice), bare or dice.random() ** 4 / 2
    )
    ink, outline = (dice.randint(200, 255), 0) if light else (dice.randint(0, 60), 255)
    ImageDraw.Draw(image).text(
        (margin - left, margin - top), text, ink, face, stroke_width=2 * bare, stroke_fill=outline
    )
    image = image.transform(
        size, Image.Transform.AFFINE, (1, 0.2 * (dice.random() < 0.1), 0, 0, 1, 0), fillcolor=shade
    )
    height = round(11 * 4.5 ** dice.random())
    width = max(8, round(size[0] * height / size[1] * dice.uniform(0.7, 1.2)))
    small = cv2.resize(np.asarray(image), (width, height), interpolation=cv2.INTER_AREA)
    blurred = cv2.GaussianBlur(small, (0, 0), dice.uniform(0.2, 0.4 + height / 40))
    return np.asarray(
        cv2.imdecode(cv2.imencode(".jpg", blurred, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(30, 95)])[1], 0)
    )


def part_of(ground: Image.Image, size: tuple[int, int], dice: Random) -> Image.Image:
    width = dice.uniform(0.1, 0.6) * ground.width
    height = min(ground.height / 2, width * size[1] / size[0])
    x, y = dice.uniform(0, ground.width - width), dice.uniform(0, ground.height - height)
    return ground.resize(size, box=(x, y, x + width, y + height))


def grounds_in(footage: Path) -> Iterator[Image.Image]:
    for path in sorted(footage.rglob("*.mp4")):
        with av.open(path) as video:
            yield next(video.decode(video=0)).to_image().convert("L")


def examples(footage: Path) -> Iterator[tuple[Floats | None, str, str]]:
    """What the network saw in each line, its script, and the family of its font."""
    dice, grounds = Random(0), list(grounds_in(footage))
    for code, language in LANGUAGES.items():
        script = OWN if language.script in ("Latin", "Han") else language.script
        for _ in range(LINES.get(code, OTHER_LATIN_LINES if script == OWN else OTHER_LINES)):
            writer, font = Writer(code, WORDS, dice, [], []), dice.choice(fonts_for(code))
            text = dice.choice((writer.name, writer.name, writer.title, writer.phrase, writer.sentence))()[
                :28
            ]
            if code == "en" and writer.chance(0.15):
                text = f"{dice.randrange(24)}:{dice.randrange(60):02} {text[: dice.randrange(5)]}"
            text = text.upper() if writer.chance(0.4) and code != "ka" else text
            if not text.isascii() or script == OWN:
                line = drawn(text, font, dice.choice(grounds), dice)
                yield ocr.read_line(line, STRETCH).shapes, script, Path(font).stem.partition("-")[0]
    for n in range(PICTURES):
        picture = np.asarray(part_of(dice.choice(grounds), (dice.randint(50, 160), 24), dice))
        yield ocr.read_line(picture, STRETCH).shapes, OWN, str(n)


def fit(found: list[tuple[Floats | None, str, str]]) -> None:
    rows = np.array([summary(shapes) for shapes, _, _ in found if shapes is not None])
    scripts, fonts = (np.array(column) for column in list(zip(*found, strict=True))[1:])
    mean, spread = rows.mean(axis=0), rows.std(axis=0)
    model = LogisticRegression(C=0.05, max_iter=500)
    guesses = cross_val_predict(model, (rows - mean) / spread, scripts, groups=fonts, cv=GroupKFold(5))
    for script, count in Counter(scripts.tolist()).items():
        print(
            f"{script:12} {np.mean(guesses[scripts == script] == script):.3f} of {count}, in fonts held out"
        )
    model.fit((rows - mean) / spread, scripts)
    weights = (model.coef_ / spread).T.astype(np.float32)
    target = Path(str(files("retrieval.analysis.text"))) / WEIGHTS
    np.savez_compressed(
        target, scripts=model.classes_, weights=weights, bias=model.intercept_ - mean @ weights
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    fit(list(examples(parser.parse_args().footage)))
