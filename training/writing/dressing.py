"""What all layouts share: capitals, smaller type, and the other text that is on screen."""

from index.records.spans import Span
from index.records.text import TextLine
from training.writing.scenes import Scene
from training.writing.writer import Writer


def another(scene: Scene, introduces: bool, headed: bool = False) -> None:
    """A name that comes just before or after."""
    w, span = scene.writer, scene.span
    start = span.end + w.dice.uniform(0.2, 9) if w.chance(0.5) else span.start - w.dice.uniform(3, 11)
    scene.span, name = Span(start, start + 2.5), cased(w, w.name())
    line = scene.put(name, 1, (name,))
    if headed:
        scene.by(line, "above", cased(w, w.crew()), smaller(w))
    elif introduces and (w.chance(0.7) or not scene.on_plate):
        scene.by(line, "below", w.title(), smaller(w))
    scene.introduced |= {name} if introduces else set()
    scene.span = span


def furnish(scene: Scene, top: TextLine, bottom: TextLine) -> None:
    """Add what else a news channel keeps on screen."""
    w = scene.writer
    if not scene.on_plate and w.chance(0.5):
        return
    for near, side, chance, text, scale in (
        (top, "above", 0.16, w.sentence, 1.4),
        (top, "above", 0.18, lambda: w.pick("labels") if w.chance(0.6) else w.phrase(), 0.8),
        (top, "above", 0.14, lambda: w.dice.choice((w.scrap, w.body, w.show))(), w.dice.uniform(0.6, 1.6)),
        (bottom, "below", 0.25, w.sentence, w.dice.uniform(0.7, 2.2)),
        (
            bottom,
            "left",
            0.3,
            lambda: w.dice.choice((w.scrap, w.phrase, w.place))(),
            w.dice.uniform(0.6, 1.6),
        ),
        (top, "right", 0.15, lambda: w.dice.choice((w.scrap, w.phrase))(), w.dice.uniform(0.6, 1.6)),
    ):
        # A few words that come and go with a lone name under them would be a credit's heading.
        if w.chance(chance):
            line = scene.by(near, side, cased(w, text()), scale)
            if (top is bottom and side == "above" and text != w.sentence) or w.chance(0.5):
                scene.outlast(line)


def shouts(w: Writer) -> bool:
    return w.script != "Georgian" and w.chance(0.45)


def cased(w: Writer, text: str) -> str:
    return text.upper() if shouts(w) else text


def smaller(w: Writer) -> float:
    return w.dice.uniform(0.6, 1.05)
