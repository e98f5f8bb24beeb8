"""Follow one line of text while it stays on screen, and read it."""

import re
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace

import numpy as np

from index.records.box import Box
from retrieval.analysis.text import ocr, strokes
from retrieval.analysis.text.ocr import Reading
from retrieval.analysis.text.search import STILL_LOOKS, Search
from retrieval.analysis.text.strokes import Pixels, Rect
from retrieval.names.wording import WORTH_READING, may_hold_name, parse

# Each word-sized part of a line must keep this share of its edges. Other text keeps about a third by chance.
MIN_KEPT_SHARE = 0.55
# Looks averaged into the picture that is read: that evens out noise, fades and what moves behind the letters.
POOLED_LOOKS = 4
# A first glance takes in this many line heights, about two words, with the letters squeezed.
GLANCE_HEIGHTS, GLANCE_STRETCH = 7, 0.7
# A reading that matters is repeated at these widths until one is certain.
CAREFUL_STRETCHES, CERTAIN = (1.0, 1.3), 0.95
# Narrow type does not bear squeezing, so any reading below this gets one more try.
LEGIBLE = 0.75
# A name may run on, this many line heights, over something of its own shade: white over a white shirt.
OVERRUN_HEIGHTS, HIDING_SHARE = 2.5, 0.5
# Text below this share of the height is where captions go, wherever the faces are.
LOWER_PART = 0.7


class FollowedLine:
    """A line of text on screen. It is seen on the decoding thread, and `read` runs on another."""

    def __init__(self, rect: Rect, search: Search, start: float) -> None:
        self.rect, self.start, self.end = rect, start, start
        self.looks = self.looks_with_face = self.looks_under_face = 0
        self.backed = strokes.on_even_ground(rect.cut(search.grey))
        self.banner = strokes.on_banner(search.grey, rect)
        # The reading of the same text when it was last on screen.
        self.earlier: Future[Reading] | None = None
        self.reading: Future[Reading] | None = None
        self._letters = rect.grown(0, -rect.height / 5, -rect.height / 5)
        self._edges = self._letters.cut(search.still).copy()
        self._wide = rect.grown(OVERRUN_HEIGHTS * rect.height, 0, 0).within(search.picture)
        left, _, right, _ = rect.scaled(search.zoom, -self._wide.left)
        self._inner = slice(left, right)
        self._crops: list[Pixels] = []

    def is_in(self, search: Search, min_share: float = MIN_KEPT_SHARE) -> bool:
        starts = np.arange(0, self._letters.width, 2 * self.rect.height)
        had, kept = (
            np.add.reduceat(np.count_nonzero(edges, axis=0), starts)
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
            self._crops.append(search.crop(self._wide).copy())

    def is_title_of(self, other: "FollowedLine") -> bool:
        """Whether this lies just under the other line, or just after it."""
        reach = other.rect.grown(2 * other.rect.height, 0, other.rect.height)
        return self is not other and self.rect.within(reach).area > 0

    def read(self, before: Sequence[Future[Reading]]) -> Reading:
        """Glance at the line, and read it with care if it may hold a name or follows one."""
        wide = np.mean(self._crops, axis=0).round().astype(np.uint8)
        image, self._crops = wide[:, self._inner], []
        height, width = image.shape
        whole = width <= (GLANCE_HEIGHTS + 2) * height
        if any(may_hold_name(line.result().text) for line in before):
            return _best(image, ocr.read_line(image, GLANCE_STRETCH))
        known = self.earlier.result() if self.earlier else None
        if known and known.certainty >= CERTAIN and not may_hold_name(known.text):
            return known
        glance = ocr.read_line(image if whole else image[:, : GLANCE_HEIGHTS * height], GLANCE_STRETCH)
        if not may_hold_name(glance.text):
            return replace(glance, whole=whole)
        reading = _best(image, glance if whole else ocr.read_line(image, GLANCE_STRETCH))
        left, right, margin = self._inner.start, self._inner.stop, height // 4
        ends = wide[:, max(0, left - margin) : left], wide[:, right : right + margin]
        if any(_hides_letters(end, image) for end in ends):
            longer = ocr.read_line(wide, GLANCE_STRETCH)
            # One more character is as often the edge of a backing.
            runs_on = re.fullmatch(rf"[^\W\d]*{re.escape(reading.text[1:-1])}[^\W\d]*", longer.text)
            if runs_on and len(longer.text) > len(reading.text) + 1 and longer.certainty >= CERTAIN:
                return longer
        return reading


def _hides_letters(ground: Pixels, line: Pixels) -> bool:
    """Whether the ground is so like the letters that the detector may have missed some on it."""
    dark, usual, light = np.percentile(line, [3, 50, 97])
    ink = light if light - usual > usual - dark else dark
    return bool(ground.size and np.mean(abs(ground - ink) < abs(ground - usual)) > HIDING_SHARE)


def _best(image: Pixels, first: Reading) -> Reading:
    """Read a doubtful line again, and take the text that has the most certainty behind it."""
    readings = [first]
    for stretch in CAREFUL_STRETCHES:
        wording = parse(readings[-1].text)
        is_name = wording and wording.log_odds > WORTH_READING
        if readings[-1].certainty < (CERTAIN if is_name else LEGIBLE * (len(readings) == 1)):
            readings.append(ocr.read_line(image, stretch))
    readings.sort(key=lambda reading: -reading.certainty)
    return max(
        readings, key=lambda one: sum(other.certainty**2 for other in readings if other.text == one.text)
    )
