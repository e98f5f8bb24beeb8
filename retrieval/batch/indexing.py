"""Run a batch. Each video is one transaction, so the batch can be stopped at any moment and run again."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from index.errors import RetrieveError
from index.records.answers import Failure
from index.storage.database import Database
from index.storage.videos import clear_failure, list_failures, record_failure, video_by_id
from index.upkeep.files import remove_overwritten
from retrieval.batch.examining import examine, examine_keeping
from retrieval.batch.notices import once_each, relayed
from retrieval.batch.planning import Job, NoKitError, Planner
from retrieval.batch.recipe import stamp_of
from retrieval.batch.runners import (
    QUEUED_PER_WORKER,
    ClusterRunner,
    LocalRunner,
    Promise,
    Runner,
    usable_cores,
)
from retrieval.batch.settings import Batch, Hooks, Outcome, Status
from retrieval.batch.walking import find_media
from retrieval.batch.worker import HungError, Task
from retrieval.options import Options
from retrieval.sidecars.catalogues.recorders import from_tags
from retrieval.sidecars.find import sidecars_of

if TYPE_CHECKING:
    from retrieval.batch.examining import Analysis


@dataclass(frozen=True)
class _Entry:
    path: Path
    size: int
    stamp: str


def index_paths(
    db: Database, paths: Iterable[Path], options: Options, batch: Batch, hooks: Hooks
) -> list[Outcome]:
    """Bring the library up to date with these files and folders, and say what became of each file."""
    hooks = replace(hooks, notify=once_each(hooks.notify))
    run = _Run(db, batch, hooks)
    with relayed(hooks.notify):
        entries = run.gather(paths)
        planner = Planner(db, [entry.path for entry in entries], options, batch, hooks.notify)
        if waiting := run.recheck(planner, entries):
            runner = ClusterRunner(batch.cluster, hooks.notify) if batch.cluster else LocalRunner(run.cores)
            with closing(runner):
                run.analyse(planner, runner, waiting)
        with db.writing():
            remove_overwritten(db)
            if indexed := sum(outcome.status is Status.INDEXED for outcome in run.outcomes):
                from index.identity.linking import finish_batch

                finish_batch(db, indexed)
            for failure in list_failures(db):
                if not os.path.lexists(failure.path):
                    clear_failure(db, failure.path)
    return run.outcomes


class _Run:
    def __init__(self, db: Database, batch: Batch, hooks: Hooks) -> None:
        self._db, self._batch, self._hooks = db, batch, hooks
        self.cores = batch.jobs or usable_cores()
        self.outcomes: list[Outcome] = []
        # Progress is counted in bytes, since a file's length is not known before it is opened.
        self._bytes = self._bytes_left = 1
        self._bytes_read: dict[Path, float] = {}
        self._analysed: set[str] = set()

    def gather(self, paths: Iterable[Path]) -> list[_Entry]:
        entries = []
        for found in dict.fromkeys(find_media(paths)):
            if isinstance(found, Failure):
                self._finish(Outcome(found.path, Status.FAILED, reason=found.reason))
                continue
            with self._attempt(found):
                entries.append(_Entry(found, *stamp_of(found)))
        return entries

    def recheck(self, planner: Planner, entries: list[_Entry]) -> list[_Entry]:
        """Settle the files that are already known. Returns those that have to be read."""
        waiting = []
        for entry in entries:
            if not planner.is_known(entry.path, entry.stamp) or self._plan(planner, entry):
                waiting.append(entry)
        # Largest first, so that all cores finish together. Of two copies, the one with sidecars leads.
        return sorted(waiting, key=lambda e: (-e.size, not sidecars_of(e.path), e.path.is_symlink(), e.path))

    def analyse(self, planner: Planner, runner: Runner, entries: list[_Entry]) -> None:
        self._bytes = self._bytes_left = sum(entry.size for entry in entries) or 1
        running: deque[tuple[_Entry, Job, Promise[Analysis]]] = deque()
        for entry in entries:
            job = self._plan(planner, entry)
            # A copy waits for its original, and then needs no analysis.
            while job and any(job.file.content == other.file.content for _, other, _ in running):
                self._write(planner, *running.popleft())
                job = self._plan(planner, entry)
            if job:
                task = self._task(job, entry.size)
                running.append((entry, job, runner.submit(task, partial(self._advance, entry))))
            else:
                self._leave(entry)
            while running and len(running) >= QUEUED_PER_WORKER * runner.slots():
                self._write(planner, *running.popleft())
        while running:
            self._write(planner, *running.popleft())

    def _plan(self, planner: Planner, entry: _Entry) -> Job | None:
        planned: Job | Outcome | None = None
        with self._attempt(entry.path, entry.stamp):
            file = planner.identify(entry.path, entry.stamp)
            planned = planner.plan(file, fresh=file.content in self._analysed)
        if isinstance(planned, Outcome):
            self._finish(planned)
        return planned if isinstance(planned, Job) else None

    def _task(self, job: Job, size: int) -> Task[Analysis]:
        # A file that is most of the work gets most of the cores. On a cluster each task has one.
        share = 1 if self._batch.cluster else max(1, round(self.cores * size / max(1, self._bytes_left)))
        options = replace(job.options, threads=job.options.threads or share)
        patience = 0 if options.diarizer == "pyannote" else self._batch.timeout
        work = job.examine or examine
        if job.inherits:
            work = partial(examine_keeping, work, job.inherits)
        return Task(work, job.source, options, patience)

    def _write(self, planner: Planner, entry: _Entry, job: Job, promise: Promise[Analysis]) -> None:
        # Imported and loaded while the workers are busy, and not at all for an archive that is up to date.
        from index.corrections.erasing.traces import load_erasures
        from index.storage.vectors import load_files, update_files
        from index.upkeep.inferring import note_inferred
        from index.upkeep.storing import store
        from retrieval.batch.fingerprint import fingerprint
        from retrieval.names.familiarity import usage_of

        with self._db.reading():
            load_files(self._db)
        analysis = None
        with self._attempt(entry.path, entry.stamp):
            result, notices = promise()
            for notice in notices:
                self._hooks.notify(notice)
            if stamp_of(entry.path)[1] != entry.stamp:
                raise RetrieveError(f"{entry.path}: changed while it was read. Index it once it is complete.")
            analysis = result
        if analysis:
            with self._db.writing():
                update_files(self._db)
                describe = partial(
                    planner.describe, path=entry.path, tagged=from_tags(analysis[0].recording.tags)
                )
                video = store(self._db, job.file, job.recipe, *analysis, usage_of, describe)
                if not load_erasures(self._db, job.file.content):
                    note_inferred(self._db, video, fingerprint())
                outcome = Outcome(entry.path, Status.INDEXED, video_by_id(self._db, video))
            self._analysed.add(job.file.content)
            self._finish(outcome)
        self._leave(entry)

    @contextmanager
    def _attempt(self, path: Path, stamp: str | None = None) -> Iterator[None]:
        """Trouble with one file is recorded, and the batch goes on."""
        try:
            yield
        except NoKitError:
            raise
        except RetrieveError as error:
            if os.path.lexists(path):
                with self._db.writing():
                    lasting = stamp if isinstance(error, HungError) else None
                    record_failure(self._db, Failure(path, str(error)), lasting)
            self._finish(Outcome(path, Status.FAILED, reason=str(error)))

    def _finish(self, outcome: Outcome) -> None:
        self.outcomes.append(outcome)
        self._hooks.finished(outcome)

    def _advance(self, entry: _Entry, share: float) -> None:
        self._bytes_read[entry.path] = share * entry.size
        self._hooks.progress(
            min(1.0, 1 - (self._bytes_left - sum(self._bytes_read.copy().values())) / self._bytes)
        )

    def _leave(self, entry: _Entry) -> None:
        self._bytes_left -= entry.size
        self._advance(entry, 0.0)
        del self._bytes_read[entry.path]
