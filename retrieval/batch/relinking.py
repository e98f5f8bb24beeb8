"""Redo all inference from the stored evidence: each video's programme, then who is who."""

from collections import deque
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from index.storage.database import Database
from index.storage.serialisation import Packed, load_packed
from index.storage.videos import videos_by_id
from index.upkeep.inferring import Inferred, finish_relinking, infer_again, inferred_otherwise, save_inferred
from retrieval.batch.fingerprint import fingerprint
from retrieval.batch.runners import QUEUED_PER_WORKER, LocalRunner, Promise, usable_cores
from retrieval.batch.settings import Hooks
from retrieval.batch.worker import Task
from retrieval.options import Options

# The share of the time that association takes.
ASSOCIATING = 0.85


def relink(db: Database, jobs: int | None, hooks: Hooks) -> None:
    """Each video is one transaction. Those that this code has inferred already are only regrouped."""
    with db.reading():
        left = deque(inferred_otherwise(db, fingerprint()))
    count, running = len(left), deque[tuple[int, Packed, Promise[Inferred]]]()
    with closing(LocalRunner(jobs or usable_cores())) as runner:
        while left or running:
            while left and len(running) < QUEUED_PER_WORKER * runner.slots():
                with db.reading():
                    for video in videos_by_id(db, [left.popleft()], limit=None, offset=0):
                        packed = load_packed(db, video.id)
                        task = Task(partial(_infer, packed), video.path, Options(), patience=0)
                        running.append((video.id, packed, runner.submit(task, lambda _: None)))
            if running:
                number, packed, promise = running.popleft()
                inferred, notices = promise()
                for notice in notices:
                    hooks.notify(notice)
                with db.writing():
                    if load_packed(db, number) == packed:
                        save_inferred(db, number, inferred, fingerprint())
                    else:
                        left.append(number)  # Someone was forgotten meanwhile, or it was indexed again.
            hooks.progress(ASSOCIATING * (1 - (len(left) + len(running)) / count))
    with db.writing():
        finish_relinking(db)
    hooks.progress(1.0)


def _infer(packed: Packed, path: Path, _: Options, __: Callable[[float], None]) -> Inferred:
    from retrieval.association import associate

    return infer_again(associate, packed, path)
