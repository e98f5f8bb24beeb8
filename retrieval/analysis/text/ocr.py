"""RapidOCR's two networks, run on small grey crops.

RapidOCR's own pipeline enlarges every picture and pads every line, which costs many times more.
"""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np

from index.records.evidence import Floats
from retrieval.analysis.text.strokes import Pixels, Rect
from retrieval.models.running import Network

# The detector's sides are multiples of this.
DETECTOR_STEP = 32
# The detector marks the core of each line. These are the values it was trained with.
CORE_PROBABILITY, LINE_PROBABILITY, CORE_MARGIN = 0.3, 0.6, 1.6
LINE_HEIGHT = 48
# Blank columns at each end of a line, without which its first and last letters are often lost.
LINE_PADDING = 8


@dataclass(frozen=True)
class Reading:
    """What the recogniser made of a line. `TextLine` says what the fields mean."""

    text: str
    certainty: float = 1.0
    whole: bool = True


def _model(job: str) -> Path:
    package = find_spec("rapidocr")
    assert package and package.origin
    return Path(package.origin).with_name("models") / f"PP-OCRv6_{job}_small.onnx"


_DETECTOR = Network(lambda: _model("det"))
_READER = Network(lambda: _model("rec"), integers=True)


def find_lines(image: Pixels, scale: float) -> list[Rect]:
    """The lines of text in the image, from the top down, looked for at about `scale` times its size."""
    height, width = image.shape
    size = [max(1, round(side * scale / DETECTOR_STEP)) * DETECTOR_STEP for side in (width, height)]
    chances = _run(_DETECTOR, _resized(image, *size))[0]
    _, _, cores, _ = cv2.connectedComponentsWithStats((chances > CORE_PROBABILITY).astype(np.uint8))
    across, down = width / size[0], height / size[1]
    lines = []
    for x, y, w, h, _ in cores[1:].tolist():
        core = chances[y : y + h, x : x + w]
        if core[core > CORE_PROBABILITY].mean() >= LINE_PROBABILITY:
            # A tall letter or a neighbouring line may bulge the core, so go by its well-filled rows.
            filled = core.mean(axis=1)
            rows = np.flatnonzero(filled >= filled.max() / 2)
            top, bottom = (y + rows[0]) * down, (y + rows[-1] + 1) * down
            margin = CORE_MARGIN / (2 / (w * across) + 2 / (bottom - top))
            sides = x * across - margin, top - margin, (x + w) * across + margin, bottom + margin
            lines.append(Rect(*map(round, sides)))
    return sorted(lines, key=lambda line: line.top)


def read_line(image: Pixels, stretch: float) -> Reading:
    """The text of one line. The cost goes with `stretch`, the width given to the letters."""
    height, width = image.shape
    line = _resized(image, max(LINE_HEIGHT, round(width * stretch * LINE_HEIGHT / height)), LINE_HEIGHT)
    chances = _run(_READER, np.pad(line, ((0, 0), (LINE_PADDING, LINE_PADDING)), mode="edge"))
    best = chances.argmax(axis=1)
    # A letter fills a run of steps, and class 0 parts repeated letters.
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    peaks = np.maximum.reduceat(chances.max(axis=1), starts)
    letters = [(_alphabet()[best[start]], float(peak)) for start, peak in zip(starts, peaks, strict=True)]
    text = " ".join("".join(letter for letter, _ in letters).split())
    # A space that was nearly seen casts as much doubt as a letter that was nearly missed.
    away_from_spaces = np.convolve(best == chances.shape[1] - 1, [1, 1, 1], "same") == 0
    missed_space = float(chances[away_from_spaces, -1].max(initial=0))
    written = [peak for letter, peak in letters if letter.isalpha() or letter == " "]
    return Reading(text, min(*written, 1 - missed_space) if written else 0.0)


def _resized(image: Pixels, width: int, height: int) -> Pixels:
    shrinks = height < image.shape[0]
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)


def _run(network: Network, image: Pixels) -> Floats:
    grey = image.astype(np.float32) / 127.5 - 1
    return np.asarray(network.run(np.stack([grey] * 3)[None])[0][0])


@cache
def _alphabet() -> list[str]:
    return ["", *_READER.note("character").splitlines(), " "]
