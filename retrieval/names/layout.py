"""Which lines of text are on screen next to one another."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from index.records.box import Box
from index.records.spans import Span, overlapping_pairs
from index.records.text import TextLine

# Lines of one caption are on screen together for at least this share of the shorter one's time.
TOGETHER = 0.3
# Widths are compared with heights as if every picture had this shape.
ASPECT = 16 / 9
# In line heights: the widest gap to a neighbour on the same row, and to one on the next.
GAP_BESIDE, GAP_UNDER = 8.0, 1.5
# Half of a name that is set in two parts has at most this many words, and is this near the other.
PART_WORDS, PART_GAP = 2, 1.0
SIDES = "above", "below", "left", "right"


@dataclass(frozen=True)
class Setting:
    """A line, or two that are taken as one, with the nearest line on each side."""

    line: TextLine
    parts: tuple[TextLine, ...]
    neighbours: dict[str, TextLine]


def find_settings(lines: Sequence[TextLine]) -> Iterator[Setting]:
    spans, company = [line.span for line in lines], defaultdict(list)
    for one, other in overlapping_pairs(spans, spans):
        if one != other and coincide(spans[one], spans[other]):
            company[one].append(lines[other])
    for n, line in enumerate(lines):
        yield (setting := Setting(line, (line,), _neighbours(line, company[n])))
        for side in ("below", "right"):
            second = setting.neighbours.get(side)
            if (
                second
                and gap(line, second) < PART_GAP
                and max(len(line.text.split()), len(second.text.split())) <= PART_WORDS
            ):
                certainty = min(line.certainty, second.certainty)
                both = replace(
                    line,
                    text=f"{line.text} {second.text}",
                    box=around(line.box, second.box),
                    certainty=certainty,
                )
                others = [other for other in company[n] if other is not second]
                yield Setting(both, (line, second), _neighbours(both, others, line))


def coincide(first: Span, second: Span) -> bool:
    return first.overlap(second) > TOGETHER * min(first.seconds, second.seconds)


def is_upright(line: TextLine) -> bool:
    return line.box.height > line.box.width * ASPECT


def thickness(line: TextLine) -> float:
    return max(1e-3, min(line.box.height, line.box.width * ASPECT))


def gap(first: TextLine, second: TextLine) -> float:
    """The room between two lines, in the thicker one's heights."""
    shared = first.box.x, first.box.y, first.box.right, first.box.bottom
    x, y, right, bottom = second.box.x, second.box.y, second.box.right, second.box.bottom
    across, down = max(x - shared[2], shared[0] - right), max(y - shared[3], shared[1] - bottom)
    return max(across * ASPECT, down) / max(thickness(first), thickness(second))


def size_ratio(first: TextLine, second: TextLine) -> float:
    """The log of the ratio of their type sizes. Tails blur a line's height, so letter width counts too."""
    ratio = math.log(thickness(first) / thickness(second))
    if first.whole and second.whole and not (is_upright(first) or is_upright(second)):
        ours, theirs = (max(1e-3, line.box.width) / max(1, len(line.text)) for line in (first, second))
        return (ratio + math.log(ours / theirs)) / 2
    return ratio


def around(first: Box, second: Box) -> Box:
    x, y = min(first.x, second.x), min(first.y, second.y)
    return Box(x, y, max(first.right, second.right) - x, max(first.bottom, second.bottom) - y)


def _neighbours(
    line: TextLine, others: Sequence[TextLine], part: TextLine | None = None
) -> dict[str, TextLine]:
    """`part` gives the size of the type, if the line is two."""
    found: dict[str, TextLine] = {}
    scale = thickness(line) / thickness(part or line)
    for other in sorted(others, key=lambda other: gap(line, other)):
        ours, theirs = line.box, other.box
        is_level = abs(ours.centre[1] - theirs.centre[1]) < max(ours.height, theirs.height) / 2
        is_stacked = theirs.x < ours.right and ours.x < theirs.right
        room = gap(line, other) * scale
        if is_upright(other) != is_upright(part or line):
            continue
        if is_level and room < (GAP_UNDER if is_upright(other) else GAP_BESIDE):
            found.setdefault("left" if theirs.centre[0] < ours.centre[0] else "right", other)
        elif not is_level and is_stacked and room < GAP_UNDER:
            found.setdefault("above" if theirs.centre[1] < ours.centre[1] else "below", other)
    return found
