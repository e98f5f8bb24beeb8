"""Routes with which a user says who is who. Each edit goes into the same log as the commands' do.

A request may carry what its author saw, as the API gave it. If that no longer holds, the answer is 409.
"""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from index.corrections.conflicts import SeenEdit, SeenHit, SeenPerson
from retrieval import api
from retrieval.web.parameters import LARGEST, MOST_PER_PAGE, Closed
from retrieval.web.shapes import Edit, Person

Number = Annotated[int, Field(ge=0, le=LARGEST)]

router = APIRouter(tags=["edits"])


class Change(BaseModel):
    seen: list[SeenPerson] = Field([], max_length=MOST_PER_PAGE, description="The people, as they were seen.")


class Naming(Change):
    """What is left out stays as it is. An empty description or id clears it."""

    name: str | None = None
    aliases: list[str] = []
    remove_aliases: list[str] = []
    description: str | None = None
    authority: str | None = None


class Ignoring(Change):
    others: list[str] = Field([], max_length=MOST_PER_PAGE)


class Merging(Change):
    others: list[str] = Field(min_length=1, max_length=MOST_PER_PAGE)


class Splitting(Change):
    video_id: Number
    number: Number | None = Field(None, description="Only the hit with this number.")
    start: float | None = Field(None, description="With `end` and `role`, the hit as it was seen.")
    end: float = 0
    role: api.Role = api.Role.SPEAKING

    def seen_hits(self, who: str) -> list[SeenHit]:
        if self.number is None or self.start is None:
            return []
        return [SeenHit(who, self.video_id, self.number, self.start, self.end, self.role)]

    def hits(self, library: api.Library) -> list[api.Hit]:
        return [hit for hit in library.hits_in(library.video(self.video_id)) if hit.number == self.number]


class Recasting(Splitting):
    number: Number
    to: api.Role


class Edited(Person):
    edit: Edit


@router.post("/people/{who}/name")
def name_person(library: Closed, who: str, said: Naming) -> Edited:
    return _edit(library, said, lambda: library.name(who, **said.model_dump(exclude={"seen"})))


@router.post("/people/{who}/unname")
def unname_person(library: Closed, who: str, said: Change) -> Edited:
    """Take off a wrong name, with its aliases, description and id."""
    return _edit(library, said, lambda: library.unname(who))


@router.post("/people/{who}/ignore")
def ignore_people(library: Closed, who: str, said: Ignoring) -> Edited:
    """Hide people who are nobody, in later videos too."""
    return _edit(library, said, lambda: library.ignore(who, *said.others)[0])


@router.post("/people/{who}/unignore")
def unignore_person(library: Closed, who: str, said: Change) -> Edited:
    return _edit(library, said, lambda: library.unignore(who)[0])


@router.post("/people/{who}/merge")
def merge_people(library: Closed, who: str, said: Merging) -> Edited:
    """The person in the path keeps their id and name."""
    return _edit(library, said, lambda: library.merge(who, *said.others))


@router.post("/people/{who}/split")
def split_person(library: Closed, who: str, said: Splitting) -> Edited:
    """Say that in this video, or in one hit, it is someone else. Answers with that new person."""

    def split() -> api.Person:
        whole = said.number is None
        return library.split(who, [library.video(said.video_id)] if whole else said.hits(library))

    return _edit(library, said, split)


@router.post("/people/{who}/role")
def correct_role(library: Closed, who: str, said: Recasting) -> Edited:
    """Say which role they have in one hit."""
    return _edit(library, said, lambda: library.role(who, said.to, said.hits(library)))


@router.post("/undo")
def undo(
    library: Closed,
    edit: Annotated[Number | None, Body(description="The edit's number. By default, the latest.")] = None,
    made: Annotated[str | None, Body(description="Its time. Refuses if later edits build on it.")] = None,
) -> Edit:
    """Take back an edit, and answer with it."""
    with library, library.provided(*[SeenEdit(edit, made)] if edit and made else []):
        return Edit.of(library.undo(edit))


def _edit(library: api.Library, said: Change, change: Callable[[], api.Person]) -> Edited:
    hits = said.seen_hits(said.seen[0].person) if isinstance(said, Splitting) and said.seen else []
    with library, library.provided(*said.seen, *hits):
        person = change()
        assert library.last_edit
        return Edited.of(library, person, edit=Edit.of(library.last_edit))
