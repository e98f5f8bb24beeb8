"""A process that analyses one file after another, so that a crash or a hang costs only that file."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from index.errors import RetrieveError
from retrieval.batch.notices import relayed
from retrieval.batch.settings import YOUNG_OBJECTS
from retrieval.options import Options

if TYPE_CHECKING:
    from loky import ProcessPoolExecutor

Found = TypeVar("Found")
# What a task found, with the notices that it gave.
Result = tuple[Found, list[str]]

# The pipeline spreads its own work over the cores, so the libraries under it must not.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
# Only glibc heeds these. Decoding reads all over several pictures at once, which is faster in large pages.
# Its thread caches hold the scraps beside the networks' aligned blocks, so that freed blocks are not
# reused and memory grows with every minute of video.
ALLOCATOR = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=0"}
# Progress is passed on in steps of at least this much.
PROGRESS_STEP = 1e-4
# Waiting is counted in short steps, so that time spent suspended is not held against a file.
WAIT_STEP_SECONDS = 0.2

# In the child: its end of the pipe that carries progress.
_parent: Connection


class HungError(RetrieveError):
    """The analysis of a file stopped advancing."""


@dataclass(frozen=True)
class Task(Generic[Found]):
    function: Callable[[Path, Options, Callable[[float], None]], Found]
    path: Path
    options: Options
    # Seconds without progress after which the file is given up; 0 is never.
    patience: int


class Worker:
    """The child is started on first use and again after a crash. Between files it keeps its models loaded."""

    def __init__(self) -> None:
        self._child: ProcessPoolExecutor | None = None
        self._closed = False

    def run(self, task: Task[Found], progress: Callable[[float], None]) -> Result[Found]:
        try:
            result = self._submit(task)
            if self._watch(result, task.patience, progress):
                return result.result()
        except BrokenExecutor as error:
            self._stop()
            raise RetrieveError(
                f"{task.path}: the analysis crashed. The file may be damaged, or memory may have run out."
            ) from error
        self._stop()
        raise HungError(
            f"{task.path}: the analysis made no progress for {task.patience} s. "
            "To try again, use --force, perhaps with a longer --timeout."
        )

    def close(self) -> None:
        """May be called from any thread."""
        self._closed = True
        self._stop()

    def _submit(self, task: Task[Found]) -> Future[Result[Found]]:
        from loky import ProcessPoolExecutor

        # A child that was killed while it was idle is not this file's fault.
        if self._child:
            with suppress(BrokenExecutor):
                return self._child.submit(_attempt, task)  # type: ignore[no-any-return]
        # Dask's workers are daemons, which may not have children. This child ends with its parent anyway.
        multiprocessing.current_process().daemon = False
        self._reports, theirs = multiprocessing.Pipe()
        environment = ALLOCATOR | dict(os.environ) | ONE_THREAD
        self._child = child = ProcessPoolExecutor(1, initializer=_begin, initargs=(theirs,), env=environment)
        return child.submit(_attempt, task)  # type: ignore[no-any-return]

    def _watch(self, result: Future[Result[Found]], patience: int, progress: Callable[[float], None]) -> bool:
        """Pass progress on until the result is there, or the child has stalled."""
        waited = 0.0
        while not self._closed and (not patience or waited < patience):
            done = bool(wait([result], WAIT_STEP_SECONDS).done)
            waited += WAIT_STEP_SECONDS
            with suppress(EOFError):
                while self._reports.poll():
                    progress(share := self._reports.recv())
                    # Once the file has been read nothing can hang, and associating may take long.
                    waited, patience = 0.0, patience if share < 1 else 0
            if done:
                return not self._closed
        return False

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.shutdown(kill_workers=True)


def _begin(parent: Connection) -> None:
    global _parent
    _parent = parent
    # Ctrl-C is the parent's to deal with, and so is the standard output.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    gc.set_threshold(YOUNG_OBJECTS)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """This waits and does not read: on Windows, a pending read of a pipe can hang numpy's first import."""
    with suppress(OSError):
        _parent.poll(None)
    os._exit(0)


def _attempt(task: Task[Found]) -> Result[Found]:
    reported = -1.0

    def progress(share: float) -> None:
        nonlocal reported
        if abs(share - reported) >= PROGRESS_STEP or share == 1:
            _parent.send(reported := float(share))

    notices: list[str] = []
    try:
        with relayed(notices.append, all_threads=True):
            return task.function(task.path, task.options, progress), notices
    except RetrieveError as error:
        raise RetrieveError(str(error)) from None
    except Exception as error:
        if os.environ.get("RETRIEVE_DEBUG"):
            traceback.print_exc()
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise RetrieveError(
            f"{task.path}: the analysis failed ({cause}). Set RETRIEVE_DEBUG=1 to see where."
        ) from None
