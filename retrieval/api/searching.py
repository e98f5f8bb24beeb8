"""The methods that only read."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from index.identity import people
from index.query import browsing, pictures
from index.query.finding import UnknownName, find_person, match_people
from index.query.question import Query, Sought, ignored_people
from index.query.ranking import Listed, fleeting_people, list_people
from index.query.scope import Scope, list_videos, narrowed
from index.query.search import search, video_hits
from index.records.analysis import Analysis
from index.records.answers import (
    Failure,
    Hit,
    Person,
    Sighting,
    Suggestions,
    Video,
)
from index.storage import videos
from index.storage.database import Database
from index.upkeep import files
from retrieval.api.opening import Opening
from retrieval.options import Options

_EVERYTHING, _EVERYWHERE, _DEFAULTS = Query(), Scope(), Options()


class Searching(Opening):
    def query(self, who: str | None = None, query: Query = _EVERYTHING) -> list[Hit]:
        """The hits of everyone who answers to `who`, or of anybody. Raises NobodyFound with names to try."""
        with self._reading() as db:
            return search(db, self._sought(db, who, query.scope), query)

    def advice(self, query: Query) -> list[str]:
        """Lines that may explain why nothing is found: the nearest channels, or videos without words."""
        from index.query.offers import advice

        with self._reading() as db:
            return advice(db, query)

    def query_by_example(
        self,
        face: Path | None = None,
        voice: Path | None = None,
        query: Query = _EVERYTHING,
        options: Options = _DEFAULTS,
    ) -> list[Hit]:
        """The hits of whoever is in a photo, a voice clip or both. A stranger has none."""
        sought = self._like(face, voice, options)
        with self._reading() as db:
            return search(db, sought, query)

    def query_by_gait(self, clip: Path, query: Query = _EVERYTHING) -> list[Hit]:
        """The walks that are most like the one in a clip, best first. They may well be other people's."""
        from index.query.walks import search_walks
        from retrieval.enrolment.walkers import describe_walker

        gait = describe_walker(clip)
        with self._reading() as db:
            return search_walks(db, gait, query)

    def people(
        self,
        scope: Scope = _EVERYWHERE,
        named: bool | None = None,
        limit: int | None = None,
        offset: int = 0,
        fleeting: bool = True,
        ignored: bool = False,
    ) -> list[Person]:
        """Longest on screen first, with their time within the scope. `ignored` lists those in their place."""
        with self._reading() as db:
            return list_people(db, narrowed(db, scope), Listed(named, fleeting, ignored), limit, offset)

    def count_fleeting(self, scope: Scope = _EVERYWHERE) -> int:
        """How many people `fleeting=False` leaves out."""
        with self._reading() as db:
            return len(fleeting_people(db, narrowed(db, scope)))

    def sightings(self, whom: Iterable[Person], scope: Scope = _EVERYWHERE) -> dict[str, Sighting]:
        """By id, where to see each of these people."""
        with self._reading() as db:
            return browsing.sightings(db, [each.number for each in whom], narrowed(db, scope))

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

    def _sought(self, db: Database, who: str | None, scope: Scope) -> Sought | None:
        """Only an id finds someone who is ignored."""
        if who is None:
            return None
        try:
            found = match_people(db, who)
        except UnknownName as error:
            from index.query.offers import with_offers

            raise with_offers(db, who, scope, error) from None
        hidden = set() if people.ID.fullmatch(who.strip()) else set(ignored_people(db))
        return {person: weight for person, weight in found.items() if person not in hidden}

    def _like(self, face: Path | None, voice: Path | None, options: Options) -> Sought:
        from index.identity.linking import people_like
        from retrieval.enrolment.examples import describe_photo, describe_voice

        examples = ((describe_photo, face), (describe_voice, voice))
        embeddings = [describe(path, options) for describe, path in examples if path]
        with self._reading() as db:
            hidden = set(ignored_people(db))
            return {
                person: why for person, why in people_like(db, embeddings).items() if person not in hidden
            }
