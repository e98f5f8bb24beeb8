"""Stretches of time, and the arithmetic of sets of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True, order=True)
class Span:
    """Seconds from the start of the file; the end is exclusive."""

    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    def overlap(self, other: "Span") -> float:
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))

    def within(self, other: "Span") -> "Span":
        """The part inside `other`; its length is negative or zero if there is none."""
        return Span(max(self.start, other.start), min(self.end, other.end))

    def split(self, times: Iterable[float]) -> list["Span"]:
        inside = sorted({time for time in times if self.start < time < self.end})
        return [Span(start, end) for start, end in pairwise([self.start, *inside, self.end])]


def union(spans: Iterable[Span], bridge: float = 0.0) -> list[Span]:
    """Sorted, disjoint spans that cover the same time, with gaps shorter than `bridge` filled."""
    joined: list[Span] = []
    for span in sorted(span for span in spans if span.seconds > 0):
        if joined and (span.start <= joined[-1].end or span.start - joined[-1].end < bridge):
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(Span(span.start, span.end))
    return joined


def subtract(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    """The time in `spans` that is in none of the `holes`."""
    gaps, left = union(holes), []
    for span in union(spans):
        start = span.start
        for gap in gaps:
            if gap.end > start and gap.start < span.end:
                left.append(Span(start, gap.start))
                start = gap.end
        left.append(Span(start, span.end))
    return [span for span in left if span.seconds > 0]


def intersect(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    covered = union(spans)
    return subtract(covered, subtract(covered, others))


def total(spans: Iterable[Span]) -> float:
    """Seconds covered, counting overlaps once."""
    return sum(span.seconds for span in union(spans))


def overlapping_pairs(first: Sequence[Span], second: Sequence[Span]) -> Iterator[tuple[int, int]]:
    """The positions of every two spans, one from each list, that share some time."""
    sides = first, second
    open_spans: list[list[int]] = [[], []]
    starts = sorted(
        (span.start, side, at) for side in (0, 1) for at, span in enumerate(sides[side]) if span.seconds > 0
    )
    for start, side, at in starts:
        open_spans[1 - side] = [other for other in open_spans[1 - side] if sides[1 - side][other].end > start]
        yield from ((other, at) if side else (at, other) for other in open_spans[1 - side])
        open_spans[side].append(at)
