from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from index.records.spans import Span, intersect, overlapping, overlapping_pairs, subtract, total, union

spans = st.lists(
    st.builds(lambda start, length: Span(start, start + length), st.integers(0, 40), st.integers(0, 9))
)


def ticks(some):
    return {tick for span in some for tick in range(span.start, span.end)}


@given(spans, spans)
def test_span_arithmetic_agrees_with_sets_of_ticks(first, second):
    assert ticks(union(first)) == ticks(first)
    assert ticks(subtract(first, second)) == ticks(first) - ticks(second)
    assert ticks(intersect(first, second)) == ticks(first) & ticks(second)
    assert total(first) == len(ticks(first))


@given(spans, st.integers(1, 5))
def test_union_leaves_no_gap_shorter_than_the_bridge(some, bridge):
    joined = union(some, bridge)
    assert ticks(joined) >= ticks(some)
    assert all(later.start - span.end >= bridge for span, later in pairwise(joined))


@given(spans, spans)
def test_overlapping_pairs_are_those_that_share_time(first, second):
    expected = [(i, j) for i, one in enumerate(first) for j, other in enumerate(second) if one.overlap(other)]
    assert sorted(overlapping_pairs(first, second)) == expected
    assert [(i, j) for i, others in enumerate(overlapping(first, second)) for j in others] == expected


@given(st.lists(st.integers(-5, 30)))
def test_split_parts_tile_the_span(times):
    parts = Span(3, 20).split(times)
    assert union(parts) == [Span(3, 20)]
    assert sum(part.seconds for part in parts) == 17
    assert all(part.seconds > 0 for part in parts)
