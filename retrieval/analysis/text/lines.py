"""Follow one line of text while it stays on screen, and read it."""

from collections.abc import Sequence
from concurrent.futures import Future

import numpy as np

from index.records.box import Box
from retrieval.analysis.text import reading, strokes
from retrieval.analysis.text.ocr import Reading
from retrieval.analysis.text.reading import LEGIBLE
from retrieval.analysis.text.search import STILL_LOOKS, Search
from retrieval.analysis.text.strokes import Pixels, Rect
from retrieval.names.wording import may_be_name

# Each word-sized part of a line must keep this share of its edges. Other text keeps about a third by chance.
MIN_KEPT_SHARE = 0.55
# Looks averaged into the picture that is read: that evens out noise, fades and what moves behind the letters.
POOLED_LOOKS = 4
# A name may run on, this many line heights, over something of its own shade: white over a white shirt.
OVERRUN_HEIGHTS, HIDING_SHARE = 2.5, 0.5
# Text below this share of the height is where captions go, wherever the faces are.
LOWER_PART = 0.7


class FollowedLine:
    """A line of text on screen. It is seen on the decoding thread, and `read` runs on another."""

    def __init__(self, rect: Rect, search: Search, start: float) -> None:
        self.rect, self.start, self.end = rect, start, start
        self.looks = self.looks_with_face = self.looks_under_face = 0
        self.backed = strokes.on_even_ground(self._lying(rect.cut(search.grey)))
        self.banner = strokes.on_banner(search.grey, rect)
        self.bordered = strokes.is_bordered(search.grey, rect)
        # The reading of the same text when it was last on screen.
        self.earlier: Future[Reading] | None = None
        self.reading: Future[Reading] | None = None
        trim, overrun = -rect.thickness / 5, OVERRUN_HEIGHTS * rect.height * (not rect.is_upright)
        self._letters = rect.grown(trim, 0, 0) if rect.is_upright else rect.grown(0, trim, trim)
        self._edges = self._letters.cut(search.still).copy()
        self._wide = rect.grown(overrun, 0, 0).within(search.picture)
        left, _, right, _ = rect.scaled(search.zoom, -self._wide.left)
        self._inner = slice(0, round(rect.height * search.zoom)) if rect.is_upright else slice(left, right)
        self._crops: list[Pixels] = []

    def is_in(self, search: Search, min_share: float = MIN_KEPT_SHARE) -> bool:
        starts = np.arange(0, self._letters.length, 2 * self.rect.thickness)
        had, kept = (
            np.add.reduceat(np.count_nonzero(self._lying(edges), axis=0), starts)
            for edges in (self._edges, self._edges & self._letters.cut(search.weak))
        )
        written = had >= had.mean() / 2
        return bool(had.any() and np.all(kept[written] >= min_share * had[written]))

    def see(self, search: Search, time: float, faces: Sequence[Box]) -> None:
        self.end = time
        self.looks += 1
        self.looks_with_face += bool(faces)
        chin = min((face.bottom for face in faces), default=1)
        self.looks_under_face += self.rect.bottom > min(chin, LOWER_PART) * search.picture.height
        if self.looks == STILL_LOOKS:
            # Letters that had only just come when the line was found have now settled.
            self._edges = self._letters.cut(search.still).copy()
        if self.looks <= POOLED_LOOKS:
            self._crops.append(self._lying(search.crop(self._wide)).copy())

    def read(self) -> Reading:
        wide = np.mean(self._crops, axis=0).round().astype(np.uint8)
        image, self._crops = wide[:, self._inner], []
        known = self.earlier.result() if self.earlier else None
        if known and known.certainty >= LEGIBLE and not may_be_name(known.text):
            return known
        found = reading.read(image)
        left, right, margin = self._inner.start, self._inner.stop, len(image) // 4
        ends = wide[:, max(0, left - margin) : left], wide[:, right : right + margin]
        if any(_hides_letters(end, image) for end in ends) and may_be_name(found.text):
            return reading.read_wider(wide, found)
        return found

    def _lying(self, image: Pixels) -> Pixels:
        """A column is read as a line, turned to the left."""
        return np.rot90(image) if self.rect.is_upright else image


def _hides_letters(ground: Pixels, line: Pixels) -> bool:
    """Whether the ground is so like the letters that the detector may have missed some on it."""
    dark, usual, light = np.percentile(line, [3, 50, 97])
    ink = light if light - usual > usual - dark else dark
    return bool(ground.size and np.mean(abs(ground - ink) < abs(ground - usual)) > HIDING_SHARE)
