"""Put lines of text together into captions."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from index.records.box import Box
from index.records.spans import Span
from index.records.text import TextLine
from retrieval.names.occupations import has_role
from retrieval.names.spelling import mend
from retrieval.names.wording import WORTH_READING, Wording, parse

# Lines of one caption are on screen together for at least this share of the shorter one's time.
TOGETHER = 0.3
# In line heights: the widest gap to a title on the same row, and to one underneath.
GAP_AFTER, GAP_UNDER = 1.5, 0.8
# Lines this close in size are set in the same type.
SAME_SIZE = 0.85


@dataclass(frozen=True)
class Caption:
    """A line that holds something like a name, and the lines that were on screen next to it."""

    line: TextLine
    wording: Wording
    before: tuple[TextLine, ...]
    after: tuple[TextLine, ...]

    @property
    def title(self) -> str | None:
        following = [mend(line.text) for line in self.after if line.whole]
        return self.wording.title or max(following, key=has_role, default=None)


def find_captions(text_lines: Sequence[TextLine]) -> Iterator[Caption]:
    shown_in: dict[int, list[TextLine]] = defaultdict(list)
    for line in text_lines:
        for minute in _minutes(line.span):
            shown_in[minute].append(line)
    for line in text_lines:
        if wording := wording_of(line):
            nearby = dict.fromkeys(other for minute in _minutes(line.span) for other in shown_in[minute])
            others = [other for other in nearby if other != line and coincide(line.span, other.span)]
            others.sort(key=lambda other: other.box.centre[1] < line.box.bottom)  # those under it first
            yield _with_surname(_placed(line, wording, others), others)


def wording_of(line: TextLine) -> Wording | None:
    """The name in a line, if it could be taken for one."""
    wording = parse(line.text) if line.whole else None
    return wording if wording and wording.log_odds > WORTH_READING else None


def coincide(first: Span, second: Span) -> bool:
    return first.overlap(second) > TOGETHER * min(first.seconds, second.seconds)


def is_smaller(first: TextLine, second: TextLine) -> bool:
    """Whether the first line is in smaller type. Tails blur a line's height, so letter width counts too."""
    ratio = first.box.height / second.box.height
    if first.whole and second.whole:
        ours, theirs = (line.box.width / max(1, len(line.text)) for line in (first, second))
        ratio = math.sqrt(ratio * ours / theirs)
    return ratio < SAME_SIZE


def _minutes(span: Span) -> range:
    return range(int(span.start // 60), int(span.end // 60) + 1)


def _placed(line: TextLine, wording: Wording, others: Sequence[TextLine]) -> Caption:
    before = tuple(other for other in others if _follows(line.box, other.box))
    return Caption(line, wording, before, tuple(other for other in others if _follows(other.box, line.box)))


def _with_surname(caption: Caption, others: Sequence[TextLine]) -> Caption:
    """Join a given name to a surname that is set apart from it, beside or underneath."""
    first = caption.line
    for second in caption.after:
        text = f"{first.text} {second.text}"
        wording = parse(text) if len(text.split()) == 2 and not has_role(second.text) else None
        if wording and wording.log_odds > caption.wording.log_odds and not is_smaller(second, first):
            ours, theirs = first.box, second.box
            x, y = min(ours.x, theirs.x), min(ours.y, theirs.y)
            box = Box(x, y, max(ours.right, theirs.right) - x, max(ours.bottom, theirs.bottom) - y)
            certainty = min(first.certainty, second.certainty)
            rest = [other for other in others if other != second]
            return _placed(replace(first, text=text, certainty=certainty, box=box), wording, rest)
    return caption


def _follows(second: Box, first: Box) -> bool:
    """Whether the second line is just under the first, or just after it on the same row."""
    height = max(first.height, second.height)
    if abs(second.centre[1] - first.centre[1]) < height / 2:
        return first.centre[0] < second.x < first.right + GAP_AFTER * height
    is_under = first.centre[1] < second.centre[1] and second.y < first.bottom + GAP_UNDER * height
    return is_under and second.x < first.right and first.x < second.right
