"""The ways in which television introduces someone, and the other things that it writes."""

from collections.abc import Callable

from index.records.spans import Span
from index.records.text import WIDE_GAP, TextLine
from training.writing.scenes import Scene
from training.writing.writer import Writer

SEPARATORS = ", ", ", ", " | ", " | ", " - ", " – ", " / ", " • ", " I ", " ", " ", WIDE_GAP, WIDE_GAP, ": "
PARTIES = " (R)", " (D)", " (R-LA)", " (D - NY)", ", MD", " MP", ", Ph.D.", " (42)", ", 37"
EAST_ASIAN = "zh", "ja", "ko"


def made_up(writer: Writer) -> Scene:
    scene = Scene(writer)
    layouts: dict[Callable[[Scene], None], float] = {
        caption: 36,
        two_captions: 3.5,
        in_the_slot: 27,
        credit: 14,
    }
    layouts |= {
        subtitles: 9,
        logo: 3,
        sign: 6,
        someone_absent: 4.5,
        columns: 28 * (writer.code in ("zh", "ja")),
    }
    writer.dice.choices(list(layouts), list(layouts.values()))[0](scene)
    return scene.finish()


def caption(scene: Scene) -> None:
    w = scene.writer
    if w.chyrons and w.chance(0.4):
        rows, name = w.dice.choice(w.chyrons)
        at = next(n for n, row in enumerate(rows) if name in row)
        line = first = scene.put(rows[at], 1, (name,))
        for row in rows[at + 1 :]:
            line = scene.by(line, "below", row, _smaller(w))
        if at:
            scene.by(first, "left" if w.chance(0.4) else "above", rows[at - 1], _smaller(w))
        scene.introduced.add(name)
        return
    written, name = _name(w)
    scene.introduced.add(name)
    title = _cased(w, w.title())
    form = w.dice.choices(
        ("over", "alone", "line", "under", "beside", "stacked", "short", "subtitle"),
        (34, 14, 20, 7, 7, 9, 4, 14 if w.code in EAST_ASIAN else 2),
    )[0]
    if form == "short" and w.code not in ("zh", "ko"):
        rank = w.pick("ranks") + " " if w.code == "en" and w.chance(0.3) else ""
        scene.introduced = {name := _cased(w, w.pick("family" if rank or w.code == "ja" else "given"))}
        written = rank + name
    if form == "line":
        if w.chance(0.6 if w.code in EAST_ASIAN else 0.12):
            text = title + w.dice.choice((" ", " ", w.space, WIDE_GAP, ": ", " | ")) + name
        else:
            text = (
                written
                + w.dice.choice((" ", w.space, WIDE_GAP, " / ") if w.code in EAST_ASIAN else SEPARATORS)
                + title
            )
        _furnish(scene, *[scene.put(text, w.dice.uniform(0.6, 1), (name,))] * 2)
    elif form == "stacked" and " " in name:
        first, _, second = name.partition(" ")
        top = scene.put(first, 1, (first,))
        bottom = scene.by(top, "below" if w.chance(0.85) else "right", second + "." * w.chance(0.1))
        scene.names[f"{top.text} {bottom.text}"] = {name}
        if w.chance(0.85):
            scene.by(bottom, w.dice.choice(("below", "below", "left", "right")), title, _smaller(w))
    else:
        top = bottom = line = scene.put(written, w.dice.uniform(0.6, 1) if form == "alone" else 1, (name,))
        if form == "under":
            top = scene.by(line, "above", title, _smaller(w))
        elif form == "beside":
            scene.by(line, w.dice.choice(("left", "right", "right")), title, _smaller(w))
        elif form == "subtitle":
            scene.by(line, "right", w.sentence())
        elif form != "alone":
            other = w.dice.choice(
                (w.body, w.body, w.place, w.phrase, w.sentence, lambda: "@" + name.replace(" ", ""))
            )
            bottom = scene.by(
                line, "below", title if form == "short" or w.chance(0.72) else _cased(w, other()), _smaller(w)
            )
        elif not scene.on_plate and scene.align == 0.5 and w.chance(0.6):
            scene.on_plate = True  # Bare and centred is how credits are set, and captions seldom.
            scene.lines.clear()
            top = bottom = scene.put(written, 1, (name,))
        _furnish(scene, top, bottom)
    for _ in range(w.dice.choice((1, 1, 2, 3)) * w.chance(0.2)):
        _another(scene, introduces=True)


