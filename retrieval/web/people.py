"""Routes that find and describe people."""

from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Annotated, Self

from fastapi import APIRouter, Body, Request
from pydantic import BaseModel

from index.query import browsing
from retrieval.api import RetrieveError
from retrieval.web.parameters import Closed, InScope, Paged, Words
from retrieval.web.shapes import Page, Person, Video

# As many as are taken in at a glance.
MOST_COMPLETIONS, MOST_READINGS = 7, 3

router = APIRouter(tags=["people"])
# The face models are loaded once and serve one thread at a time.
_describing = Lock()


class NameSource(BaseModel):
    name: str
    source: str
    video: Video | None
    time: float | None
    confidence: float | None

    @classmethod
    def of(cls, reading: browsing.NameSource) -> Self:
        video = Video.of(reading.video) if reading.video else None
        return cls.model_validate(vars(reading) | {"video": video})


class Profile(Person):
    readings: list[NameSource]


class Suggestions(BaseModel):
    names: list[str]
    merges: list[Person]


@router.get("/library")
def overview(library: Closed) -> browsing.Overview:
    """How much is indexed, and from which channels."""
    with library:
        return library.overview()


@router.get("/people")
def list_people(library: Closed, scope: InScope, page: Paged, named: bool | None = None) -> Page[Person]:
    """Longest on screen first, as `retrieve people` lists them."""
    with library:
        found = library.people(scope, named, page.fetched, page.offset, fleeting=False)
    return Page[Person].of(map(Person.of, found), page.limit)


@router.get("/completions")
def complete(library: Closed, typed: Words = None) -> list[Person]:
    """People whose name or alias starts with what has been typed, in any word order."""
    with library:
        return list(map(Person.of, library.completions(typed or "", MOST_COMPLETIONS)))


@router.post("/photo")
def search_by_photo(
    library: Closed, request: Request, photo: Annotated[bytes, Body(media_type="application/octet-stream")]
) -> list[Person]:
    """Whoever is in the photo, as `retrieve query --face` decides. The photo is not kept."""
    with library, _describing, TemporaryDirectory() as folder:
        path = Path(folder, "photo")
        path.write_bytes(photo)
        try:
            return list(map(Person.of, library.people_in_photo(path, request.app.state.options)))
        except RetrieveError as error:
            raise RetrieveError(str(error).replace(str(path), "This photo")) from error


@router.get("/people/{who}")
def get_person(library: Closed, who: str) -> Profile:
    """A person, by id or name, with the evidence for their name."""
    with library:
        person, readings = library.person(who), library.readings(who, MOST_READINGS)
    return Profile(**dict(Person.of(person)), readings=list(map(NameSource.of, readings)))


@router.get("/people/{who}/suggestions")
def suggest(library: Closed, who: str) -> Suggestions:
    """What they might be called and who else they might be, likeliest first."""
    with library:
        found = library.suggestions(who)
    return Suggestions(names=list(found.names), merges=list(map(Person.of, found.merges)))
