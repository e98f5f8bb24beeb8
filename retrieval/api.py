"""The Python API: what the commands do. Anything that needs numpy is imported only where it is used."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from index.errors import RetrieveError
from index.identity import people
from index.identity.people import NobodyFound
from index.query import browsing, pictures
from index.query.ranking import list_people
from index.query.scope import Scope, list_videos, narrowed
from index.query.search import Order, Query, search, video_hits
from index.records.analysis import Analysis
from index.records.answers import (
    Broadcast,
    Edit,
    Failure,
    Hit,
    Person,
    Reason,
    Role,
    Suggestions,
    Video,
)
from index.storage import videos
from index.storage.database import FILE_NAME, Database, connect
from index.upkeep import files
from retrieval.batch.settings import Batch, Hooks, Outcome, Status
from retrieval.exports.formats import Progress, write_hits, write_video
from retrieval.options import Options

if TYPE_CHECKING:
    from index.upkeep.checking import Checkup

__all__ = [
    "Analysis", "Batch", "Broadcast", "Edit", "Failure", "Hit", "Hooks", "Library", "NobodyFound", "Options",
    "Order", "Outcome", "Person", "Query", "Reason", "RetrieveError", "Role", "Scope", "Status",
    "Suggestions", "Video",
]  # fmt: skip

_EVERYTHING, _EVERYWHERE, _DEFAULTS, _ALL_CORES, _QUIET = Query(), Scope(), Options(), Batch(), Hooks()


class Library:
    """One archive's index, for use from one thread. `who` is always a name or a person's id."""

    def __init__(self, folder: Path | str | None = None) -> None:
        if not (folder := folder or os.environ.get("RETRIEVE_LIBRARY")):
            import platformdirs

            folder = platformdirs.user_data_dir("retrieve", appauthor=False)
        self.folder = Path(folder).expanduser().absolute()
        self._connection: Database | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @property
    def exists(self) -> bool:
        """Only `index` and `enroll` create a library. Until then it reads as empty."""
        return os.path.exists(self.folder / FILE_NAME)  # noqa: PTH110 - Path.exists raises if access is denied

    def index(
        self,
        paths: Iterable[Path | str],
        options: Options = _DEFAULTS,
        batch: Batch = _ALL_CORES,
        hooks: Hooks = _QUIET,
    ) -> list[Outcome]:
        """Analyse whatever is new or changed in these files and folders. A file that fails raises nothing."""
        from retrieval.batch.indexing import index_paths

        return index_paths(self._db(create=True), map(Path, paths), options, batch, hooks)

    def query(self, who: str | None = None, query: Query = _EVERYTHING) -> list[Hit]:
        """The hits of everyone who answers to `who`, or of anybody. Raises NobodyFound with names to try."""
        with self._reading() as db:
            return search(db, None if who is None else dict.fromkeys(people.find_people(db, who)), query)

    def query_by_example(
        self,
        face: Path | None = None,
        voice: Path | None = None,
        query: Query = _EVERYTHING,
        options: Options = _DEFAULTS,
    ) -> list[Hit]:
        """The hits of whoever is in a photo, a voice clip or both. A stranger has none."""
        from index.identity.linking import people_like
        from retrieval.enrolment.examples import describe_photo, describe_voice

        examples = ((describe_photo, face), (describe_voice, voice))
        embeddings = [describe(path, options) for describe, path in examples if path]
        with self._reading() as db:
            return search(db, people_like(db, embeddings), query)

    def people(
        self, scope: Scope = _EVERYWHERE, named: bool | None = None, limit: int | None = None, offset: int = 0
    ) -> list[Person]:
        """Longest on screen first, with their time within the scope."""
        with self._reading() as db:
            return list_people(db, narrowed(db, scope), named, limit, offset)

    def people_in(self, shown: Iterable[Video]) -> list[Person]:
        """The same, within these videos."""
        with self._reading() as db:
            return list_people(db, [video.id for video in shown])

    def person(self, who: str) -> Person:
        with self._reading() as db:
            return people.person_by_id(db, people.find_person(db, who))

    def suggestions(self, who: str) -> Suggestions:
        from index.identity.linking import suggest

        with self._reading() as db:
            return suggest(db, people.find_person(db, who))

    def portrait(self, who: str) -> bytes | None:
        """A JPEG of their face."""
        with self._reading() as db:
            return pictures.portrait(db, people.find_person(db, who))

    def thumbnail(self, video: Video, shot: int) -> bytes | None:
        """A JPEG of a shot."""
        with self._reading() as db:
            return pictures.thumbnail(db, video.id, shot)

    def videos(self, scope: Scope = _EVERYWHERE, limit: int | None = None, offset: int = 0) -> list[Video]:
        with self._reading() as db:
            return list_videos(db, scope, limit, offset)

    def failures(self) -> list[Failure]:
        with self._reading() as db:
            return videos.list_failures(db)

    def video(self, which: Path | str | int) -> Video:
        """A video by its path, its file name or its id."""
        with self._reading() as db:
            return (
                videos.video_by_id(db, which)
                if isinstance(which, int)
                else videos.find_video(db, Path(which))
            )

    def analysis(self, video: Video) -> Analysis:
        from index.storage.serialisation import load_analysis

        with self._reading() as db:
            return Analysis(video, *load_analysis(db, video), video_hits(db, video.id))

    def export_hits(
        self, hits: Sequence[Hit], path: Path | str, force: bool = False, progress: Progress = None
    ) -> None:
        """Write .edl, .otio, .mp4, .html, .json or .csv. Only `force` replaces a file, and never a video."""
        write_hits(self._db(), hits, Path(path).expanduser(), force, progress)

    def export_video(
        self, video: Video, path: Path | str, force: bool = False, progress: Progress = None
    ) -> None:
        """Write .rttm, .vtt, .eaf, .json or .mp4, by the same rules."""
        write_video(self._db(), self.analysis(video), Path(path).expanduser(), force, progress)

    def hits_in(self, video: Video) -> list[Hit]:
        with self._reading() as db:
            return video_hits(db, video.id)

    def people_in_photo(self, photo: Path, options: Options = _DEFAULTS) -> list[Person]:
        from index.identity.linking import people_like
        from retrieval.enrolment.examples import describe_photo

        face = describe_photo(photo, options)
        with self._reading() as db:
            return [people.person_by_id(db, person) for person in people_like(db, [face])]

    def overview(self) -> browsing.Overview:
        with self._reading() as db:
            return browsing.overview(db)

    def completions(self, typed: str, limit: int) -> list[Person]:
        with self._reading() as db:
            return browsing.complete(db, typed, limit)

    def readings(self, who: str, limit: int) -> list[browsing.NameSource]:
        with self._reading() as db:
            return browsing.readings(db, people.find_person(db, who), limit)

    def poster(self, video: Video, time: float | None = None) -> bytes | None:
        with self._reading() as db:
            return pictures.poster(db, video.id, time)

    def copies(self, video: Video) -> dict[Path, str]:
        with self._reading() as db:
            return files.copies(db, video.id)

    def enroll(
        self, cast: Mapping[str, Sequence[Path]], options: Options = _DEFAULTS
    ) -> tuple[list[Person], list[Failure]]:
        """Name people from their photos and voice clips. Returns them, and the files that were unusable."""
        from index.corrections.edits import enroll_people
        from retrieval.enrolment.cast import describe_cast

        embeddings, failures = describe_cast(cast, options)
        if not embeddings:
            return [], failures
        with self._writing(create=True) as db:
            return [people.person_by_id(db, person) for person in enroll_people(db, embeddings)], failures

    def name(self, who: str, name: str, aliases: Sequence[str] = ()) -> Person:
        from index.corrections.edits import name_person

        with self._writing() as db:
            name_person(db, person := people.find_person(db, who), name, aliases)
            return people.person_by_id(db, person)

    def merge(self, who: str, *others: str) -> Person:
        """Make one person of several. A name given alone stands for everyone who carries it."""
        from index.corrections.edits import merge_people

        with self._writing() as db:
            ids = (
                [people.find_person(db, each) for each in (who, *others)]
                if others
                else people.find_people(db, who)
            )
            return people.person_by_id(db, merge_people(db, ids))

    def split(self, who: str, parts: Iterable[Video | Hit]) -> Person:
        """Say that these hits, or whoever they are in these videos, are someone else. Returns that person."""
        from index.corrections.edits import split_person

        parts = list(parts)
        whole = [part.id for part in parts if isinstance(part, Video)]
        hits = [(part.video.id, part.number) for part in parts if isinstance(part, Hit)]
        with self._writing() as db:
            return people.person_by_id(db, split_person(db, people.find_person(db, who), whole, hits))

    def undo(self) -> Edit:
        from index.corrections.edits import undo_edit

        with self._writing() as db:
            return undo_edit(db)

    def edits(self) -> list[Edit]:
        from index.corrections.edits import list_edits

        with self._reading() as db:
            return list_edits(db)

    def forget(self, who: str) -> None:
        """Erase a person for good."""
        from index.corrections.forgetting import forget_person, shred

        with self._writing() as db:
            forget_person(db, people.find_person(db, who))
        shred(db)

    def remove(self, paths: Iterable[Path | str]) -> None:
        """Take videos, or the records of their failure, out of the library. Their files are not touched."""
        with self._writing() as db:
            files.remove_paths(db, map(Path, paths))

    def relink(self, hooks: Hooks = _QUIET) -> None:
        """Work out roles, names and people again from the stored evidence. Edits and erasures stand."""
        from retrieval.batch.relinking import relink

        relink(self._db(), hooks.progress)

    def check(self) -> Checkup:
        """Verify the library and rebuild its FAISS files."""
        from index.corrections.forgetting import shred
        from index.storage.vectors import rebuild_files
        from index.upkeep.checking import check_library

        if not self.exists:
            raise RetrieveError(f"{self.folder}: there is no library here.")
        with self._reading() as db:
            checkup = check_library(db)
        shred(db)
        with self._writing() as db:
            rebuild_files(db)
        return checkup

    def _db(self, create: bool = False) -> Database:
        # Until the file exists, the connection is to an empty stand-in.
        if self._connection is None or self._connection.is_stand_in:
            self.close()
            self._connection = connect(self.folder, create)
        return self._connection

    @contextmanager
    def _reading(self) -> Iterator[Database]:
        with (db := self._db()).reading():
            yield db

    @contextmanager
    def _writing(self, create: bool = False) -> Iterator[Database]:
        with (db := self._db(create)).writing():
            yield db
