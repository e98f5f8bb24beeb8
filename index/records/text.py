"""Text that was read in the picture. It is stored with the evidence."""

from dataclasses import dataclass

from index.records.box import Box
from index.records.spans import Span

# Stands in a line's text for a gap much wider than a space.
WIDE_GAP = "\N{EM SPACE}"


@dataclass(frozen=True)
class TextLine:
    """One line or upright column of text that stood still in the picture."""

    text: str
    box: Box
    span: Span
    # The recogniser's probability for its least certain letter.
    certainty: float = 1.0
    # False if only its beginning was read.
    whole: bool = True
    # Whether it lies on an even ground, and whether that is a strip across the picture.
    backed: bool = True
    banner: bool = False
    # The share of its time in which a face was in the picture.
    with_face: float = 1.0
    # Whether it was mostly lower than a face, or in the lower part of the picture.
    under_face: bool = True
    # Whether the border of a strap or a plate runs along it, if that was looked for.
    bordered: bool | None = None
    # The probability that a name in it was read letter for letter, if several readings had to vote.
    exact: float = 1.0
