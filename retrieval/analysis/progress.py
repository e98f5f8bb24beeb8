"""Report how far a stage has got, without the stage knowing."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from typing import Any, TypeVar

Result = TypeVar("Result")


class Reporting(Executor):
    """Lends a pool to one stage, and reports the stage's `map` as progress from `start` to `end`."""

    def __init__(self, pool: Executor, progress: Callable[[float], None], start: float, end: float) -> None:
        self._pool, self._progress, self._start, self._end = pool, progress, start, end

    def map(self, fn: Callable[..., Result], *iterables: Iterable[Any], **_: Any) -> Iterator[Result]:
        jobs = [list(iterable) for iterable in iterables]
        for done, result in enumerate(self._pool.map(fn, *jobs), 1):
            self._progress(self._start + (self._end - self._start) * done / len(jobs[0]))
            yield result
