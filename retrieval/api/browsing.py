"""The methods that the web page needs besides searching. They only read."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from index.identity.people import person_by_id
from index.query import appearances, browsing, pictures
from index.query.question import ignored_people
from index.query.scope import Scope, narrowed
from index.records.answers import Person, Video
from index.storage.videos import videos_by_id
from retrieval.api.searching import Searching
from retrieval.options import Options

if TYPE_CHECKING:
    from index.query.sources import Source

_EVERYWHERE, _DEFAULTS = Scope(), Options()


@dataclass(frozen=True)
class PhotoFace:
    """One face in a photo. Its people come likeliest first, each with the probability that it is theirs."""

    jpeg: bytes
    matches: list[tuple[Person, float]]
    # Those who resemble it too little to be sure.
    near: list[tuple[Person, float]]


class Browsing(Searching):
    def faces_in_photo(self, photo: Path, most: int, options: Options = _DEFAULTS) -> list[PhotoFace]:
        """The largest faces, from left to right."""
        from index.identity.linking import SUGGESTION_LOG_ODDS, people_like
        from retrieval.enrolment.examples import describe_faces

        faces, found = describe_faces(photo, options, most), []
        with self._reading() as db:
            hidden = set(ignored_people(db))
            for jpeg, embedding in faces:
                found.append(face := PhotoFace(jpeg, [], []))
                sure = people_like(db, [embedding])
                for person, why in people_like(db, [embedding], SUGGESTION_LOG_ODDS).items():
                    if person not in hidden:
                        among = face.matches if person in sure else face.near
                        among.append((person_by_id(db, person), why.confidence or 0.0))
        return found

    def videos_called(
        self, typed: str, scope: Scope = _EVERYWHERE, limit: int | None = None, offset: int = 0
    ) -> list[Video]:
        """Those whose file name holds each of the typed words."""
        with self._reading() as db:
            return videos_by_id(db, browsing.videos_called(db, typed, narrowed(db, scope)), limit, offset)

    def within(self, person: Person, scope: Scope) -> Person:
        """With only their time within the scope."""
        with self._reading() as db:
            return appearances.within(db, person, narrowed(db, scope))

    def years(self, person: Person, scope: Scope = _EVERYWHERE) -> list[appearances.Year]:
        with self._reading() as db:
            return appearances.years(db, person.number, narrowed(db, scope))

    def company(self, person: Person, limit: int, scope: Scope = _EVERYWHERE) -> list[appearances.Companion]:
        """Whoever shares most shots with them."""
        with self._reading() as db:
            return appearances.company(db, person.number, narrowed(db, scope), limit)

    def source_of(self, person: Person, suggested: str) -> Source | None:
        """The caption or the words behind a name that is suggested for them."""
        from index.query.sources import source_of

        with self._reading() as db:
            return source_of(db, person.number, suggested)

    def closeup(self, video: Video, number: int) -> bytes | None:
        """A JPEG of the face in one hit."""
        with self._reading() as db:
            return pictures.closeup(db, video.id, number)
