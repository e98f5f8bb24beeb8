"""Score the caption reader on generated captions, drawn over real footage and compressed with H.264.

    python -m benchmarks.captions FOOTAGE_FOLDER FONT_FOLDER [--tuning]

The footage should show no names of its own. Without --tuning, the held-out texts are used.
"""

import argparse
import io
import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import av
import cv2
from PIL import Image, ImageDraw, ImageFont

from index.records.box import Box
from index.records.mentions import Mention
from index.records.names import name_key
from retrieval.analysis.text.reader import TextReader
from retrieval.media.frame import Frame
from retrieval.names.mentions import find_mentions

RATE, SECONDS = 10, 3.0
FACES = [Box(0.4, 0.2, 0.2, 0.35)]
FONTS = re.compile(r"(DejaVuSans|DejaVuSerif|Liberation(Sans|Serif)|Roboto|OpenSans)(?!.*(Mono|Thin|Light))")
STYLES = {
    "lines": (144, 240, 360, 360, 360, 480, 720, 1080),
    "backing": ("dark", "light", "translucent", "banner", "none"),
    "entrance": ("cut", "fade", "slide", "wipe", "from the start"),
    "place": ("left", "left", "right", "centre", "beside"),
    "shown": (1.5, 2.0, 2.5),
}


@dataclass(frozen=True)
class Case:
    rows: list[str]
    name: str | None
    style: dict[str, str | float]
    font: Path
    size: float
    footage: Path
    # The row that is in the largest type.
    main: int = 0

    @property
    def picture(self) -> tuple[int, int]:
        height = int(self.style["lines"])
        return round(height * 8 / 9) * 2, height


def cases(footage: list[Path], fonts: list[Path], tuning: bool, seed: int) -> Iterator[Case]:
    dice = random.Random(seed)
    lists = tomllib.loads(Path(__file__).with_name("caption_texts.toml").read_text(encoding="utf-8"))
    table = lists["tuning" if tuning else "held_out"]
    texts = {kind: re.split("; |\n", text.strip()) for kind, text in table.items()}
    for text in texts["names"] + texts["others"]:
        name = text if text in texts["names"] else None
        style = {key: dice.choice(values) for key, values in STYLES.items()}
        style["case"] = dice.choice(("capitals", "mixed"))
        rows = text.split("/")
        rows[0] = rows[0].upper() if style["case"] == "capitals" else rows[0]
        if name:
            style["title"], title = (
                dice.choice(("below",) * 4 + ("same line", "none")),
                dice.choice(texts["titles"]),
            )
            joined = rows[0] + dice.choice((", ", " | ", " - ")) + title
            rows = {"below": [*rows, title], "same line": [joined], "none": rows}[str(style["title"])]
        size = dice.uniform(0.065, 0.08) if style["lines"] == 144 else dice.uniform(0.04, 0.07)
        yield Case(rows, name, style, dice.choice(fonts), size, dice.choice(footage))


def drawn(case: Case, width: int, height: int) -> Image.Image:
    """The caption on a clear sheet of the picture's size."""
    sheet = Image.new("RGBA", (width, height))
    pen, backing, size = ImageDraw.Draw(sheet), case.style["backing"], case.size * height
    size *= min(1, 0.85 * width / ImageFont.truetype(case.font, size).getlength(max(case.rows, key=len)))
    fonts = [
        ImageFont.truetype(case.font, size * (1 if row == case.main else 0.72))
        for row in range(len(case.rows))
    ]
    wide = max(font.getlength(row) for font, row in zip(fonts, case.rows, strict=False))
    place = case.style["place"]
    left = {"left": 0.06 * width, "centre": (width - wide) / 2}.get(str(place), 0.94 * width - wide)
    top = min(height * (0.42 if place == "beside" else 0.76), 0.96 * height - 1.3 * size * len(case.rows))
    sides = (0, width) if backing == "banner" else (left - size / 2, left + wide + size / 2)
    fill = {"light": (235, 235, 230, 255), "translucent": (0, 0, 0, 120), "none": (0, 0, 0, 0)}
    plate = sides[0], top - size / 4, sides[1], top + size * 1.3 * len(case.rows)
    pen.rectangle(plate, fill.get(str(backing), (20, 40, 110, 255)))
    for row, (font, text) in enumerate(zip(fonts, case.rows, strict=False)):
        y = top + 1.3 * size * row
        if backing == "none":
            pen.text((left + size / 14, y + size / 14), text, "black", font)
        pen.text((left, y), text, "black" if backing == "light" else "white", font)
    return sheet


def pictures(case: Case) -> Iterator[Image.Image]:
    width, height = case.picture
    caption, entrance = drawn(case, width, height), case.style["entrance"]
    with av.open(case.footage) as source:
        scenes = list(islice(source.decode(video=0), 0, round(SECONDS * RATE)))
    for step in range(round(SECONDS * RATE)):
        picture = scenes[min(step, len(scenes) - 1)].to_image(width=width, height=height)
        age = step / RATE - (0 if entrance == "from the start" else 0.3)
        if 0 <= age < float(case.style["shown"]):
            sheet, left, part = caption, 0, min(1.0, age / 0.5)
            if entrance == "fade":
                sheet = caption.copy()
                sheet.putalpha(caption.getchannel("A").point([round(a * part) for a in range(256)]))
            elif entrance == "wipe":
                sheet = caption.crop((0, 0, round(caption.getbbox()[2] * part), height))
            elif entrance == "slide":
                left = round((part - 1) * width / 2)
            picture.paste(sheet, (left, 0), sheet)
        yield picture


def encoded(case: Case) -> bytes:
    file = io.BytesIO()
    with av.open(file, "w", "matroska") as video:
        stream = video.add_stream("libx264", RATE, {"crf": "27", "preset": "superfast", "threads": "1"})
        stream.width, stream.height = case.picture
        for picture in pictures(case):
            video.mux(stream.encode(av.VideoFrame.from_image(picture)))
        video.mux(stream.encode())
    return file.getvalue()


def frames(video: bytes) -> Iterator[Frame]:
    with av.open(io.BytesIO(video)) as source:
        for picture in source.decode(video=0):
            yield Frame.from_image(picture.to_ndarray(format="bgr24"), picture.time)


def named(video: bytes) -> list[Mention]:
    with ThreadPoolExecutor(1) as pool:
        reader = TextReader(pool)
        for frame in frames(video):
            reader.process_frame(frame, FACES)
        return [
            mention for mention in find_mentions(reader.finish(), [], SECONDS) if mention.confidence >= 0.5
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    parser.add_argument("fonts", type=Path)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    cv2.setNumThreads(1)
    fonts = sorted(path for path in given.fonts.rglob("*.ttf") if FONTS.match(path.name))
    scores = defaultdict(list)
    for case in cases(sorted(given.footage.rglob("*.mp4")), fonts, given.tuning, given.seed):
        names = {mention.name for mention in named(encoded(case))}
        right = {name for name in names if case.name and name_key(name) == name_key(case.name)}
        scores["names given that are right"] += [name in right for name in names]
        if case.name:
            scores["names found"].append(bool(right))
            scores["found with every accent and capital"] += [name == case.name for name in right]
            for key in ("lines", "backing", "entrance", "title"):
                scores[f"names found, {key}: {case.style[key]}"].append(bool(right))
        else:
            scores["other texts left alone"].append(not names)
        if names != right or (case.name and not right):
            print(case.rows, "gave", sorted(names))
    for what, results in sorted(scores.items()):
        print(f"{what:45} {sum(results):3} of {len(results)}")


if __name__ == "__main__":
    main()
