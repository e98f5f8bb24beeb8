"""A process that analyses one file after another, so that a crash or a hang costs only that file.

Pickles pass only between this program and its own child, over the child's standard input and output.
"""

from __future__ import annotations

import os
import pickle
import pkgutil
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, TYPE_CHECKING, Any

from index.errors import RetrieveError
from retrieval.options import Options

if TYPE_CHECKING:
    from index.evidence import Evidence
    from index.programme import Programme

# The pipeline spreads its own work over the cores, so the libraries under it must not.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
# Decoding reads all over several pictures at once, which is faster in large pages. Only glibc heeds this.
LARGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
# Progress is passed on in steps of at least this much.
PROGRESS_STEP = 1e-4


class HungError(RetrieveError):
    """The analysis of a file stopped advancing."""


@dataclass(frozen=True)
class Task:
    # The analysis, as "module:function". It is named, not imported, to keep the models out of the writer.
    function: str
    path: Path
    options: Options
    # Seconds without progress after which the file is given up; 0 is never.
    patience: int


class Worker:
    """The child is started on first use and again after a crash. Between files it keeps its models loaded."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._replies: SimpleQueue[Any] = SimpleQueue()
        self._closed = False

    def run(self, task: Task, progress: Callable[[float], None]) -> tuple[Evidence, Programme]:
        child = self._child if self._child and self._child.poll() is None else self._start()
        with suppress(BrokenPipeError):
            _send(child.stdin, task)
        # Counted in short waits, so that time spent suspended is not held against the file.
        waited, patience = 0, task.patience
        while not self._closed and (not patience or waited < patience):
            try:
                reply = self._replies.get(timeout=1)
            except Empty:
                waited += 1
                continue
            if isinstance(reply, tuple):
                return reply
            if isinstance(reply, str):
                raise RetrieveError(reply)
            if reply is None:
                child.kill()
                raise RetrieveError(
                    f"{task.path}: the analysis crashed (status {child.wait()}). "
                    "The file may be damaged, or memory may have run out."
                )
            # Once the file has been read nothing can hang, and a day's recording takes long to associate.
            waited, patience = 0, patience if reply < 1 else 0
            progress(reply)
        child.kill()
        child.wait()
        raise HungError(
            f"{task.path}: the analysis made no progress for {waited} s. "
            "To try again, use --force, perhaps with a longer --timeout."
        )

    def close(self) -> None:
        self._closed = True
        if self._child:
            self._child.kill()
            self._child.wait()

    def _start(self) -> subprocess.Popen[bytes]:
        same_code = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        environment = LARGE_PAGES | dict(os.environ) | ONE_THREAD | same_code
        command = [sys.executable, "-P", "-m", __name__]
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self._child, self._replies = child, SimpleQueue()
        threading.Thread(target=_listen, args=(child, self._replies), daemon=True).start()
        return child


def _send(pipe: IO[bytes] | None, message: object) -> None:
    assert pipe
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _receive(pipe: IO[bytes] | None, messages: SimpleQueue[Any]) -> None:
    assert pipe
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(pipe))


def _listen(child: subprocess.Popen[bytes], replies: SimpleQueue[Any]) -> None:
    try:
        with suppress(BrokenPipeError), child:
            _receive(child.stdout, replies)
    finally:
        replies.put(None)


def _serve() -> None:
    # Ctrl-C is the parent's to deal with.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    tasks: SimpleQueue[Task] = SimpleQueue()

    def follow_parent() -> None:
        _receive(sys.stdin.buffer, tasks)
        os._exit(0)

    threading.Thread(target=follow_parent, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            _send(replies, _attempt(tasks.get(), replies))
    os._exit(0)


def _attempt(task: Task, replies: IO[bytes]) -> object:
    reported = -1.0

    def progress(share: float) -> None:
        nonlocal reported
        if abs(share - reported) >= PROGRESS_STEP or share == 1:
            _send(replies, reported := float(share))

    try:
        return pkgutil.resolve_name(task.function)(task.path, task.options, progress)
    except RetrieveError as error:
        return str(error)
    except Exception as error:
        if os.environ.get("RETRIEVE_DEBUG"):
            traceback.print_exc()
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        return f"{task.path}: the analysis failed ({cause}). Set RETRIEVE_DEBUG=1 to see where."


if __name__ == "__main__":
    _serve()
