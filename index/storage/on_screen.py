"""Index the text that was read in the picture."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from index.records.spans import overlapping_pairs
from index.records.text import TextLine
from index.storage.database import Database
from index.storage.lines import Line, Medium, save_lines

if TYPE_CHECKING:
    from index.records.evidence import Evidence


def save_on_screen(db: Database, video: int, evidence: Evidence) -> None:
    blocks = [[Line(line.span, line.text) for line in block] for block in _blocks(evidence.text)]
    # Of these captions, only the name and the title were kept.
    captions = [
        [Line(mention.span, mention.name), Line(mention.span, mention.description or "")]
        for mention in evidence.judged
        if mention.box
    ]
    save_lines(db, Medium.SHOWN, video, blocks + captions)


def _blocks(lines: Sequence[TextLine]) -> Iterator[list[TextLine]]:
    """Lines that are read one after another, as those of a headline are."""
    spans = [line.span for line in lines]
    pairs = [(a, b) for a, b in overlapping_pairs(spans, spans) if _runs_on(lines[a], lines[b])]
    following: dict[int, int] = {}
    followers = set()
    for a, b in sorted(pairs, key=lambda pair: lines[pair[1]].box.y - lines[pair[0]].box.y):
        if a not in following and b not in followers:
            following[a] = b
            followers.add(b)
    for first in sorted(set(range(len(lines))) - followers):
        block = [first]
        while block[-1] in following:
            block.append(following[block[-1]])
        yield [lines[n] for n in block]


def _runs_on(line: TextLine, other: TextLine) -> bool:
    """Whether the other stands just under it, for most of the time of either."""
    upper, lower = line.box, other.box
    return (
        line.span.overlap(other.span) > min(line.span.seconds, other.span.seconds) / 2
        and upper.centre[1] < lower.y < upper.bottom + min(upper.height, lower.height)
        and max(upper.x, lower.x) < min(upper.right, lower.right)
    )
