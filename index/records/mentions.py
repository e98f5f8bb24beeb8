"""A name that was found in a video."""

from dataclasses import dataclass
from typing import Literal

from index.records.box import Box
from index.records.spans import Span

# From this confidence a mention may name someone.
NAMING_CONFIDENCE = 0.5


@dataclass(frozen=True)
class Mention:
    """A written name, not yet tied to anyone."""

    name: str
    source: Literal["caption", "speakers", "subtitles"]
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
