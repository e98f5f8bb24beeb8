"""A place in the picture."""

from typing import NamedTuple


class Box(NamedTuple):
    """Fractions of the displayed picture, from its top left corner."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> float:
        return self.width * self.height

    def within(self, other: "Box") -> "Box":
        """The part inside `other`, with no area if there is none."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box(x, y, max(0.0, right - x), max(0.0, bottom - y))

    def is_headed_by(self, face: "Box") -> bool:
        """Whether a face is in the top quarter of this body, and is not too large to be its own."""
        x, y = face.centre
        return (
            self.x <= x <= self.right and 0 <= y - self.y <= self.height / 4 and face.height < self.height / 4
        )

    def iou(self, other: "Box") -> float:
        """Intersection over union."""
        shared = self.within(other).area
        return shared / (self.area + other.area - shared) if shared else 0.0


WHOLE_PICTURE = Box(0.0, 0.0, 1.0, 1.0)
