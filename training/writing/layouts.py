"""The things that television writes besides captions, and how often each layout comes."""

from collections.abc import Callable

from index.records.spans import Span
from index.records.text import WIDE_GAP
from training.writing.dressing import another, cased, furnish, smaller
from training.writing.introductions import caption, columns, styled_name, two_captions
from training.writing.scenes import Scene
from training.writing.writer import Writer


def made_up(writer: Writer) -> Scene:
    scene = Scene(writer)
    layouts: dict[Callable[[Scene], None], float] = {
        caption: 54,
        two_captions: 5,
        in_the_slot: 27,
        credit: 17,
    }
    layouts |= {
        subtitles: 9,
        logo: 3,
        crawl: 3,
        dateline: 4,
        sign: 6,
        someone_absent: 8,
        columns: 36 * (writer.code in ("zh", "ja")),
    }
    writer.dice.choices(list(layouts), list(layouts.values()))[0](scene)
    return scene.finish()


def in_the_slot(scene: Scene) -> None:
    """A place, a firm, a topic or a headline, where a name might be."""
    w = scene.writer
    main = w.dice.choice(
        (
            w.place,
            w.place,
            w.body,
            w.phrase,
            w.phrase,
            w.phrase,
            w.show,
            w.show,
            w.show,
            w.sentence,
            w.sentence,
            w.title,
            lambda: w.pick("labels"),
            w.scrap,
        )
    )
    scene.with_face *= w.chance(0.75)
    top = bottom = scene.put(cased(w, main()))
    if w.chance(0.15):
        # Two teams, two towns, or a slogan on two lines.
        scene.lines.clear()
        words = [w.dice.choice((w.place, w.phrase, w.scrap))().split()[0] for _ in range(2)]
        top = scene.put(words[0])
        bottom = scene.by(top, "below", words[1])
        scene.names[f"{top.text} {bottom.text}"] = set()
    if w.chance(0.6):
        under = w.dice.choice(
            (
                w.place,
                w.phrase,
                w.sentence,
                w.sentence,
                w.body,
                lambda: w.pick("labels"),
                lambda: w.pick("labels"),
            )
        )
        bottom = scene.by(top, "below", cased(w, (w.title if w.chance(0.03) else under)()), smaller(w))
    furnish(scene, top, bottom)


def credit(scene: Scene) -> None:
    w = scene.writer
    scene.on_plate, scene.with_face = w.chance(0.6), scene.with_face * w.chance(0.85)
    if w.chance(0.35):
        scene.align, scene.x = 0.5, w.dice.gauss(0.5, 0.01)
    scene.y = w.dice.uniform(0.15, 0.85) if w.chance(0.2) else scene.y
    # Headings are endless, so some must be new to the judge: then only the layout tells.
    heading = w.dice.choices(
        (w.crew, w.phrase, lambda: f"{w.phrase()} {w.crew().split()[-1]}"), (70, 20, 10)
    )[0]
    role, form = cased(w, heading()), w.dice.choices(("over", "beside", "line", "bare"), (60, 11, 12, 17))[0]
    # Libraries of the first format hold only the beginning of a long heading.
    (written, name), role = styled_name(w), role[: w.dice.randint(10, 16)] if w.chance(0.08) else role
    if form == "line":
        scene.put(role + w.dice.choice((": ", " ", WIDE_GAP, " - ")) + name, 1, (name,))
    elif form == "bare":
        scene.on_plate = False
        line = scene.put(name, 1, (name,))
        if w.chance(0.25):
            scene.by(line, "below", f"as {w.dice.choice((w.name, w.title))()}", smaller(w))
    else:
        line = scene.put(written, 1, (name,))
        scene.by(line, "above" if form == "over" else "left", role, w.dice.uniform(0.6, 1.3))
    while form != "line" and w.chance(0.2):
        name = cased(w, w.name())
        line = scene.by(line, "below", name, 1, (name,))
    for _ in range(w.dice.choice((0, 0, 0, 0, 0, 1, 2, 4))):
        another(scene, introduces=False, headed=form != "bare" or w.chance(0.3))


