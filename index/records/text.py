"""Text that was read in the picture. It is stored with the evidence."""

from dataclasses import dataclass

from index.records.box import Box
from index.records.spans import Span


@dataclass(frozen=True)
class TextLine:
    """One line of text that stood still in the picture."""

    text: str
    box: Box
    span: Span
    # The recogniser's probability for its least certain letter.
    certainty: float = 1.0
    # A long line is read to its end only if it may hold a name or a name's title.
    whole: bool = True
    # Whether it lies on an even ground, and whether that is a strip across the picture.
    backed: bool = True
    banner: bool = False
    # The share of its time in which a face was in the picture.
    with_face: float = 1.0
    # Whether it was mostly lower than a face, or in the lower part of the picture.
    under_face: bool = True
