"""Routes that find and describe people."""

from typing import Annotated, Self

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from index.query import browsing
from index.query.appearances import COMPANY_VIDEOS, Year
from retrieval import api
from retrieval.web.parameters import MOST_PER_PAGE, Closed, InScope, Paged, Words
from retrieval.web.shapes import Page, Person, Text, Video

# As many as are taken in at a glance.
MOST_COMPLETIONS, MOST_READINGS, MOST_COMPANIONS = 7, 3, 8

router = APIRouter(tags=["people"])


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


class SuggestedName(NameSource):
    end: float
    box: tuple[float, float, float, float] | None = Field(description="Where the caption is.")
    words: Text | None = Field(description="What is said.")


class Suggestions(BaseModel):
    names: list[str]
    sources: list[SuggestedName] = Field(description="Where those names come from.")
    merges: list[Person]


class Companion(Person):
    shots: int


class Appearances(BaseModel):
    years: list[Year]
    company: list[Companion]
    company_videos: int = Field(description="Company is counted in this many of their videos at most.")


@router.get("/people")
def list_people(
    library: Closed,
    scope: InScope,
    page: Paged,
    named: bool | None = None,
    fleeting: bool = False,
    ignored: bool = False,
) -> Page[Person]:
    """Longest on screen first, as `retrieve people` lists them."""
    with library:
        found = library.people(scope, named, page.fetched, page.offset, fleeting, ignored)
        return Page[Person].of((Person.of(library, person) for person in found), page.limit)


@router.get("/completions")
def complete(
    library: Closed,
    typed: Words = None,
    limit: Annotated[int, Query(ge=1, le=MOST_PER_PAGE)] = MOST_COMPLETIONS,
) -> list[Person]:
    """People whose name or alias holds what has been typed, in any word order."""
    with library:
        return [Person.of(library, person) for person in library.completions(typed or "", limit)]


@router.get("/people/{who}")
def get_person(library: Closed, who: str, scope: InScope) -> Profile:
    """A person, by id or name, with their time within the filters and the evidence for their name."""
    with library:
        person = library.within(library.person(who), scope)
        readings = list(map(NameSource.of, library.readings(person.id, MOST_READINGS)))
        return Profile.of(library, person, readings=readings)


@router.get("/people/{who}/suggestions")
def suggest(library: Closed, who: str) -> Suggestions:
    """What they might be called and who else they might be, likeliest first."""
    with library:
        person, found = library.person(who), library.suggestions(who)
        return Suggestions(
            names=list(found.names),
            sources=[source for name in found.names if (source := _source(library, person, name))],
            merges=[Person.of(library, other) for other in found.merges],
        )


@router.get("/people/{who}/appearances")
def appearances(library: Closed, who: str, scope: InScope) -> Appearances:
    """Their time in each year, and whoever shares most shots with them."""
    with library:
        person = library.person(who)
        company = library.company(person, MOST_COMPANIONS, scope)
        return Appearances(
            years=library.years(person, scope),
            company=[Companion.of(library, each.person, shots=each.shots) for each in company],
            company_videos=COMPANY_VIDEOS,
        )


def _source(library: api.Library, person: api.Person, name: str) -> SuggestedName | None:
    if not (found := library.source_of(person, name)):
        return None
    place = {"video": Video.of(found.video), "time": found.span.start, "end": found.span.end}
    return SuggestedName.model_validate(vars(found) | place | {"confidence": found.probability})
