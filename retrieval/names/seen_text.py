"""What the caption reader saw."""

from dataclasses import dataclass

from index.box import Box
from index.spans import Span


@dataclass(frozen=True)
class Reading:
    text: str
    # The recogniser's probability for its least certain letter.
    certainty: float = 1.0
    # A long line is read to its end only if it may hold a name or a name's title.
    whole: bool = True


@dataclass(frozen=True)
class Overlay:
    """One line of text that stood still."""

    reading: Reading
    box: Box
    span: Span
    # Whether it lies on an even ground, and whether that is a strip across the picture.
    backed: bool = True
    banner: bool = False
    # The share of its time in which a face was in the picture.
    with_face: float = 1.0
    # Whether it was mostly lower than a face, or in the lower part of the picture.
    under_face: bool = True
