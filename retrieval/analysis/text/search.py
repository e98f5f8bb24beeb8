"""Decide where in a picture the text detector is worth running, and run it."""

from collections import deque
from collections.abc import Sequence
from functools import reduce

import cv2
import numpy as np

from index.records.box import Box
from retrieval.analysis.text import ocr, strokes
from retrieval.analysis.text.strokes import Patch, Pixels, Rect
from retrieval.media.frame import Frame

# Captions are made to be legible in a picture with this many lines.
SEARCH_LINES = 360
# Edges are still once they have been in this many looks running.
STILL_LOOKS = 3
# A patch is examined again when this share of its edges is new.
MIN_NEW_SHARE = 0.25
MIN_LIKENESS = 0.25
# Names are seldom written in the top part of the picture, or when nobody is in it.
TOP_PART, LESS_LIKELY = 0.3, 0.5
# Subtitles and headlines are wide; they and clocks change often in the same place (so many times in so
# many looks). Either sign lowers a patch's claim, so that they leave the allowance that a name will need.
SUBTITLE_WIDTH, MANY_VISITS, REMEMBERED_LOOKS, CAN_WAIT = 0.45, 2, 100, 0.7
# The detector finds a line of this many pixels, and the smaller title under it. Characters need more.
DETECTED_HEIGHT, DETECTED_WIDTH = 11, 15
# A patch taller than this share of the picture is several lines, or text against clutter.
TALLEST_LINE = 0.045
# The detector's allowance in pixels: what each look adds, and what can be saved. A patch may
# spend savings, or run up a debt, in step with its likeness, so clutter cannot starve a caption.
ALLOWANCE, SAVINGS = 2_000, 200_000
# A line this many times longer than thick holds a few letters, or two characters.
MIN_ASPECT = 1.5
MAX_WIDENINGS = 2
# Words of one line share this much of their height.
LEVEL = 0.7


