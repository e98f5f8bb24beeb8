"""Decide what each file needs, and settle those that need no analysis."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from index.errors import RetrieveError
from index.records.answers import Broadcast, Video
from index.storage.catalogue import move_listings, set_listings
from index.storage.database import Database
from index.storage.videos import (
    File,
    known_content,
    lasting_failure,
    set_broadcast,
    set_recipe,
    video_at,
    video_by_content,
    video_by_id,
)
from index.upkeep.files import add_file, copies
from retrieval.analysis.kits import choose_kit
from retrieval.batch.claims import Claims
from retrieval.batch.hearing import Hearing
from retrieval.batch.recipe import (
    content_of,
    has_left_sidecars,
    lost_speakers,
    remembered,
    same_recipe,
    stamp_of,
    write_recipe,
)
from retrieval.batch.settings import Batch, Outcome, Status
from retrieval.batch.worker import HungError
from retrieval.options import Options
from retrieval.sidecars.catalogues.recorders import from_folders, from_name

if TYPE_CHECKING:
    from index.records.evidence import Evidence
    from retrieval.batch.examining import Examiner


@dataclass(frozen=True)
class Job:
    file: File
    options: Options
    recipe: str
    # The copy to analyse.
    source: Path
    # What to run in place of the usual analysis.
    examine: Examiner | None = None
    # The stored evidence, if it has words or speakers from sidecars that can no longer be read.
    inherits: Evidence | None = None


class Planner:
    def __init__(
        self,
        db: Database,
        paths: Sequence[Path],
        options: Options,
        batch: Batch,
        notify: Callable[[str], None],
    ) -> None:
        self._claims = Claims(db, paths, options, batch.catalogue)
        self._options = self._claims.options([])
        self._db, self._force, self._notify = db, batch.force, notify
        self._upgrade = batch.upgrade
        self._hearing = Hearing(db, self._options, notify)

    def is_known(self, path: Path, stamp: str) -> bool:
        """Whether the file can be planned without reading it."""
        return not self._force and known_content(self._db, path, stamp) is not None

    def identify(self, path: Path, stamp: str) -> File:
        if self._force:
            return File(path, stamp, content_of.__wrapped__(path, stamp))
        if reason := lasting_failure(self._db, path, stamp):
            raise HungError(reason)
        return File(path, stamp, known_content(self._db, path, stamp) or content_of(path, stamp))

    def plan(self, file: File, fresh: bool) -> Job | Outcome:
        """`fresh` says that this batch has just analysed the same content."""
        video = video_by_content(self._db, file.content)
        source, *others = files = self._files(file, video)
        options = replace(self._claims.options(files), copies=tuple(others))
        if video is None or (self._force and not fresh):
            # A file that has changed is most often the same programme, so the choices made for it stand.
            if not self._force and (changed := video_at(self._db, file.path)):
                options = remembered(options, changed.recipe)
            return self._job(file, options, write_recipe(source, options), source, None)
        options = remembered(options, video.recipe)
        recipe = write_recipe(source, options, video.recipe, video.path)
        upgrading = self._upgrade and not fresh and set(video.outdated) - {"speech"}
        if upgrading and (gone := lost_speakers(video.recipe, options)):
            raise RetrieveError(
                f"{file.path}: not upgraded, since its speaker file {gone} has gone. "
                "Give --speakers, or use --force to do without."
            )
        if upgrading or (not fresh and self._needs_other_kit(video)) or not same_recipe(video.recipe, recipe):
            return self._job(file, options, recipe, source, video)
        if not fresh and self._hearing.lacks_words(video, self._upgrade):
            options, recipe = self._hearing.settle(options, recipe, video)
            return Job(file, options, recipe, source, self._hearing.adding_words(video))
        with self._db.writing():
            add_file(self._db, file, video.id)
            set_recipe(self._db, video.id, recipe)
            self.describe(video.id, file.path, Broadcast(), video.path)
            now = video_by_id(self._db, video.id)
        same = Status.UNCHANGED if video.path == file.path else Status.MOVED
        return Outcome(file.path, same if now.path == file.path else Status.COPY, now)

    def describe(self, video: int, path: Path, tagged: Broadcast, was_at: Path | None = None) -> None:
        """The catalogue comes first, then what is already known, then the file's name, tags and folders."""
        known = video_by_id(self._db, video)
        if was_at and was_at != known.path:
            move_listings(self._db, video, was_at, known.path)
        broadcast = known.broadcast.over(from_name(path)).over(tagged).over(from_folders(path))
        if rows := self._claims.listings.get(path):
            set_listings(self._db, path, self._less_the_forgotten(video, rows))
            broadcast = video_by_id(self._db, video).broadcast.over(replace(broadcast, details={}))
        if broadcast != known.broadcast:
            set_broadcast(self._db, video, broadcast)

    def _less_the_forgotten(self, video: int, rows: list[Broadcast]) -> list[Broadcast]:
        if not self._db.value("SELECT 1 FROM forgotten"):
            return rows
        from index.corrections.cells import screen_broadcast
        from retrieval.names.familiarity import usage_of

        return [screen_broadcast(self._db, video, row, usage_of) for row in rows]

    def _job(self, file: File, options: Options, recipe: str, source: Path, earlier: Video | None) -> Job:
        options, recipe = self._hearing.settle(replace(options, kit=self._kit.kit), recipe, earlier)
        job = Job(file, options, recipe, source, self._hearing.keeping_words(earlier, options))
        if not (earlier and has_left_sidecars(recipe)):
            return job
        from index.storage.serialisation import load_analysis

        return replace(job, inherits=load_analysis(self._db, earlier)[0])

    def _files(self, file: File, video: Video | None) -> list[Path]:
        """The copies that still hold the content, the video's own first."""
        known = copies(self._db, video.id) if video else {}
        files = {
            file.path,
            *(path for path in known if path != file.path and _is_as_it_was(path, known[path])),
        }
        return sorted(files, key=lambda path: (not video or path != video.path, path))

    def _needs_other_kit(self, video: Video) -> bool:
        # Videos of the neural kit need no models to be left alone.
        if video.kit == self._options.kit or (video.kit, self._options.kit) == ("neural", "auto"):
            return False
        return video.kit != self._kit.kit

    @cached_property
    def _kit(self) -> Options:
        neural = bool(self._db.value("SELECT 1 FROM videos WHERE kit = 'neural'"))
        try:
            return choose_kit(self._options, neural, self._notify)
        except RetrieveError as error:
            raise NoKitError(str(error)) from error


class NoKitError(RetrieveError):
    """No file can be analysed, so the batch stops."""


def _is_as_it_was(path: Path, stamp: str) -> bool:
    try:
        return stamp_of(path)[1] == stamp
    except RetrieveError:
        return False
