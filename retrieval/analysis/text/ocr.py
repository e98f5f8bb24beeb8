"""RapidOCR's two networks, run on small grey crops.

RapidOCR's own pipeline enlarges every picture and pads every line, which costs many times more.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np
from numpy.typing import NDArray

from index.records.evidence import Floats
from index.records.names import is_unspaced, plain_words
from index.records.text import WIDE_GAP
from retrieval.analysis.text.strokes import Pixels, Rect
from retrieval.models.running import Network

if TYPE_CHECKING:
    from onnx import GraphProto

# The detector's sides are multiples of this.
DETECTOR_STEP = 32
# The detector marks the core of each line. These are the values it was trained with.
CORE_PROBABILITY, LINE_PROBABILITY, CORE_MARGIN = 0.3, 0.6, 1.6
# The reader takes lines of this height, and names a letter for each so many columns.
LINE_HEIGHT, STEP = 48, 8
# A gap is a space in Chinese if it adds this many heights to a letter's, and parts two texts at this many.
SPACE_HEIGHTS, WIDE_HEIGHTS = 0.4, 0.9
# Blank columns at each end of a line, without which its first and last letters are often lost.
LINE_PADDING = 8


@dataclass(frozen=True)
class Reading:
    """What a recogniser made of a line, and its probability for the least certain letter."""

    text: str
    certainty: float = 1.0
    # What the network saw at each step along the line, before it chose letters.
    shapes: Floats | None = field(default=None, compare=False)
    # The probability that a name in it is spelt as on screen, where the recogniser's own can't be trusted.
    exact: float = 1.0


def most_certain(readings: Sequence[Reading]) -> Reading:
    """The surest reading of the words that have the most certainty behind them."""
    support: Counter[tuple[str, ...]] = Counter()
    for reading in readings:
        support[*plain_words(reading.text)] += round(1000 * reading.certainty**2)
    return max(
        readings,
        key=lambda reading: (support[*plain_words(reading.text)], reading.certainty),
        default=Reading("", 0.0),
    )


def _model(job: str) -> Path:
    package = find_spec("rapidocr")
    assert package and package.origin
    return Path(package.origin).with_name("models") / f"PP-OCRv6_{job}_small.onnx"


def _expose_shapes(graph: "GraphProto") -> None:
    choosing = [node for node in graph.node if node.op_type == "MatMul"][-1]
    graph.output.add().name = choosing.input[0]


_DETECTOR = Network(lambda: _model("det"))
_READER = Network(lambda: _model("rec"), _expose_shapes, integers=True)


def find_lines(image: Pixels, scale: float) -> list[Rect]:
    """The lines of text in the image, from the top down, looked for at about `scale` times its size."""
    height, width = image.shape
    size = [max(1, round(side * scale / DETECTOR_STEP)) * DETECTOR_STEP for side in (width, height)]
    chances = _run(_DETECTOR, _resized(image, *size))[0][0]
    _, _, cores, _ = cv2.connectedComponentsWithStats((chances > CORE_PROBABILITY).astype(np.uint8))
    across, down = width / size[0], height / size[1]
    lines = []
    for x, y, w, h, _ in cores[1:].tolist():
        core = chances[y : y + h, x : x + w]
        if core[core > CORE_PROBABILITY].mean() >= LINE_PROBABILITY:
            # A tall letter or a neighbouring line may bulge the core, so go by its well-filled rows.
            if h > w:
                x, w = _well_filled(x, core.mean(axis=0))
            else:
                y, h = _well_filled(y, core.mean(axis=1))
            margin = CORE_MARGIN / (2 / (w * across) + 2 / (h * down))
            sides = x * across - margin, y * down - margin, (x + w) * across + margin, (y + h) * down + margin
            lines.append(Rect(*map(round, sides)))
    return sorted(lines, key=lambda line: line.top)


def find_columns(image: Pixels, scale: float) -> list[Rect]:
    """The detector reads across wherever it can, so the picture is turned to make rows of its columns."""
    width = image.shape[1]
    rows = find_lines(np.ascontiguousarray(np.rot90(image)), scale)
    return [
        Rect(width - row.bottom, row.left, width - row.top, row.right) for row in rows if not row.is_upright
    ]


def _well_filled(start: int, filled: Floats) -> tuple[int, int]:
    rows = np.flatnonzero(filled >= filled.max() / 2)
    return start + int(rows[0]), int(rows[-1] - rows[0]) + 1


def read_line(image: Pixels, stretch: float) -> Reading:
    """The text of one line. The cost goes with `stretch`, the width given to the letters."""
    height, width = image.shape
    line = _resized(image, max(LINE_HEIGHT, round(width * stretch * LINE_HEIGHT / height)), LINE_HEIGHT)
    chances, shapes = _run(_READER, np.pad(line, ((0, 0), (LINE_PADDING, LINE_PADDING)), mode="edge"))
    best = chances.argmax(axis=1)
    # A letter fills a run of steps, and class 0 parts repeated letters.
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    peaks = np.maximum.reduceat(chances[np.arange(len(best)), best], starts)
    letters = [(_alphabet()[best[start]], float(peak)) for start, peak in zip(starts, peaks, strict=True)]
    # A space that was nearly seen casts as much doubt as a letter that was nearly missed.
    away_from_spaces = np.convolve(best == chances.shape[1] - 1, [1, 1, 1], "same") == 0
    missed_space = float(chances[away_from_spaces, -1].max(initial=0))
    written = [peak for letter, peak in letters if letter.isalpha() or letter == " "]
    text = _spaced([letter for letter, _ in letters], starts * STEP / (stretch * LINE_HEIGHT))
    return Reading(text, min(*written, 1 - missed_space) if written else 0.0, shapes)


def _spaced(letters: list[str], places: NDArray[np.float64]) -> str:
    """The letters, each so many line heights along, with the gaps that the network leaves out."""
    shown = [n for n, letter in enumerate(letters) if letter.strip()]
    pitches = np.diff(places[shown])
    usual = float(np.median(pitches)) if len(pitches) else 0.0
    text = "".join(letters[n] for n in shown[:1])
    for (before, n), pitch in zip(pairwise(shown), pitches, strict=True):
        spaced = " " in letters[before:n] or (pitch > usual + SPACE_HEIGHTS and is_unspaced(letters[n]))
        text += (WIDE_GAP if pitch > usual + WIDE_HEIGHTS else " " if spaced else "") + letters[n]
    return text


def _resized(image: Pixels, width: int, height: int) -> Pixels:
    shrinks = height < image.shape[0]
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)


def _run(network: Network, image: Pixels) -> list[Floats]:
    grey = image.astype(np.float32) / 127.5 - 1
    return [output[0] for output in network.run(np.stack([grey] * 3)[None])]


@cache
def _alphabet() -> list[str]:
    return ["", *_READER.note("character").splitlines(), " "]
