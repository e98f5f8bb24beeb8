"""The API's answers. They have the fields of the commands' JSON, and the ids that routes take."""

from base64 import b64encode
from collections.abc import Iterable
from typing import Annotated, Generic, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, Field

from retrieval import api
from retrieval.exports.fields import edit_fields, hit_fields, person_fields, video_fields

Item = TypeVar("Item")
# A file's name need not be valid Unicode, but JSON must be.
Text = Annotated[str, BeforeValidator(lambda text: str(text).encode(errors="replace").decode())]


def data_address(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"


class Problem(BaseModel):
    detail: Text
    choices: list[str] = Field([], description="Names or ids to try instead.")


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    more: bool

    @classmethod
    def of(cls, fetched: Iterable[Item], limit: int) -> Self:
        items = list(fetched)
        return cls(items=items[:limit], more=len(items) > limit)


class Person(BaseModel):
    person: str
    name: str | None
    aliases: list[str]
    description: str | None
    authority: str | None
    videos: int
    screen_seconds: float
    speaking_seconds: float
    ignored: bool
    revision: int = Field(description="Changes whenever a user says who they are.")

    @classmethod
    def of(cls, library: api.Library, person: api.Person, **more: object) -> Self:
        state = {"ignored": person.ignored, "revision": library.revision(person)}
        return cls.model_validate(person_fields(person) | state | more)


class Broadcast(BaseModel):
    video: Text
    video_id: int
    date: str | None
    channel: Text | None
    programme: Text | None
    catalogue: dict[str, Text] = {}
    width: int = Field(description="0 if there is no picture.")
    height: int


class Video(Broadcast):
    kit: str
    seconds: float
    lost: list[tuple[float, float]] = Field(description="Stretches that could not be decoded.")

    @classmethod
    def of(cls, video: api.Video, **more: object) -> Self:
        own = {"video_id": video.id, "width": video.width, "height": video.height}
        return cls.model_validate(video_fields(video) | own | more)


class Reason(BaseModel):
    cue: str
    video: Text | None
    time: float | None
    confidence: float | None = None


class Quote(BaseModel):
    start: float
    end: float
    text: Text


class Hit(Broadcast):
    person: str | None = Field(description="Null for words with no voice, and text with nobody on screen.")
    name: str | None
    authority: str | None
    number: int = Field(description="Unique within the video, until it is analysed again.")
    shot: int
    start: float
    end: float
    role: api.Role | None
    score: float
    box: tuple[float, float, float, float] | None = Field(description="x, y, width, height in 0..1.")
    evidence: list[Reason]
    timecode: str | None
    still: bool
    says: str | None = None
    shows: str | None = None
    quotes: list[Quote] = []
    lost: list[tuple[float, float]] = Field(description="Stretches of the video that could not be decoded.")

    @classmethod
    def of(cls, hit: api.Hit) -> Self:
        video = hit.video
        own = {"video_id": video.id, "width": video.width, "height": video.height}
        lost = [(span.start, span.end) for span in video.lost]
        return cls.model_validate(
            hit_fields(hit) | own | {"number": hit.number, "shows": hit.shows, "lost": lost}
        )


class Edit(BaseModel):
    edit: int
    kind: str
    made: str
    person: str | None
    names: list[str]
    detail: Text | None

    @classmethod
    def of(cls, edit: api.Edit) -> Self:
        return cls(**edit_fields(edit))
