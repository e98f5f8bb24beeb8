"""Time a whole command."""

import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

RETRIEVE = Path(sys.executable).with_name("retrieve")
# A child's peak memory starts from its parent's, so a small process starts it and reports.
_TIMER = """import resource, subprocess, sys, time
began = time.perf_counter()
if subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode: sys.exit(1)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
mebibytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(time.perf_counter() - began, used.ru_utime + used.ru_stime, mebibytes)"""


class Usage(NamedTuple):
    wall: float
    cpu: float
    # The peak of the largest process, in MiB.
    memory: float


class CommandError(Exception):
    pass


def run(*command: object) -> Usage:
    done = subprocess.run([sys.executable, "-c", _TIMER, *map(str, command)], capture_output=True, text=True)
    if done.returncode:
        raise CommandError(done.stderr.strip())
    return Usage(*map(float, done.stdout.split()))


def retrieve(library: Path | str, *words: object) -> Usage:
    return run(RETRIEVE, *words, "--library", library)
