"""Routes about the library as a whole."""

import shlex
from dataclasses import asdict

from fastapi import APIRouter
from pydantic import BaseModel, Field

from retrieval.web.parameters import Closed
from retrieval.web.shapes import Text

router = APIRouter(tags=["library"])


class Overview(BaseModel):
    videos: int
    seconds: float
    people: int
    unnamed: int
    channels: list[Text]
    fleeting: int
    ignored: int
    failed: int
    last_date: str | None
    command: Text = Field(description="What to type to index videos into this library.")


@router.get("/library")
def overview(library: Closed) -> Overview:
    """How much is indexed, and from which channels."""
    command = shlex.join(["retrieve", "index", "FOLDER", "--library", str(library.folder)])
    with library:
        return Overview(**asdict(library.overview()), command=command)


@router.get("/state")
def state(library: Closed) -> str:
    """Text that changes when the library does. It costs next to nothing."""
    return library.state