class Search:
    """Follows the edges of one video, and reports each still line of text when it first appears."""

    def __init__(self, width: int, height: int) -> None:
        self.zoom = max(1.0, min(width, height) / SEARCH_LINES)
        self.picture = Rect(0, 0, round(width / self.zoom / 2) * 2, round(height / self.zoom))
        blank: Pixels = np.zeros((self.picture.height, self.picture.width), np.uint8)
        self.grey = self.strong = self.weak = self.still = self._lasting = blank
        self._recent = deque([blank] * STILL_LOOKS, maxlen=STILL_LOOKS)
        self._examined = blank.copy()
        self._visited: deque[list[Rect]] = deque(maxlen=REMEMBERED_LOOKS)
        self._frame: Frame | None = None
        self._savings = float(SAVINGS)

    def look(self, frame: Frame) -> None:
        self._frame = frame
        self._visited.append([])
        self.grey = cv2.resize(frame.luma, self.picture[2:])
        self.strong, self.weak = strokes.edges(self.grey)
        self._recent.append(self.weak)
        self._lasting = reduce(np.bitwise_and, self._recent)
        self.still = self.strong & self._lasting
        self._examined &= self.weak | self._recent[-2]
        self._savings = min(SAVINGS, self._savings + ALLOWANCE)

    def crop(self, rect: Rect) -> Pixels:
        """Part of the latest picture, at its full size."""
        assert self._frame
        return rect.scaled(self.zoom).cut(self._frame.woven)

    def forget(self, rect: Rect) -> None:
        """Treat whatever is here as new."""
        rect.cut(self._examined)[:] = 0

    def new_lines(self, faces: Sequence[Box]) -> list[Rect]:
        found = []
        patches = sorted(self._patches(faces), key=lambda patch: -patch.likeness)
        for patch in patches:
            if not self._is_new(patch.rect):
                continue
            height = max(strokes.MIN_HEIGHT, min(patch.rect.thickness, TALLEST_LINE * min(self.picture[2:])))
            # A name and its title are found together.
            block, reach = patch.rect, patch.rect.grown(height, 2 * height, 2 * height)
            upright = patch.rect.is_upright
            for other in patches:
                is_alike = other.rect.is_upright == upright and other.likeness > LESS_LIKELY * patch.likeness
                if is_alike and other.rect.within(reach).area:
                    block = block.around(other.rect)
            margins = (height / 2, height, height) if upright else (2 * height, 2 * height, 2.5 * height)
            region = block.grown(*margins).within(self.picture)
            scale = (DETECTED_WIDTH if upright else DETECTED_HEIGHT) / height
            if (lines := self._detect(region, block, scale, patch.likeness, upright)) is not None:
                for rect in (patch.rect, *lines):
                    rect.cut(self._examined)[:] = rect.cut(self._lasting)
                self._visited[-1].append(block)
                found += lines
        return found

    def _is_writing(self, line: Rect) -> bool:
        is_still = strokes.share(line.cut(self.still), line.cut(self.strong)) >= strokes.MIN_STILL_SHARE
        return (
            is_still and line.thickness >= strokes.MIN_HEIGHT and line.length >= MIN_ASPECT * line.thickness
        )

    def _is_new(self, rect: Rect) -> bool:
        """Whether much of a patch is new, or its last letter is, as when a line is being written out."""
        unseen, still = ~rect.cut(self._examined), rect.cut(self.still)
        end = np.s_[:, -(rect.height + strokes.STROKE.size) :]
        return strokes.share(unseen, still) >= MIN_NEW_SHARE or strokes.share(unseen[end], still[end]) > 0.5

    def _patches(self, faces: Sequence[Box]) -> list[Patch]:
        patches = []
        paired = strokes.paired_strokes(self.still)
        for rect in filter(
            self._is_new, strokes.rows_of_strokes(paired) + strokes.columns_of_strokes(paired)
        ):
            measure = strokes.column_likeness if rect.is_upright else strokes.likeness
            likeness = measure(*(rect.cut(image) for image in (self.grey, self.strong, self.still)))
            if not faces or rect.bottom < TOP_PART * self.picture.height:
                likeness *= LESS_LIKELY
            if likeness >= MIN_LIKENESS:
                wide = rect.width > SUBTITLE_WIDTH * self.picture.width
                visits = sum(2 * old.within(rect).area > rect.area for look in self._visited for old in look)
                patches.append(Patch(rect, likeness * CAN_WAIT ** (wide + (visits >= MANY_VISITS))))
        return patches

    def _detect(
        self, region: Rect, block: Rect, scale: float, likeness: float, upright: bool
    ) -> list[Rect] | None:
        """The lines in a region, which is widened if it cuts through the block's own. None if too dear."""
        if self._savings - region.area * scale**2 < SAVINGS * (1 - 2 * likeness):
            return None
        for _ in range(MAX_WIDENINGS + 1):
            self._savings -= region.area * scale**2
            lines = [
                line.scaled(1 / self.zoom, *region.scaled(self.zoom)[:2]).within(self.picture)
                for line in (ocr.find_columns if upright else ocr.find_lines)(
                    self.crop(region), scale / self.zoom
                )
            ]
            # A line is cut short if it ends within a letter or so of the region's side.
            whole = [line for line in lines if self._holds(region, _grown(line, line.thickness / 2, 2))]
            wider = region
            for line in lines:
                if line not in whole and line.within(block).area:
                    wider = wider.around(_grown(line, 5 * line.thickness, line.thickness))
            if (wider := wider.within(self.picture)) == region:
                break
            region = wider
        # The detector sometimes breaks a line between two words.
        rows = strokes.joined([line for line in whole if not line.is_upright], gap=0, level=LEVEL)
        return list(filter(self._is_writing, rows + [line for line in whole if line.is_upright]))

    def _holds(self, region: Rect, rect: Rect) -> bool:
        return rect.within(self.picture) == rect.within(region)


def _grown(line: Rect, along: float, aside: float) -> Rect:
    return line.grown(aside, along, along) if line.is_upright else line.grown(along, aside, aside)
