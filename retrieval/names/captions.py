"""Describe each name on screen by its words, its neighbours, its place and its times, for the judge."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from index.records.evidence import Shot
from index.records.names import plain_words
from index.records.spans import Span, total
from index.records.text import TextLine
from retrieval.names import layout
from retrieval.names.judge import Features, Judge
from retrieval.names.layout import Setting
from retrieval.names.lexicon import Kind
from retrieval.names.meanings import meaning
from retrieval.names.occupations import has_role
from retrieval.names.wording import POSSIBLE, Wording, find_names

# The ways of reading one line that are judged.
MOST_WORDINGS = 3
# Credits follow one another within this time, and list up to this many names under a heading.
NEAR_SECONDS, LONGEST_LIST = 12.0, 5
# Text that is up for this long, and for most of the file, is always there.
LONG_SECONDS = 45.0
# Below this share of the height, one place is as good as another.
FOOT = 0.85
# Text this near to a side of the picture may run on beyond it.
EDGE = 0.008


@dataclass(frozen=True)
class Caption:
    """Something like a name, where it stood."""

    wording: Wording
    setting: Setting
    features: Features


class Screen:
    """All the text of one video."""

    def __init__(self, lines: Sequence[TextLine], judge: Judge) -> None:
        self._judge, self._settings = judge, list(layout.find_settings(lines))
        self._single = {s.line: s for s in self._settings if len(s.parts) == 1}
        self._names = find_names((s.line.text for s in self._settings if s.line.whole), judge)
        named = sorted(
            (s for s in self._single.values() if self._as_name(s.line) > 0), key=lambda s: s.line.span
        )
        self._named = [(s.line, self._heading(s)["heading crew"] > 0) for s in named]

    def captions(self, shots: Sequence[Shot], seconds: float) -> Iterator[Caption]:
        showings = defaultdict(list)
        for line in self._single:
            showings[line.text].append(line.span)
        shown = {text: total(spans) for text, spans in showings.items()}
        for setting in self._settings:
            line, join = setting.line, len(setting.parts[0].text)
            wordings = self._names.get(line.text, []) if line.whole else []
            if len(setting.parts) > 1:
                wordings = [each for each in wordings if each.start < join - 1 and not each.after]
            if wordings:
                row = _of_place(setting) | _of_times(line.span, shots) | self._of_company(setting)
                row["always there"] = shown[setting.parts[0].text] > max(LONG_SECONDS, seconds / 2)
                for wording in wordings[:MOST_WORDINGS]:
                    yield Caption(wording, setting, row | self._of_words(wording, wordings))

    def _as_name(self, line: TextLine) -> float:
        return next((wording.log_odds for wording in self._names.get(line.text, ())), POSSIBLE)

    def _of_words(self, wording: Wording, rivals: Sequence[Wording]) -> Features:
        written = wording.line[wording.start : wording.end]
        own = meaning(written, self._judge)
        row = {"wording": wording.log_odds, "behind best": rivals[0].log_odds - wording.log_odds}
        row |= {"as name": own.name, "as place": own.place, "as title": own.title, "as crew": own.crew}
        row |= {
            "words": len(written.split()),
            "script": ord(written[0]) >> 7,
            "addressed": wording.is_addressed,
        }
        for side, text in (("before", wording.before), ("after", wording.after)):
            if text:
                said = meaning(text, self._judge)
                row |= {f"{side} title": said.title, f"{side} crew": said.crew}
        return row

    def _of_company(self, setting: Setting) -> Features:
        line, row = setting.line, self._heading(setting)
        for side, other in setting.neighbours.items():
            row |= {f"{side} {name}": value for name, value in self._of_neighbour(setting, other).items()}
        titles = [row[key] for side in layout.SIDES if (key := f"{side} as title") in row]
        if titles:
            row["best title"] = max(titles)
        if len(setting.parts) > 1:
            first, second = setting.parts
            row |= {
                f"second {name}": value
                for name, value in self._of_neighbour(self._single[first], second).items()
            }
            row["first name"] = self._as_name(first)
        first_near = bisect_left(
            self._named, line.span.start - NEAR_SECONDS, key=lambda each: each[0].span.start
        )
        last_near = bisect_right(
            self._named, line.span.end + NEAR_SECONDS, key=lambda each: each[0].span.start
        )
        near = {
            o.text: (o, c) for o, c in self._named[first_near:last_near] if o.text not in line.text
        }.values()
        row["credits near"] = sum(is_credit for _, is_credit in near)
        row["names with it"] = sum(layout.coincide(line.span, other.span) for other, _ in near)
        row["names in turn"] = len(near) - row["names with it"]
        return row

    def _of_neighbour(self, setting: Setting, other: TextLine) -> Mapping[str, float]:
        line, (ours, theirs) = setting.parts[0], (setting.line.box, other.box)
        offsets = ours.x - theirs.x, ours.centre[0] - theirs.centre[0], ours.right - theirs.right
        return {
            **{f"as {sort}": value for sort, value in meaning(other.text, self._judge)._asdict().items()},
            "wording": self._as_name(other),
            "role": has_role(other.text),
            "words": len(other.text.split()),
            "letters": len(other.text),
            "same case": line.text.isupper() == other.text.isupper(),
            "size": layout.size_ratio(other, line),
            "gap": layout.gap(setting.line, other),
            "askew": min(map(abs, offsets)) * layout.ASPECT / layout.thickness(line),
            "in step": line.span.overlap(other.span) / max(line.span.seconds, other.span.seconds, 0.1),
            "time": any(Kind.TIME in self._judge.look_up(word).kinds for word in other.text.split()[:3]),
            "repeats it": _repeats(other.text, setting.line.text),
            "closes quotation": bool(re.search('["”»」]$', other.text)),
            "two years": bool(re.fullmatch(r"\W*\d{4}\W+\d{4}\W*", other.text)),
            "part played": bool(re.match(r"(?i)as\s", other.text)),
        }

    def _heading(self, setting: Setting) -> Features:
        """How like a credit's the heading is: beside the line, or over it and the names listed with it."""
        crew, listed = [-10.0], 0
        while listed < LONGEST_LIST:
            above, beside = setting.neighbours.get("above"), setting.neighbours.get("left")
            crew += [meaning(each.text, self._judge).crew for each in (above, beside) if each]
            if not above or self._as_name(above) < 0:
                break
            setting, listed = self._single[above], listed + 1
        return {"heading crew": max(crew), "names above": listed}


