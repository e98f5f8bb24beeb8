"""Where tasks run: on this machine's cores, or on a Dask cluster."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from typing import Protocol

from index.errors import RetrieveError
from retrieval.batch.worker import Found, Result, Task, Worker

# Waits for a task, and returns its result or raises its error.
Promise = Callable[[], Result[Found]]

# Results are written in the order in which they were started, so that ids don't depend on timing. This
# many for each worker may be under way or waiting.
QUEUED_PER_WORKER = 4
CONNECT_SECONDS = 10

# Each thread of a pool, or of a Dask worker, has a child process of its own.
_own = threading.local()


class Runner(Protocol):
    def slots(self) -> int:
        """How many tasks can run at once."""

    def submit(self, task: Task[Found], progress: Callable[[float], None]) -> Promise[Found]: ...

    def close(self) -> None: ...


def usable_cores() -> int:
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) or 1


def _worker() -> Worker:
    worker: Worker = vars(_own).setdefault("worker", Worker())
    return worker


def run_task(task: Task[Found], progress: Callable[[float], None] = lambda _: None) -> Result[Found]:
    return _worker().run(task, progress)


class LocalRunner:
    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._workers: list[Worker] = []
        self._pool = ThreadPoolExecutor(slots, initializer=lambda: self._workers.append(_worker()))

    def slots(self) -> int:
        return self._slots

    def submit(self, task: Task[Found], progress: Callable[[float], None]) -> Promise[Found]:
        return self._pool.submit(run_task, task, progress).result

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()
        self._pool.shutdown()


class ClusterRunner:
    """Dask hands the task of a lost machine to another. Progress is known only when a file is done."""

    def __init__(self, address: str, notify: Callable[[str], None]) -> None:
        try:
            distributed = import_module("distributed")
        except ImportError as error:
            raise RetrieveError("--cluster needs Dask. Install retrieve with its [cluster] extra.") from error
        with _explained(f"{address}: no Dask scheduler could be reached there"):
            if address.startswith("tls:") and not distributed.Security().tls_client_cert:
                raise RetrieveError(
                    f"{address}: set DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and its key first."
                )
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        self._lost = f"{address}: the scheduler was lost. Once it is back, run the same command again"
        if not self._client.nthreads():
            notify(f"{address} has no workers yet. Waiting for `dask worker {address}`.")

    def slots(self) -> int:
        with _explained(self._lost):
            return max(1, int(sum(self._client.nthreads().values())))

    def submit(self, task: Task[Found], progress: Callable[[float], None]) -> Promise[Found]:
        with _explained(self._lost):
            future = self._client.submit(run_task, task, pure=False)

        def result() -> Result[Found]:
            with _explained(f"{task.path}: the cluster failed to analyse it"):
                analysis, notices = future.result()
            return analysis, notices

        return result

    def close(self) -> None:
        self._client.close()


@contextmanager
def _explained(what: str) -> Iterator[None]:
    """Dask passes on whatever went wrong on the network or on another machine."""
    try:
        yield
    except RetrieveError:
        raise
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise RetrieveError(f"{what} ({cause}).") from error
