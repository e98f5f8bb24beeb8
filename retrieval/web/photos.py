"""Routes that find people from a photo, which is not kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Annotated

from fastapi import APIRouter, Body, Request
from pydantic import BaseModel, Field

from retrieval.api import RetrieveError
from retrieval.web.parameters import Closed
from retrieval.web.shapes import Person, data_address

# Each face is a search of the library, and the rest of a crowd are too small to find.
MOST_FACES, MOST_NEAR = 12, 6

Photo = Annotated[bytes, Body(media_type="application/octet-stream")]

router = APIRouter(tags=["people"])
# The face models are loaded once and serve one thread at a time.
_describing = Lock()


class Match(Person):
    confidence: float


class PhotoFace(BaseModel):
    picture: str = Field(description="A JPEG as a data: address.")
    matches: list[Match]
    near: list[Match] = Field(description="People who resemble it too little to be sure.")


@router.post("/photo")
def search_by_photo(library: Closed, request: Request, photo: Photo) -> list[Person]:
    """Whoever is in a photo of one person, as `retrieve query --face` decides."""
    with library, _saved(photo) as path:
        found = library.people_in_photo(path, request.app.state.options)
        return [Person.of(library, person) for person in found]


@router.post("/photo/faces")
def search_each_face(library: Closed, request: Request, photo: Photo) -> list[PhotoFace]:
    """The faces in a photo, from left to right, and whom each shows or resembles."""
    with library, _saved(photo) as path:
        return [
            PhotoFace(
                picture=data_address(face.jpeg),
                matches=[Match.of(library, who, confidence=sure) for who, sure in face.matches],
                near=[Match.of(library, who, confidence=sure) for who, sure in face.near[:MOST_NEAR]],
            )
            for face in library.faces_in_photo(path, MOST_FACES, request.app.state.options)
        ]


@contextmanager
def _saved(photo: bytes) -> Iterator[Path]:
    with _describing, TemporaryDirectory() as folder:
        (path := Path(folder, "photo")).write_bytes(photo)
        try:
            yield path
        except RetrieveError as error:
            raise RetrieveError(str(error).replace(str(path), "This photo")) from error
