"""How a batch is to be run, and what it reports."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from index.records.answers import Video

# Objects made between two searches for cycles. The usual 700 slow down association and loading analyses.
YOUNG_OBJECTS = 50_000


@dataclass(frozen=True)
class Batch:
    # Cores to use. By default, all of them.
    jobs: int | None = None
    # The address of a Dask scheduler.
    cluster: str | None = None
    # Analyse even unchanged files, with exactly the options given.
    force: bool = False
    # A table of each file's broadcast date, channel, programme and whatever else.
    catalogue: Path | None = None
    # Seconds without progress after which a file is given up; 0 is never. pyannote.audio gets no limit.
    timeout: int = 300
    # Also analyse videos that an earlier release observed less well.
    upgrade: bool = False


class Status(StrEnum):
    INDEXED = "indexed"
    UNCHANGED = "unchanged"
    MOVED = "moved"
    COPY = "copy"
    FAILED = "failed"


@dataclass(frozen=True)
class Outcome:
    path: Path
    status: Status
    video: Video | None = None
    # Why it failed.
    reason: str | None = None


@dataclass(frozen=True)
class Hooks:
    """How a batch tells of its work. `progress` is given 0..1, and may be called from any thread."""

    progress: Callable[[float], None] = lambda _: None
    finished: Callable[[Outcome], None] = lambda _: None
    notify: Callable[[str], None] = lambda _: None
