"""Let decoding run a little ahead of analysis, on another core."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")

# Items are handed over in batches, since each handover costs a switch of threads.
BATCH, BATCHES_AHEAD = 6, 4


@contextmanager
def prefetch(items: Iterator[Item]) -> Iterator[Iterator[Item]]:
    """The same items, drawn on another thread, which has stopped by the time the context is left."""

    def fetched() -> Iterator[Item]:
        ahead = deque(thread.submit(list, islice(items, BATCH)) for _ in range(BATCHES_AHEAD))
        while batch := ahead.popleft().result():
            ahead.append(thread.submit(list, islice(items, BATCH)))
            yield from batch

    with ThreadPoolExecutor(1) as thread:
        yield fetched()
