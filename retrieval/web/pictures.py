"""Routes that give the library's pictures, which need no video file.

A view's pictures come in one answer, since sixty requests take longer than a view may.
"""

from collections.abc import Callable
from typing import Annotated, TypeVar

from fastapi import APIRouter, Query
from pydantic import Field

from retrieval.api import Library, RetrieveError, Video
from retrieval.web.parameters import LARGEST, MOST_PER_PAGE, Closed
from retrieval.web.shapes import data_address

Key = TypeVar("Key")
Several = Annotated[list[Key], Query(max_length=MOST_PER_PAGE)]
VideoId = Annotated[int, Field(ge=0, le=LARGEST)]
VideoAndNumber = Annotated[str, Field(pattern="^[0-9]{1,9}-[0-9]{1,9}$")]
Pictures = Annotated[list[str | None], Field(description="For each, a JPEG as a data: address, or null.")]

router = APIRouter(tags=["pictures"])


@router.get("/portraits")
def portraits(library: Closed, of: Several[str]) -> Pictures:
    """The faces of these people."""
    with library:
        return [_address(library.portrait, who) for who in of]


@router.get("/thumbnails")
def thumbnails(library: Closed, of: Several[VideoAndNumber]) -> Pictures:
    """The thumbnails of these shots. `3-12` is shot 12 of video 3."""
    return _numbered(library, library.thumbnail, of)


@router.get("/closeups")
def closeups(library: Closed, of: Several[VideoAndNumber]) -> Pictures:
    """The faces in these hits. `3-12` is hit 12 of video 3."""
    return _numbered(library, library.closeup, of)


@router.get("/posters")
def posters(library: Closed, of: Several[VideoId], time: float | None = None) -> Pictures:
    """For each video, the thumbnail of the shot at this time, or of one that stands for the whole."""
    with library:
        return [_address(lambda each: library.poster(library.video(each), time), video) for video in of]


def _numbered(library: Library, find: Callable[[Video, int], bytes | None], keys: list[str]) -> Pictures:
    def picture(key: str) -> bytes | None:
        video, number = map(int, key.split("-"))
        return find(library.video(video), number)

    with library:
        return [_address(picture, key) for key in keys]


def _address(find: Callable[[Key], bytes | None], key: Key) -> str | None:
    try:
        jpeg = find(key)
    except RetrieveError:
        return None  # Removed since the list was shown, which should not cost the others their pictures.
    return data_address(jpeg) if jpeg else None
