"""Which of a batch's files the user's catalogue, speaker file and folder of sidecars are about."""

import logging
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from index.errors import RetrieveError
from index.records.answers import Broadcast
from index.storage.database import Database
from index.storage.videos import absolute, all_files, known_content
from retrieval.batch.recipe import content_of, stamp_of
from retrieval.options import Options
from retrieval.sidecars.find import file_key, in_folder
from retrieval.sidecars.text import check_encoding

_log = logging.getLogger(__name__)


class Claims:
    """A name may fit a file from an earlier batch as well, so the library's files are weighed too."""

    def __init__(self, db: Database, paths: Sequence[Path], options: Options, catalogue: Path | None) -> None:
        self._db, self._paths = db, paths
        self._folders = [absolute(file).parent for file in (options.speakers, catalogue) if file]
        # Workers may run in another folder.
        self._options = options = replace(
            options,
            models=options.models and absolute(options.models),
            pipeline=options.pipeline and absolute(options.pipeline),
            speakers=options.speakers and absolute(options.speakers),
            sidecars=options.sidecars and Path(os.path.realpath(options.sidecars)),
        )
        if options.encoding:
            check_encoding(options.encoding)
        self._spoken = self._covered_by(options.speakers) if options.speakers and paths else set()
        self._unclear = self._sharing_sidecars(options.sidecars) if options.sidecars else set()
        self.listings = self._listed_in(catalogue) if catalogue else {}

    def options(self, files: Sequence[Path]) -> Options:
        """The options for a video that has these files, less what is not about it."""
        return replace(
            self._options,
            speakers=self._options.speakers if self._spoken.intersection(files) else None,
            sidecars=None if self._unclear.intersection(files) else self._options.sidecars,
        )

    def _covered_by(self, speakers: Path) -> set[Path]:
        from retrieval.sidecars.speakers.files import videos_covered

        return set(videos_covered(speakers, self._paths, self._options.encoding, self._rivals, self._content))

    def _listed_in(self, catalogue: Path) -> dict[Path, list[Broadcast]]:
        from retrieval.sidecars.catalogues.catalogue import read_catalogue

        listings = read_catalogue(catalogue, self._rivals, self._options.encoding, self._content)
        if unlisted := [path for path in self._paths if path not in listings]:
            others = f" and {len(unlisted) - 1} more" if unlisted[1:] else ""
            _log.warning("%s has no row for %s%s.", catalogue, unlisted[0], others)
        return listings

    def _sharing_sidecars(self, folder: Path) -> set[Path]:
        if not folder.is_dir():
            raise RetrieveError(f"{folder}: no such folder of sidecars.")
        claimants = defaultdict(list)
        for path in self._rivals:
            for sidecar in in_folder(folder, path)[:1]:
                claimants[sidecar].append(path)
        unclear = set()
        for sidecar, paths in claimants.items():
            if len({path.parent for path in paths}) > 1 and len(set(map(self._content, paths))) > 1:
                unclear.update(paths)
                _log.warning(
                    "%s could be for %s or %s, so it is used for neither. Put it in its video's subfolder.",
                    *(sidecar, *paths[:2]),
                )
        return unclear

    @cached_property
    def _rivals(self) -> list[Path]:
        """The batch's files, and their namesakes in the library or beside the file that names them."""
        stems = {file_key(path.stem) for path in self._paths}
        namesakes = [path for path in all_files(self._db) if file_key(path.stem) in stems]
        namesakes += [folder / path.name for folder in self._folders for path in self._paths]
        return list(dict.fromkeys([*self._paths, *filter(os.path.lexists, namesakes)]))

    def _content(self, path: Path) -> str:
        try:
            stamp = stamp_of(path)[1]
            return known_content(self._db, path, stamp) or content_of(path, stamp)
        except RetrieveError:
            return str(path)
