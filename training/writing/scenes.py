"""Lay made-up and real texts out as television does, and give them as the reader would."""

import math
import unicodedata
from dataclasses import dataclass, field, replace

from index.records.box import Box
from index.records.evidence import Shot
from index.records.spans import Span
from index.records.text import TextLine
from retrieval.names.layout import ASPECT
from training.writing.writer import Writer

# The share of captions that the reader misses a line of, and of lines that it is unsure about.
LOST, UNSURE = 0.04, 0.25


@dataclass
class Scene:
    """A few seconds of a programme."""

    writer: Writer
    lines: list[TextLine] = field(default_factory=list)
    shots: list[Shot] = field(default_factory=list)
    seconds: float = 600.0
    # The names in each text that stand by themselves, and those that introduce someone in the picture.
    names: dict[str, set[str]] = field(default_factory=dict)
    introduced: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        dice, chance = self.writer.dice, self.writer.chance
        self.span = Span(
            100.0, 100 + min(90.0, max(0.6, dice.lognormvariate(1.2, 0.75) * (8 if chance(0.08) else 1)))
        )
        self.size = min(0.17, dice.lognormvariate(math.log(0.062), 0.3))
        self.align = dice.choice((0, 0, 0, 0, 0.5, 0.5, 1))
        self.x = {0: dice.uniform(0.03, 0.3), 0.5: dice.gauss(0.5, 0.01), 1: dice.uniform(0.7, 0.97)}[
            self.align
        ]
        self.x = dice.uniform(0.1, 0.9) if chance(0.15) else self.x
        self.y = dice.uniform(0.66, 0.96) if chance(0.88) else dice.uniform(0.25, 0.66)
        self.on_plate, self.with_face, self.views = chance(0.75), 1.0, dice.choice((1,) * 14 + (2, 2, 2, 3))
        self.fills_shot, self.high_face = chance(0.35), chance(0.6)
        self._narrow, self._leading = dice.uniform(0.7, 1.25), dice.uniform(-0.2, 0.45)
        self._is_old = chance(0.2)
        if chance(0.1):
            self.with_face = dice.choice((0.0, dice.random(), dice.random()))

    def put(self, text: str, scale: float = 1.0, names: tuple[str, ...] = ()) -> TextLine:
        """A line at the scene's own place."""
        size = self.size * scale * self.writer.dice.uniform(0.9, 1.1)
        wide = sum(1.9 if unicodedata.east_asian_width(c) == "W" else 1.2 if c.isupper() else 1 for c in text)
        width = wide * 0.42 * self._narrow * size / ASPECT
        size, width = size * min(1, 0.94 / width), min(0.94, width)
        return self._add(text, Box(self.x - self.align * width, self.y - size / 2, width, size), names)

    def by(
        self, other: TextLine, side: str, text: str, scale: float = 1.0, names: tuple[str, ...] = ()
    ) -> TextLine:
        """A line next to another."""
        line, near, dice = self.put(text, scale, names), other.box, self.writer.dice
        box, room = line.box, max(line.box.height, min(near.height, near.width * ASPECT))
        if side in ("above", "below"):
            leading = (self._leading + dice.gauss(0, 0.08)) * room
            y = near.bottom + leading if side == "below" else near.y - leading - box.height
            askew = dice.gauss(0, 0.05 if self.writer.chance(0.15) else 0.003)
            box = box._replace(x=near.x + self.align * (near.width - box.width) + askew, y=y)
        else:
            apart = dice.lognormvariate(-0.2, 1) * room / ASPECT
            x = near.right + apart if side == "right" else near.x - apart - box.width
            box = box._replace(x=x, y=near.centre[1] - box.height / 2 + dice.gauss(0, 0.004))
        self.lines[-1] = replace(line, box=box)
        return self.lines[-1]

    def column(self, text: str, place: int, scale: float = 1.0, names: tuple[str, ...] = ()) -> None:
        size = self.size * scale
        top = self.y + self.writer.dice.choice((0, self.writer.dice.uniform(0, 0.1)))
        x = self.x + place * self.size * (1 + self._leading) / ASPECT
        self._add(text, Box(x, top, size / ASPECT, len(text) * size * 0.85), names)

    def outlast(self, line: TextLine) -> None:
        """Make a line keep its own time, as a headline or a logo does."""
        before, after = (self.writer.dice.expovariate(1 / 8) * self.writer.chance(0.7) for _ in range(2))
        self.lines[self.lines.index(line)] = replace(
            line, span=Span(line.span.start - before, line.span.end + after)
        )

    def finish(self) -> "Scene":
        """Cut the shots, and lose a line now and then."""
        start, end = self.span.start, self.span.end
        spare = 0.2 if self.fills_shot else 3.0
        cuts = [
            start - spare,
            *(start + (end - start) * n / self.views for n in range(1, self.views)),
            end + spare,
        ]
        self.shots = [Shot(Span(*cuts[n : n + 2]), n) for n in range(self.views)]
        self.lines = [
            line for line in self.lines if self.names.get(line.text) or not self.writer.chance(LOST)
        ]
        return self

    def _add(self, text: str, box: Box, names: tuple[str, ...]) -> TextLine:
        dice, chance = self.writer.dice, self.writer.chance
        certainty = 1 - dice.random() ** 2 * (0.75 if chance(UNSURE) else 0.08)
        if chance(max(0.0, 0.8 - certainty) * 1.6):
            at = dice.randrange(len(text))
            text = (
                text[:at] + dice.choice(("", dice.choice(text), dice.choice(text) * 2)) + text[at + 1 :]
                or text
            )
        if chance(0.06):
            text = dice.choice(
                (f"{dice.choice('·>|*-')}{dice.choice(('', ' '))}{text}", f"{text} {dice.choice('·|*')}")
            )
        self.names.setdefault(text, set()).update(name for name in names if name in text)
        backed, bordered = (
            chance(sure if self.on_plate else stray) for sure, stray in ((0.8, 0.35), (0.93, 0.25))
        )
        under_face = box.bottom > 0.7 or (self.high_face and box.bottom > 0.5)
        self.lines.append(
            TextLine(
                text,
                box,
                self.span,
                certainty,
                True,
                backed,
                False,
                self.with_face,
                under_face,
                None if self._is_old else bordered,
            )
        )
        return self.lines[-1]
