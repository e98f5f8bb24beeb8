"""The methods that only read."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from index.identity import people
from index.query import browsing, pictures
from index.query.finding import find_people, find_person
from index.query.ranking import list_people
from index.query.scope import Scope, list_videos, narrowed
from index.query.search import Query, search, video_hits
from index.records.analysis import Analysis
from index.records.answers import (
    Failure,
    Hit,
    Person,
    Suggestions,
    Video,
)
from index.storage import videos
from index.upkeep import files
from retrieval.api.opening import Opening
from retrieval.options import Options

if TYPE_CHECKING:
    pass

_EVERYTHING, _EVERYWHERE, _DEFAULTS = Query(), Scope(), Options()


class Searching(Opening):
    def query(self, who: str | None = None, query: Query = _EVERYTHING) -> list[Hit]:
        """The hits of everyone who answers to `who`, or of anybody. Raises NobodyFound with names to try."""
        with self._reading() as db:
            return search(db, None if who is None else dict.fromkeys(find_people(db, who)), query)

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
            return people.person_by_id(db, find_person(db, who))

    def suggestions(self, who: str) -> Suggestions:
        from index.identity.linking import suggest

        with self._reading() as db:
            return suggest(db, find_person(db, who))

    def portrait(self, who: str) -> bytes | None:
        """A JPEG of their face."""
        with self._reading() as db:
            return pictures.portrait(db, find_person(db, who))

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
            return browsing.readings(db, find_person(db, who), limit)

    def poster(self, video: Video, time: float | None = None) -> bytes | None:
        with self._reading() as db:
            return pictures.poster(db, video.id, time)

    def copies(self, video: Video) -> dict[Path, str]:
        with self._reading() as db:
            return files.copies(db, video.id)
