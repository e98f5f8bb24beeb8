"""Routes with which a user says who is who. Each edit goes into the same log as the commands' do."""

from typing import Annotated

from fastapi import APIRouter, Body

from retrieval.web.parameters import LARGEST, Closed
from retrieval.web.shapes import Edit, Person

router = APIRouter(tags=["edits"])


@router.post("/people/{who}/name")
def name_person(
    library: Closed, who: str, name: Annotated[str, Body()], aliases: Annotated[tuple[str, ...], Body()] = ()
) -> Person:
    with library:
        return Person.of(library.name(who, name, aliases))


@router.post("/people/{who}/merge")
def merge_people(
    library: Closed, who: str, others: Annotated[list[str], Body(embed=True, min_length=1)]
) -> Person:
    """The person in the path keeps their id and name."""
    with library:
        return Person.of(library.merge(who, *others))


@router.post("/people/{who}/split")
def split_person(
    library: Closed,
    who: str,
    video_id: Annotated[int, Body(ge=0, le=LARGEST)],
    number: Annotated[int | None, Body(description="Only the hit with this number.")] = None,
) -> Person:
    """Say that in this video, or in one hit, it is someone else. Answers with that new person."""
    with library:
        video = library.video(video_id)
        parts = [video] if number is None else [hit for hit in library.hits_in(video) if hit.number == number]
        return Person.of(library.split(who, parts))


@router.post("/undo")
def undo(library: Closed) -> Edit:
    """Take back the latest edit, and answer with it."""
    with library:
        return Edit.of(library.undo())