def two_captions(scene: Scene) -> None:
    w = scene.writer
    first, second = (_name(w)[1] for _ in range(2))
    scene.introduced |= {first, second}
    if w.chance(0.4):
        _furnish(
            scene,
            *[
                scene.put(
                    first + w.dice.choice((WIDE_GAP, WIDE_GAP, " & ", " | ", " / ")) + second,
                    1,
                    (first, second),
                )
            ]
            * 2,
        )
        return
    side, scene.size = w.dice.choice(("below", "below", "above", "")), min(scene.size, 0.06)
    for scene.x, name in ((w.dice.uniform(0.1, 0.25), first), (w.dice.uniform(0.6, 0.75), second)):
        line = scene.put(name, 1, (name,))
        if side and w.chance(0.8):
            scene.by(line, side, w.title(), _smaller(w))


def columns(scene: Scene) -> None:
    w = scene.writer
    scene.x, scene.y = w.dice.choice((0.12, 0.85)) + w.dice.gauss(0, 0.05), w.dice.uniform(0.1, 0.4)
    name, side = w.name().replace(" ", ""), w.dice.choice((-1, 1))
    if w.chance(0.5):
        scene.column(w.dice.choice((w.sentence, w.place, w.phrase, w.body))()[:10], 0)
        if w.chance(0.5):
            scene.column(w.dice.choice((w.sentence, w.place, w.phrase))()[:10], side)
        return
    scene.introduced.add(name)
    if w.chance(0.25):
        scene.column(w.title() + w.dice.choice(("", " ")) + name, 0, 1, (name,))
    else:
        scene.column(name, 0, 1, (name,))
        if w.chance(0.9):
            scene.column(w.title(), side, _smaller(w))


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
            w.sentence,
            w.sentence,
            w.title,
            lambda: w.pick("labels"),
            w.scrap,
        )
    )
    scene.with_face *= w.chance(0.75)
    top = bottom = scene.put(_cased(w, main()))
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
        bottom = scene.by(top, "below", _cased(w, (w.title if w.chance(0.03) else under)()), _smaller(w))
    _furnish(scene, top, bottom)


def credit(scene: Scene) -> None:
    w = scene.writer
    scene.on_plate, scene.with_face = w.chance(0.35), scene.with_face * w.chance(0.75)
    if w.chance(0.5):
        scene.align, scene.x = 0.5, w.dice.gauss(0.5, 0.01)
    scene.y = w.dice.uniform(0.15, 0.85) if w.chance(0.3) else scene.y
    role, form = _cased(w, w.crew()), w.dice.choices(("over", "beside", "line", "bare"), (60, 11, 12, 17))[0]
    # Libraries of the first format hold only the beginning of a long heading.
    name, role = _cased(w, w.name()), role[: w.dice.randint(10, 16)] if w.chance(0.08) else role
    if form == "line":
        scene.put(role + w.dice.choice((": ", " ", WIDE_GAP, " - ")) + name, 1, (name,))
    elif form == "bare":
        scene.on_plate = False
        line = scene.put(name, 1, (name,))
        if w.chance(0.25):
            scene.by(line, "below", f"as {w.dice.choice((w.name, w.title))()}", _smaller(w))
    else:
        line = scene.put(name, 1, (name,))
        scene.by(line, "above" if form == "over" else "left", role, w.dice.uniform(0.65, 1.35))
    while form != "line" and w.chance(0.3):
        name = _cased(w, w.name())
        line = scene.by(line, "below", name, 1, (name,))
    for _ in range(w.dice.choice((0, 0, 0, 1, 2, 3, 4))):
        _another(scene, introduces=False, headed=form != "bare" or w.chance(0.3))


def subtitles(scene: Scene) -> None:
    w = scene.writer
    scene.align, scene.x, scene.on_plate = 0.5, w.dice.gauss(0.5, 0.005), w.chance(0.3)
    ending = w.dice.choice(("", "", ".", "?", "!", ","))
    line = scene.put(w.sentence(1, 8) + ending if w.chance(0.9) else w.pick("given") + (ending or "."))
    if w.chance(0.4):
        scene.by(line, w.dice.choice(("above", "below")), w.sentence())


