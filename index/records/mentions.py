"""A name that was found in a video."""

from dataclasses import dataclass
from typing import Literal

from index.records.box import Box
from index.records.spans import Span

# From this confidence a mention may name someone.
NAMING_CONFIDENCE = 0.5


@dataclass(frozen=True)
class Mention:
    """A name, not yet tied to anyone."""

    name: str
    source: Literal["caption", "speakers", "subtitles", "speech"]
    span: Span
    # The probability that this is a person's name, given to identify someone present.
    confidence: float
    # The caption's title line.
    description: str | None = None
    # The caption's text, and whether it is part of a banner across the picture.
    box: Box | None = None
    banner: bool = False
    # For a speaker file: the label of the turns that it names.
    label: str | None = None
    # For a name that is said: whom it points at. With None it is someone who is only talked about.
    referent: Literal["speaker", "next", "previous"] | None = None
    # For a name that was only heard, the probability that it is spelt right. `confidence` leaves that out.
    spelling: float = 1.0
