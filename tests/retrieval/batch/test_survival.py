"""Real processes, stopped or run side by side."""

import os
import random
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from retrieval import Batch, RetrieveError
from tests.made_up import CLASSIC, COMMAND, ROOT, part, write_video
from tests.shelf import Shelf


def fill(folder, count, **behaviour):
    for n in range(count):
        guest = part(f"guest {n % 7}", shots=list(range(1, 40)), says=["hello"])
        write_video(folder / f"{n:03}.mp4", part("a", None if n % 3 else "Ann Lee"), guest, **behaviour)
    return folder


def start(archive, library, *words):
    command = [*COMMAND, "index", archive, "--kit", "classic", "--library", library.folder, *words]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def wait_for(condition):
    for _ in range(12_000):
        if found := condition():
            return found
        time.sleep(0.005)
    raise TimeoutError


def undisturbed(archive):
    with Shelf(archive.with_name("undisturbed")) as library:
        library.index([archive], CLASSIC)
        return library.query(), library.people()


def test_twenty_kills_lose_and_double_nothing(library, tmp_path):
    archive, chance = fill(tmp_path / "archive", 100), random.Random(0)
    for _ in range(20):
        with start(archive, library, "--jobs", "1") as indexer:
            # From its first line on it is writing all the time, since the analysis takes none.
            assert "indexed" in indexer.stderr.readline()
            time.sleep(chance.uniform(0, 0.02))
            indexer.kill()
        assert indexer.returncode == -signal.SIGKILL
        assert len(library.query("Ann Lee")) == len(library.videos())
    library.index([archive], CLASSIC)
    assert library.check().problems == ()
    assert (library.query(), library.people()) == undisturbed(archive)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_indexer_leaves_no_worker_behind(library, tmp_path, analysed, stop):
    with start(fill(tmp_path / "archive", 3, pause=600), library) as indexer:
        wait_for(analysed)
        indexer.send_signal(stop)
        # The workers hold the same pipe, so it ends only when they have gone too.
        message = indexer.communicate(timeout=60)[1]
    assert "Traceback" not in message
    assert ("carries on" in message) == (stop == signal.SIGINT)
    assert library.failures() == []


def test_two_indexers_make_one_library(library, tmp_path):
    archive = fill(tmp_path / "archive", 10)
    with start(archive, library) as first, start(archive, library) as second:
        assert (first.wait(), second.wait()) == (0, 0), first.stderr.read() + second.stderr.read()
    assert library.check().problems == ()
    assert (library.query(), library.people()) == undisturbed(archive)


def test_a_cluster_that_loses_a_worker_gives_the_library_of_a_local_run(library, tmp_path, analysed):
    pytest.importorskip("distributed", reason="install the [cluster] extra")
    archive, found = fill(tmp_path / "archive", 6, pause=0.3), tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def dask(*words):
            local = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", found]
            process = subprocess.Popen([sys.executable, "-m", "dask", *words, *local], cwd=ROOT)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process.pid

        dask("scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")
        worker = ["--nthreads", "1", "--no-nanny", "--dashboard-address", "127.0.0.1:0"]
        workers = [dask("worker", *worker, "--local-directory", tmp_path) for _ in range(2)]
        address = wait_for(lambda: found.exists() and found.read_text().partition("tcp://")[2]).split('"')[0]
        with start(archive, library, "--cluster", f"tcp://{address}") as indexer:
            name, _, victim, _ = wait_for(analysed)[-1]
            assert victim in workers
            os.kill(victim, signal.SIGKILL)
            assert indexer.wait() == 0, indexer.stderr.read()
    assert name in [again for again, *_ in analysed()]
    assert (library.query(), library.people()) == undisturbed(archive)


def test_a_cluster_address_that_makes_no_sense_gets_a_message(library, tmp_path):
    pytest.importorskip("distributed", reason="install the [cluster] extra")
    with pytest.raises(RetrieveError, match="no Dask scheduler"):
        library.index([fill(tmp_path / "archive", 1)], CLASSIC, Batch(cluster="nonsense://127.0.0.1"))