def _repeats(other: str, text: str) -> bool:
    """As a handle or an address repeats its owner's name."""
    return any(len(word) > 3 and word in "".join(plain_words(other)) for word in plain_words(text))


def _of_place(setting: Setting) -> Features:
    line, box = setting.line, setting.line.box
    row = {
        "off centre": abs(box.centre[0] - 0.5),
        "down": min(box.centre[1], FOOT),
        "certainty": line.certainty,
    }
    row |= {"size": layout.thickness(setting.parts[0]), "upright": layout.is_upright(setting.parts[0])}
    row["cut off"] = min(abs(box.x), abs(1 - box.right)) < EDGE
    row |= {"backed": line.backed, "bordered": 0.5 if line.bordered is None else line.bordered}
    return row | {"with face": line.with_face, "under face": line.under_face, "parts": len(setting.parts)}


def _of_times(span: Span, shots: Sequence[Shot]) -> Features:
    first = bisect_right(shots, span.start, key=lambda shot: shot.span.end)
    during = shots[first : bisect_left(shots, span.end, key=lambda shot: shot.span.start)]
    spare = min((shot.span.seconds - shot.span.overlap(span) for shot in during), default=math.inf)
    return {
        "seconds": span.seconds,
        "views": max(1, len({shot.view for shot in during})),
        "fills shot": spare < 1,
    }
