"""Decide what each file needs, and settle those that need no analysis."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from index.errors import RetrieveError
from index.records.answers import Broadcast, Video
from index.storage.database import Database
from index.storage.videos import (
    File,
    absolute,
    known_content,
    lasting_failure,
    set_broadcast,
    video_by_content,
    video_by_id,
)
from index.upkeep.files import add_file
from retrieval.analysis.kits import choose_kit
from retrieval.batch.recipe import content_of, lost_speakers, remembered, same_recipe, stamp_of, write_recipe
from retrieval.batch.settings import Batch, Outcome, Status
from retrieval.batch.worker import HungError
from retrieval.options import Options
from retrieval.sidecars.catalogues.catalogue import Catalogue, from_name


@dataclass(frozen=True)
class Job:
    file: File
    options: Options
    recipe: str
    # The copy to analyse.
    source: Path


class Planner:
    def __init__(
        self,
        db: Database,
        paths: Sequence[Path],
        options: Options,
        batch: Batch,
        notify: Callable[[str], None],
    ) -> None:
        # Workers may run in another folder.
        self._options = replace(
            options,
            models=options.models and absolute(options.models),
            pipeline=options.pipeline and absolute(options.pipeline),
            speakers=options.speakers and absolute(options.speakers),
        )
        self._db, self._force, self._notify = db, batch.force, notify
        self._upgrade = batch.upgrade
        self._covered: set[Path] = set()
        if self._options.speakers and paths:
            from retrieval.sidecars.speakers.files import videos_covered

            self._covered = set(videos_covered(self._options.speakers, list(paths)))
        self._catalogue = Catalogue(batch.catalogue) if batch.catalogue else None
        if self._catalogue and (unlisted := [path for path in paths if not self._catalogue.of(path)]):
            others = f" and {len(unlisted) - 1} more" if unlisted[1:] else ""
            notify(f"{batch.catalogue} has no row for {unlisted[0]}{others}.")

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
        options = replace(
            self._options, speakers=self._options.speakers if file.path in self._covered else None
        )
        video = video_by_content(self._db, file.content)
        if video is None or (self._force and not fresh):
            return self._job(file, options, file.path)
        # A copy's sidecars don't count, or two copies would take turns at being analysed.
        source = video.path if self._still_holds(video) else file.path
        options = remembered(options, video.recipe)
        upgrading = self._upgrade and video.outdated
        if upgrading and (gone := lost_speakers(video.recipe, options)):
            raise RetrieveError(
                f"{file.path}: not upgraded, since its speaker file {gone} has gone. "
                "Give --speakers, or use --force to do without."
            )
        if not fresh and (
            upgrading
            or self._needs_other_kit(video)
            or not same_recipe(video.recipe, write_recipe(source, options))
        ):
            return self._job(file, options, source)
        with self._db.writing():
            add_file(self._db, file, video.id)
            self.describe(video.id, file.path, Broadcast())
            now = video_by_id(self._db, video.id)
        same = Status.UNCHANGED if video.path == file.path else Status.MOVED
        return Outcome(file.path, same if now.path == file.path else Status.COPY, now)

    def describe(self, video: int, path: Path, tagged: Broadcast) -> None:
        """The catalogue comes first, then what is already known, then the file's name and its tags."""
        known = video_by_id(self._db, video).broadcast
        listed = (self._catalogue and self._catalogue.of(path)) or Broadcast()
        if (broadcast := listed.over(known).over(from_name(path)).over(tagged)) != known:
            set_broadcast(self._db, video, broadcast)

    def _job(self, file: File, options: Options, source: Path) -> Job:
        return Job(file, replace(options, kit=self._kit.kit), write_recipe(source, options), source)

    def _still_holds(self, video: Video) -> bool:
        try:
            return known_content(self._db, video.path, stamp_of(video.path)[1]) == video.content
        except RetrieveError:
            return False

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
