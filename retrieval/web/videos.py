"""Routes that describe videos from what the library holds, whether or not their files are there."""

from collections import defaultdict

from fastapi import APIRouter
from pydantic import BaseModel, Field

from retrieval.api import Role
from retrieval.web.parameters import Closed, InScope, OneVideo, Paged
from retrieval.web.shapes import Page, Person, Text, Video

router = APIRouter(tags=["videos"])


class Failure(BaseModel):
    video: Text
    error: str


class Lane(Person):
    hits: list[tuple[float, float, Role]] = Field(description="Start, end and role, in order of time.")


class Timeline(Video):
    lanes: list[Lane]


@router.get("/videos")
def list_videos(library: Closed, scope: InScope, page: Paged) -> Page[Video]:
    with library:
        found = library.videos(scope, page.fetched, page.offset)
    return Page[Video].of(map(Video.of, found), page.limit)


@router.get("/failures")
def list_failures(library: Closed, page: Paged) -> Page[Failure]:
    """The files that could not be indexed, and why."""
    with library:
        found = library.failures()[page.offset : page.offset + page.fetched]
    return Page[Failure].of((Failure(video=str(each.path), error=each.reason) for each in found), page.limit)


@router.get("/videos/{video}")
def get_timeline(library: Closed, video: OneVideo) -> Timeline:
    """A video with a lane for each person, longest on screen first."""
    with library:
        people, hits = library.people_in([video]), library.hits_in(video)
    stretches = defaultdict(list)
    for hit in hits:
        assert hit.role
        stretches[hit.person].append((hit.span.start, hit.span.end, hit.role))
    lanes = [Lane(**dict(Person.of(person)), hits=stretches[person.id]) for person in people]
    return Timeline(**dict(Video.of(video)), lanes=lanes)
