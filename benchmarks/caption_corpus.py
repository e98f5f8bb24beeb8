"""Score the reader and the judge on texts that the judge was not fitted on, drawn over real pictures.

    python -m benchmarks.caption_corpus CAPTION_TEXT_FOLDER FOOTAGE_FOLDER [--each N] [--only KIND ...]

The kinds are "captions" and "credits", which are real texts, and the code of a language, whose captions are
made up. A credit is drawn in the same styles as a caption, so only its words and their order give it away.
"""

import argparse
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from random import Random

import av
import cv2
import numpy as np
from PIL import Image

from benchmarks.captions import FACES, STYLES, Case, drawn
from index.records.mentions import NAMING_CONFIDENCE
from index.records.names import fits, is_full, name_key
from index.records.text import TextLine
from retrieval.analysis.text.reader import TextReader
from retrieval.media.frame import Frame
from retrieval.names.mentions import find_mentions
from training.writing import corpus
from training.writing.fonts import fonts_for
from training.writing.writer import Writer

KINDS = "captions", "credits", "es", "vi", "ru", "el", "ar", "he", "hi", "th", "ko", "ja", "zh"
SECONDS, JPEG_QUALITY = 3, 75


def texts(kind: str, folder: Path, each: int, dice: Random) -> Iterator[tuple[list[str], str]]:
    """The rows of each text, and the name in it."""
    if kind == "captions":
        yield from corpus.chyrons(folder, corpus.HELD_OUT)
    elif kind == "credits":
        yield from (([role, name], name) for role, name in corpus.credits(folder, corpus.HELD_OUT))
    else:
        writer = Writer(kind, corpus.HELD_OUT, dice, [], [])
        yield from (([name := writer.name(), writer.pick("titles")], name) for _ in range(each))


@cache
def scene(footage: Path) -> Image.Image:
    with av.open(footage) as source:
        return next(source.decode(video=0)).to_image()


def read(case: Case) -> list[TextLine]:
    picture, caption = scene(case.footage).resize(case.picture), drawn(case, *case.picture)
    picture.paste(caption, (0, 0), caption)
    _, packed = cv2.imencode(".jpg", np.asarray(picture)[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
    with ThreadPoolExecutor(1) as pool:
        reader = TextReader(pool)
        for time in (0, SECONDS):
            reader.process_frame(Frame.from_image(cv2.imdecode(packed, cv2.IMREAD_COLOR), time), FACES)
        return reader.finish()


def cases(kind: str, folder: Path, footage: list[Path], each: int) -> Iterator[Case]:
    dice = Random(1)
    for rows, name in texts(kind, folder, each, dice):
        style = {key: dice.choice(STYLES[key]) for key in ("backing", "place")} | {
            "lines": dice.choice((360, 480, 720))
        }
        font, size = dice.choice(fonts_for(kind if len(kind) == 2 else "en")), dice.uniform(0.045, 0.07)
        main = next(n for n, row in enumerate(rows) if name in row)
        yield Case(rows, name, style, Path(font), size, dice.choice(footage), main)


def score(kind: str, results: list[tuple[Case, list[TextLine]]]) -> None:
    exact = found = wrong = 0
    for case, lines in results:
        assert case.name
        names = [m.name for m in find_mentions(lines, [], SECONDS) if m.confidence >= NAMING_CONFIDENCE]
        right = [name for name in names if fits(name, case.name) and is_full(name_key(name))]
        exact += any("".join(case.name.split()) in "".join(line.text.split()) for line in lines)
        found, wrong = found + bool(right), wrong + (names != right)
        if names if kind == "credits" else not right or names != right:
            print(" ", case.rows, "was read as", [line.text for line in lines], "and gave", names)
    print(f"{kind}: of {len(results)}, {exact} names read exactly, {found} given, {wrong} with a wrong name")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path)
    parser.add_argument("footage", type=Path)
    parser.add_argument("--each", type=int, default=40)
    parser.add_argument("--only", nargs="*", default=KINDS)
    given = parser.parse_args()
    cv2.setNumThreads(1)
    clips = sorted(given.footage.rglob("*.mp4"))
    for wanted in given.only:
        score(wanted, [(case, read(case)) for case in cases(wanted, given.texts, clips, given.each)])
