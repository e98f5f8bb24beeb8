"""Find what may be still text, cheaply, from the sides of its upright strokes.

An edge picture has one bit for a step from dark to light and another for a step from light to dark.
Those bits stay put under a caption even when the picture shows through it.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]


RISING, FALLING = 1, 2
# Steps in luma. An edge must be strong to be noticed and only weak to be kept, so noise does not shake it.
STRONG_STEP, WEAK_STEP = 36, 16
# Rows and pairs of columns, in a picture of up to 360 lines: a wide stroke, a wide gap, a small word, and
# two Chinese characters in a column.
STROKE, GAP, WORD = np.ones((1, 5), np.uint8), np.ones((1, 7), np.uint8), np.ones((3, 11), np.uint8)
COLUMN = np.ones((29, 5), np.uint8)
MIN_HEIGHT = 4
# Short words leave no mark, and words without tall letters a low one.
WORD_GAP, WORD_LEVEL = 2.5, 0.5
# Strokes that a row through a short name crosses.
MIN_CROSSINGS = 5
# Letters have level edges as well as upright ones; curtains and railings do not.
MIN_LEVEL_SHARE = 0.15
# Of a ticker's edges, about a quarter fall on earlier ones by chance.
MIN_STILL_SHARE = 0.5
# The share of a caption's pixels that are edges, and their mean step.
USUAL_DENSITY, USUAL_STEP = 0.3, 90
# The spread of luma along a backing, translucent ones included.
EVEN_RANGE = 24
# A strip's border is a faint line that runs this far across the picture.
BORDER_STEP, BANNER_WIDTH = 8, 0.6
# A plate's border shows along this much of its text. The tops of letters make less.
BORDER_SHARE = 0.92


class Rect(NamedTuple):
    """Pixels; the right and bottom sides are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        return max(0, self.width) * max(0, self.height)

    @property
    def is_upright(self) -> bool:
        """Whether it is a column, as Chinese and Japanese may be written."""
        return self.height > self.width

    @property
    def length(self) -> int:
        return max(self.width, self.height)

    @property
    def thickness(self) -> int:
        return min(self.width, self.height)

    def cut(self, image: Pixels) -> Pixels:
        return image[max(0, self.top) : max(0, self.bottom), max(0, self.left) : max(0, self.right)]

    def grown(self, across: float, up: float, down: float) -> "Rect":
        sides = self.left - across, self.top - up, self.right + across, self.bottom + down
        return Rect(*map(round, sides))

    def scaled(self, factor: float, left: int = 0, top: int = 0) -> "Rect":
        """Moved by `left` and `top`, then multiplied."""
        return Rect(*(round((side + by) * factor) for side, by in zip(self, (left, top) * 2, strict=True)))

    def within(self, other: "Rect") -> "Rect":
        return Rect(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def around(self, other: "Rect") -> "Rect":
        return Rect(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


@dataclass(frozen=True)
class Patch:
    """Still strokes in a row."""

    rect: Rect
    # 0..1: how much it looks like writing.
    likeness: float


def edges(grey: Pixels) -> tuple[Pixels, Pixels]:
    """The strong edges, and all that are at least weak."""
    padded = cv2.copyMakeBorder(grey, 0, 0, 1, 1, cv2.BORDER_REPLICATE)
    up, down = cv2.subtract(padded[:, 2:], padded[:, :-2]), cv2.subtract(padded[:, :-2], padded[:, 2:])
    strong, weak = (
        cv2.bitwise_or(
            cv2.threshold(up, step, RISING, cv2.THRESH_BINARY)[1],
            cv2.threshold(down, step, FALLING, cv2.THRESH_BINARY)[1],
        )
        for step in (STRONG_STEP, WEAK_STEP)
    )
    return strong, weak


def share(part: Pixels, whole: Pixels) -> float:
    """The share of the edges of `whole` that are also in `part`."""
    return int(np.count_nonzero(part & whole)) / max(1, int(np.count_nonzero(whole)))


def paired_strokes(still: Pixels) -> Pixels:
    """Where rising and falling edges are close together, at half the width."""
    # Each pair of columns is merged into one, which makes the rest three times cheaper.
    pairs = still.view(np.uint16)
    narrow = (pairs | pairs >> 8).astype(np.uint8)
    return cv2.min(cv2.dilate(narrow & RISING, STROKE), cv2.dilate(narrow & FALLING, STROKE))


def rows_of_strokes(paired: Pixels) -> list[Rect]:
    """Where strokes follow one another over the size of a word or more."""
    return joined(_blocks(paired, GAP, WORD), WORD_GAP, WORD_LEVEL)


def columns_of_strokes(paired: Pixels) -> list[Rect]:
    """Where strokes stand over one another for two characters or more."""
    return [rect for rect in _blocks(paired, GAP.T, COLUMN) if rect.is_upright]


def _blocks(paired: Pixels, gap: Pixels, least: Pixels) -> list[Rect]:
    words = cv2.morphologyEx(cv2.morphologyEx(paired, cv2.MORPH_CLOSE, gap), cv2.MORPH_OPEN, least)
    outlines, _ = cv2.findContours(words, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    boxes = map(cv2.boundingRect, outlines)
    return [Rect(2 * x, y, 2 * (x + w), y + h) for x, y, w, h in boxes if h >= MIN_HEIGHT]


def joined(pieces: list[Rect], gap: float, level: float) -> list[Rect]:
    """Join pieces that are within `gap` of their heights in a row, and fill `level` of its height."""
    rows: list[Rect] = []
    for piece in sorted(pieces):
        for place, row in enumerate(rows):
            both = row.around(piece)
            if (
                piece.left <= row.right + gap * both.height
                and min(row.height, piece.height) >= level * both.height
            ):
                rows[place] = both
                break
        else:
            rows.append(piece)
    return rows


def likeness(grey: Pixels, strong: Pixels, still: Pixels) -> float:
    """How much a crop looks like writing, from 0 to 1."""
    rising = still & RISING
    crossings = np.sort(np.count_nonzero(rising[:, 1:] > rising[:, :-1], axis=1))[-MIN_HEIGHT]
    if crossings < MIN_CROSSINGS or share(still, strong) < MIN_STILL_SHARE:
        return 0.0
    level = cv2.absdiff(grey[2:], grey[:-2])
    if np.count_nonzero(level > STRONG_STEP) < MIN_LEVEL_SHARE * np.count_nonzero(strong):
        return 0.0
    # Writing is long, dense and sharp. Each factor reaches 1 at what is usual for a caption.
    length = min(1.0, crossings / (2 * MIN_CROSSINGS))
    density = min(1.0, np.count_nonzero(still) / still.size / USUAL_DENSITY)
    contrast = min(1.0, cv2.mean(cv2.absdiff(grey[:, 2:], grey[:, :-2]), still[:, 1:-1])[0] / USUAL_STEP)
    return float(length * density * contrast)


def column_likeness(grey: Pixels, strong: Pixels, still: Pixels) -> float:
    """As `likeness`, for a column. Characters have strokes both ways, as poles and folds do not."""
    if share(still, strong) < MIN_STILL_SHARE:
        return 0.0
    turned = np.ascontiguousarray(grey.T)
    level, _ = edges(turned)
    upright = min(1.0, np.count_nonzero(still) / still.size / USUAL_DENSITY)
    return float(likeness(turned, level, level) * upright) ** 2


def is_bordered(grey: Pixels, line: Rect) -> bool:
    """Whether a straight border runs the whole length of the line, close above or below it."""
    if line.is_upright:
        return is_bordered(grey.T, Rect(line.top, line.left, line.bottom, line.right))
    around = line.grown(0, 1.5 * line.height, 1.5 * line.height).cut(grey).astype(np.int16)
    border = abs(around[2:] - around[:-2]) > BORDER_STEP
    return bool(border.size and border.mean(axis=1).max() >= BORDER_SHARE)


def on_banner(grey: Pixels, line: Rect) -> bool:
    """Whether the line is on a strip that crosses the picture: the strip's upper border shows it."""
    above = Rect(0, line.top - 2 * line.height, grey.shape[1], line.top + line.height // 4).cut(grey)
    if len(above) <= 2:
        return False
    border = cv2.absdiff(above[2:], above[:-2]) > BORDER_STEP
    over_line = border[:, line.left : line.right].mean(axis=1)
    return bool(np.any(np.minimum(border.mean(axis=1), over_line) >= BANNER_WIDTH))


def on_even_ground(line: Pixels) -> bool:
    """Whether the margin above or below the letters is smooth, as on a caption's backing."""
    ranges = np.ptp(np.percentile(line[[0, 1, -2, -1]], [10, 90], axis=1), axis=0)
    return bool(np.sort(ranges)[1] <= EVEN_RANGE)
