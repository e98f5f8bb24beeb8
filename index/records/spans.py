"""Stretches of time, and the arithmetic of sets of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

_START = attrgetter("start")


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
    for span in sorted(spans, key=_START):
        if span.end <= span.start:
            continue
        if joined and (span.start <= joined[-1].end or span.start - joined[-1].end < bridge):
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined


def subtract(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    """The time in `spans` that is in none of the `holes`."""
    gaps, left, passed = union(holes), [], 0
    for span in union(spans):
        start = span.start
        while passed < len(gaps) and gaps[passed].start < span.end:
            gap = gaps[passed]
            if gap.end > start:
                left.append(Span(start, gap.start))
                start = gap.end
            if gap.end > span.end:
                break
            passed += 1
        left.append(Span(start, span.end))
    return [span for span in left if span.seconds > 0]


def intersect(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    ours, theirs, shared = union(spans), union(others), []
    one = other = 0
    while one < len(ours) and other < len(theirs):
        if (both := ours[one].within(theirs[other])).seconds > 0:
            shared.append(both)
        one, other = (one + 1, other) if ours[one].end < theirs[other].end else (one, other + 1)
    return shared


def total(spans: Iterable[Span]) -> float:
    """Seconds covered, counting overlaps once."""
    return sum(span.seconds for span in union(spans))


def overlapping(spans: Sequence[Span], others: Sequence[Span]) -> list[list[int]]:
    """For each span, the positions of the others that share some time with it, in order."""
    found: list[list[int]] = [[] for _ in spans]
    for one, other in sorted(overlapping_pairs(spans, others)):
        found[one].append(other)
    return found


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
