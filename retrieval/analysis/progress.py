"""Report how far a stage has got, without the stage knowing."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any, TypeVar

Result = TypeVar("Result")
Progress = Callable[[float], None]

# Only the caller knows when all is done.
NEARLY = 0.999


def between(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + (end - start) * share)


def side_by_side(progress: Progress, *weights: float) -> list[Progress]:
    """One for each of several stages that may run at once, on any threads."""
    done, lock = [0.0] * len(weights), threading.Lock()

    def report(stage: int, share: float) -> None:
        with lock:
            done[stage] = weights[stage] * share
            progress(NEARLY * sum(done) / sum(weights))

    return [partial(report, stage) for stage in range(len(weights))]


class Reporting(Executor):
    """Lends a pool to one stage, and reports the stage's `map` as progress from `start` to `end`."""

    def __init__(self, pool: Executor, progress: Progress, start: float, end: float) -> None:
        self._pool, self._progress = pool, between(progress, start, end)

    def map(self, fn: Callable[..., Result], *iterables: Iterable[Any], **_: Any) -> Iterator[Result]:
        jobs = [list(iterable) for iterable in iterables]
        for done, result in enumerate(self._pool.map(fn, *jobs), 1):
            self._progress(done / len(jobs[0]))
            yield result