def logo(scene: Scene) -> None:
    """A programme that is called after someone."""
    w = scene.writer
    scene.span, scene.views = Span(100, 100 + w.dice.uniform(15, 500)), w.dice.randint(3, 12)
    scene.y = w.dice.choice((scene.y, w.dice.uniform(0.04, 0.2)))
    name = _cased(w, w.name() if w.chance(0.6) else w.pick("given", "family"))
    _furnish(scene, *[scene.put(name, 1, (name,))] * 2)


def sign(scene: Scene) -> None:
    """Writing on a wall, a shirt or a shop, and scraps of it. A lone given name is as often a logo."""
    w = scene.writer
    name = _cased(w, w.name() if w.chance(0.35) else w.pick("given", "family"))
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
    name, form = _cased(w, w.name()), w.dice.randrange(4)
    line = scene.put(name, 1, (name,))
    if form == 0:
        scene.by(line, "above", w.dice.choice(("", '"')) + w.sentence() + '"', w.dice.uniform(0.9, 1.4))
    elif form == 1:
        scene.by(line, "below", f"{w.dice.randint(1900, 1970)} - {w.dice.randint(1980, 2025)}", _smaller(w))
    else:
        scene.introduced |= {name} if form == 3 else set()
        for _ in range(1 if form == 3 else w.dice.randint(1, 4)):
            other = w.name() if form == 3 or not name.isupper() else w.name().upper()
            line = scene.by(line, "below", other, w.dice.uniform(0.55, 0.8) if form == 3 else 1, (other,))


def _another(scene: Scene, introduces: bool, headed: bool = False) -> None:
    """A name that comes just before or after."""
    w, span = scene.writer, scene.span
    start = span.end + w.dice.uniform(0.2, 9) if w.chance(0.5) else span.start - w.dice.uniform(3, 11)
    scene.span, name = Span(start, start + 2.5), _cased(w, w.name())
    line = scene.put(name, 1, (name,))
    if headed:
        scene.by(line, "above", _cased(w, w.crew()), _smaller(w))
    elif introduces and (w.chance(0.7) or not scene.on_plate):
        scene.by(line, "below", w.title(), _smaller(w))
    scene.introduced |= {name} if introduces else set()
    scene.span = span


def _furnish(scene: Scene, top: TextLine, bottom: TextLine) -> None:
    """Add what else a news channel keeps on screen."""
    w = scene.writer
    if not scene.on_plate and w.chance(0.8):
        return
    for near, side, chance, text, scale in (
        (top, "above", 0.13, w.sentence, 1.4),
        (top, "above", 0.14, lambda: w.pick("labels") if w.chance(0.6) else w.phrase(), 0.8),
        (top, "above", 0.14, lambda: w.dice.choice((w.scrap, w.body, w.show))(), w.dice.uniform(0.6, 1.6)),
        (bottom, "below", 0.25, w.sentence, w.dice.uniform(0.7, 2.2)),
        (
            bottom,
            "left",
            0.2,
            lambda: w.dice.choice((w.scrap, w.phrase, w.place))(),
            w.dice.uniform(0.6, 1.6),
        ),
        (top, "right", 0.15, lambda: w.dice.choice((w.scrap, w.phrase))(), w.dice.uniform(0.6, 1.6)),
    ):
        if w.chance(chance):
            scene.outlast(scene.by(near, side, _cased(w, text()), scale))


def _name(w: Writer) -> tuple[str, str]:
    """A name with any rank and party, and the name itself."""
    name = w.name()
    if w.chance(0.05):
        first, space, last = name.rpartition(" ")
        name = first + space + last.upper()
    rank = w.pick("ranks") + w.space if w.has("ranks") and w.chance(0.17) else ""
    party = w.dice.choice(PARTIES) if w.script == "Latin" and w.chance(0.07) else "." * w.chance(0.02)
    return ((rank + name + party).upper(), name.upper()) if _shouts(w) else (rank + name + party, name)


def _shouts(w: Writer) -> bool:
    return w.script != "Georgian" and w.chance(0.45)


def _cased(w: Writer, text: str) -> str:
    return text.upper() if _shouts(w) else text


def _smaller(w: Writer) -> float:
    return w.dice.uniform(0.6, 1.05)
