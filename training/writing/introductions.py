"""The ways in which television introduces someone."""

from index.records.text import WIDE_GAP
from training.writing.dressing import another, cased, furnish, shouts, smaller
from training.writing.scenes import Scene
from training.writing.writer import Writer

SEPARATORS = (
    ", ",
    ", ",
    " | ",
    " | ",
    " - ",
    " – ",
    " / ",
    " • ",
    " I ",
    " ",
    " ",
    " ",
    WIDE_GAP,
    WIDE_GAP,
    ": ",
)
PARTIES = (
    " (R)",
    " (D)",
    " (R)",
    " (D)",
    " (I)",
    ", R-Ohio",
    " (R-LA)",
    " (D - NY)",
    ", MD",
    " MP",
    ", Ph.D.",
    " (42)",
    ", 37",
)
EAST_ASIAN = "zh", "ja", "ko"


def caption(scene: Scene) -> None:
    w = scene.writer
    if w.chyrons and w.chance(0.4):
        rows, name = w.dice.choice(w.chyrons)
        at = next(n for n, row in enumerate(rows) if name in row)
        line = first = scene.put(rows[at], 1, (name,))
        for row in rows[at + 1 :]:
            line = scene.by(line, "below", row, smaller(w))
        if at:
            scene.by(first, "left" if w.chance(0.4) else "above", rows[at - 1], smaller(w))
        scene.introduced.add(name)
        return
    written, name = styled_name(w)
    scene.introduced.add(name)
    # Some guests do for a living what credits list, and that stands under their name, not over it.
    title = cased(w, w.title())
    trade = cased(w, w.crew()) if w.has("crew") and w.chance(0.06) else title
    form = w.dice.choices(
        ("over", "alone", "line", "under", "beside", "stacked", "short", "subtitle"),
        (32, 14, 24, 7, 7, 9, 7, 14 if w.code in EAST_ASIAN else 2),
    )[0]
    if form == "short" and w.code not in ("zh", "ko"):
        rank = w.pick("ranks") + " " if w.code == "en" and w.chance(0.5) else ""
        scene.introduced = {name := cased(w, w.pick("family" if rank or w.code == "ja" else "given"))}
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
        line = scene.put(text, w.dice.uniform(0.6, 1), (name,))
        is_subtitled = w.chance(0.3 if w.code in EAST_ASIAN else 0.1)
        furnish(scene, line, scene.by(line, "below", w.sentence(), 1.3) if is_subtitled else line)
    elif form == "stacked" and " " in name:
        first, _, second = name.partition(" ")
        top = scene.put(first, 1, (first,))
        bottom = scene.by(top, "below" if w.chance(0.85) else "right", second + "." * w.chance(0.1))
        scene.names[f"{top.text} {bottom.text}"] = {name}
        side = w.dice.choice(("below", "below", "left", "right"))
        if w.chance(0.85):
            scene.by(bottom, side, title if w.chance(0.7) else w.phrase(), smaller(w))
        if side != "below" and w.chance(0.5):
            scene.by(top, side, w.title(), smaller(w))
    else:
        if form == "alone" and w.chance(0.7):
            scene.y = w.dice.uniform(
                0.66, 0.96
            )  # With no title to explain it, a name keeps to its usual place.
        top = bottom = line = scene.put(written, w.dice.uniform(0.6, 1) if form == "alone" else 1, (name,))
        if form == "under" and w.is_crew(title):
            scene.by(line, "above", title, smaller(w))
            scene.introduced.clear()  # Nothing tells it from a credit, and a wrong name is worse than none.
        elif form == "under":
            top = scene.by(line, "above", title, smaller(w))
        elif form == "beside":
            scene.by(line, w.dice.choice(("left", "right", "right")), title, smaller(w))
        elif form == "subtitle":
            scene.by(line, w.dice.choice(("right", "right", "below")), w.sentence())
        elif form != "alone":
            other = w.dice.choice(
                (
                    w.body,
                    w.body,
                    w.place,
                    w.phrase,
                    w.sentence,
                    lambda: _handle(w, name),
                    lambda: _handle(w, name),
                )
            )
            bottom = scene.by(
                line, "below", trade if form == "short" or w.chance(0.68) else cased(w, other()), smaller(w)
            )
            if w.chance(0.15):
                employer = w.dice.choice((w.body, w.body, w.place, w.name))()
                bottom = scene.by(bottom, "below", cased(w, employer), smaller(w) * 0.9, (employer,))
        elif not scene.on_plate and scene.align == 0.5 and w.chance(0.6):
            scene.on_plate = True  # Bare and centred is how credits are set, and captions seldom.
            scene.lines.clear()
            top = bottom = scene.put(written, 1, (name,))
        furnish(scene, top, bottom)
    for _ in range(w.dice.choice((1, 1, 2, 3)) * w.chance(0.2)):
        another(scene, introduces=True)


def two_captions(scene: Scene) -> None:
    w = scene.writer
    first, second = (styled_name(w)[1] for _ in range(2))
    scene.introduced |= {first, second}
    if w.chance(0.4):
        furnish(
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
            scene.by(line, side, w.title(), smaller(w))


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
    if w.chance(0.2):
        scene.column(w.title() + w.dice.choice(("", " ")) + name, 0, 1, (name,))
    else:
        scene.column(name, 0, 1, (name,))
        if w.chance(0.9):
            scene.column(w.title(), side, smaller(w))


def styled_name(w: Writer) -> tuple[str, str]:
    """A name with any rank and party, and the name itself."""
    name = w.name()
    if w.chance(0.05):
        first, space, last = name.rpartition(" ")
        name = first + space + last.upper()
    rank = w.pick("ranks") + w.space if w.has("ranks") and w.chance(0.17) else ""
    party = w.dice.choice(PARTIES) if w.script == "Latin" and w.chance(0.12) else "." * w.chance(0.02)
    return ((rank + name + party).upper(), name.upper()) if shouts(w) else (rank + name + party, name)


def _handle(w: Writer, name: str) -> str:
    form = w.dice.choice(("@{}", "@{}", "@{}TV", "@News{}", "{}@" + w.word() + ".com"))
    return form.format(name.replace(" ", w.dice.choice(("", "", "_"))))