def subtitles(scene: Scene) -> None:
    w = scene.writer
    scene.align, scene.x, scene.on_plate = 0.5, w.dice.gauss(0.5, 0.005), w.chance(0.3)
    ending = w.dice.choice(("", "", ".", "?", "!", ","))
    line = scene.put(w.sentence(1, 8) + ending if w.chance(0.9) else w.pick("given") + (ending or "."))
    if w.chance(0.4):
        scene.by(line, w.dice.choice(("above", "below")), w.sentence())


def crawl(scene: Scene) -> None:
    """A ticker or a row of credits that has paused. The sides of the picture cut it."""
    w = scene.writer
    scene.y, scene.align = w.dice.uniform(0.85, 0.96), w.dice.choice((0, 1))
    scene.x, name = scene.align + w.dice.gauss(0, 0.002), cased(w, w.name())
    cut = w.dice.randrange(min(2, len(name)))
    part = name[: len(name) - cut] if scene.align else name[cut:]
    line = scene.put(part, w.dice.uniform(0.7, 1), (part,))
    for _ in range(w.dice.randrange(3)):
        text = w.sentence() if w.chance(0.5) else f"{w.crew()}: {(name := w.name())}"
        line = scene.by(line, "left" if scene.align else "right", text, 0.85, (name,))


def dateline(scene: Scene) -> None:
    """Where and when. Many places are called after someone."""
    w = scene.writer
    place = (
        w.pick("family", "given") + " " + w.pick("sites") if w.has("sites") and w.chance(0.6) else w.place()
    )
    top = scene.put(cased(w, place))
    furnish(scene, top, scene.by(top, "below", cased(w, w.pick("times", "times", "labels")), smaller(w)))


def logo(scene: Scene) -> None:
    """A programme that is called after someone."""
    w = scene.writer
    scene.span, scene.views = Span(100, 100 + w.dice.uniform(15, 500)), w.dice.randint(3, 12)
    scene.y = w.dice.choice((scene.y, w.dice.uniform(0.04, 0.2)))
    name = cased(w, w.name() if w.chance(0.6) else w.pick("given", "family"))
    furnish(scene, *[scene.put(name, 1, (name,))] * 2)


def sign(scene: Scene) -> None:
    """Writing on a wall, a shirt or a shop, and scraps of it. A lone given name is as often a logo."""
    w = scene.writer
    name = cased(w, w.name() if w.chance(0.35) else w.pick("given", "family"))
    if " " in name or w.chance(0.6):
        scene.x, scene.y, scene.high_face = w.dice.random(), w.dice.uniform(0.03, 0.75), w.chance(0.15)
        scene.fills_shot, scene.with_face = w.chance(0.7), scene.with_face * w.chance(0.6)
    scene.size *= w.dice.lognormvariate(0, 0.4)
    line = scene.put(name.lower() if w.chance(0.1) else name, 1, (name,))
    for side in w.dice.sample(("above", "below", "left", "right"), w.dice.choice((0, 0, 1, 1, 2, 3, 4))):
        scene.by(line, side, w.dice.choice((w.phrase, w.scrap, w.body))(), w.dice.uniform(0.6, 1.5))


def someone_absent(scene: Scene) -> None:
    """The author of a quotation, someone who has died, a list, or an employer that sounds like a person."""
    w = scene.writer
    name, form = cased(w, w.name()), w.dice.randrange(4)
    line = scene.put(name, 1, (name,))
    if form == 0:
        scene.by(line, "above", w.dice.choice(("", '"')) + w.sentence() + '"', w.dice.uniform(0.9, 1.4))
    elif form == 1:
        scene.by(line, "below", f"{w.dice.randint(1900, 1970)} - {w.dice.randint(1980, 2025)}", smaller(w))
    else:
        scene.introduced |= {name} if form == 3 else set()
        for _ in range(1 if form == 3 else w.dice.randint(1, 4)):
            other = w.name() if form == 3 or not name.isupper() else w.name().upper()
            line = scene.by(line, "below", other, w.dice.uniform(0.55, 0.8) if form == 3 else 1, (other,))
