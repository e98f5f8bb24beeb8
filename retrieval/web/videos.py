"""Routes that describe videos from what the library holds, whether or not their files are there."""

from collections import defaultdict

from fastapi import APIRouter
from pydantic import BaseModel, Field

from retrieval.api import Role
from retrieval.exports.documents.owners import speaker_names
from retrieval.exports.documents.transcript import utterances
from retrieval.web.analyses import analysis_of
from retrieval.web.parameters import Closed, InScope, OneVideo, Paged, Words
from retrieval.web.playback import present_copy
from retrieval.web.shapes import Page, Person, Quote, Text, Video
from retrieval.web.wording import for_the_page

router = APIRouter(tags=["videos"])


class Listed(Video):
    offline: bool = Field(description="Whether its file has gone or changed.")


class Failure(BaseModel):
    video: Text
    error: Text


class Lane(Person):
    hits: list[tuple[float, float, Role]] = Field(description="Start, end and role, in order of time.")


class Timeline(Video):
    lanes: list[Lane]


class Utterance(Quote):
    person: str | None


@router.get("/videos")
def list_videos(library: Closed, scope: InScope, page: Paged, called: Words = None) -> Page[Listed]:
    """With `called`, those whose file name holds each of its words."""
    wanted = scope, page.fetched, page.offset
    with library:
        found = library.videos_called(called, *wanted) if called else library.videos(*wanted)
        listed = (Listed.of(video, offline=not present_copy(library, video)) for video in found)
        return Page[Listed].of(listed, page.limit)


@router.get("/failures")
def list_failures(library: Closed, page: Paged) -> Page[Failure]:
    """The files that could not be indexed, and why."""
    with library:
        found = library.failures()[page.offset : page.offset + page.fetched]
    failures = (Failure(video=str(each.path), error=for_the_page(each.reason, each.path)) for each in found)
    return Page[Failure].of(failures, page.limit)


@router.get("/videos/{video}")
def get_timeline(library: Closed, video: OneVideo) -> Timeline:
    """A video with a lane for each person, longest on screen first."""
    stretches = defaultdict(list)
    with library:
        for hit in library.hits_in(video):
            stretches[hit.person].append((hit.span.start, hit.span.end, hit.role))
        lanes = [Lane.of(library, each, hits=stretches[each.id]) for each in library.people_in([video])]
    return Timeline.of(video, lanes=lanes)


@router.get("/videos/{video}/transcript")
def get_transcript(library: Closed, video: OneVideo) -> list[Utterance]:
    """Its subtitles or recognised words, in order of time, each with its speaker."""
    analysis = analysis_of(library, video)
    ids = {name: person for person, name in speaker_names(analysis.hits).items()}
    return [
        Utterance(start=span.start, end=span.end, text=text, person=ids.get(speaker))
        for span, speaker, text in utterances(analysis)
    ]
