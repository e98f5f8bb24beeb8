"""Hits reduced to where and when somebody is, which is what edits hold on to."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from index.records.answers import Role
from index.records.box import Box
from index.records.spans import Span, overlapping, total
from index.storage.database import Database

# The hits selected, as text for `read_spots`.
SPOTS = "json_group_array(json_array(number, start, end, role, json(box)))"
# Those of the figure `f` as association gave them, whatever roles they have been given since.
FIGURE_SPOTS = f"""coalesce((SELECT spots FROM recast WHERE figure = f.id),
                            (SELECT {SPOTS} FROM hits WHERE figure = f.id))"""
# Two detectors' boxes around one face overlap at least this much; those of two faces hardly do.
SAME_FACE_IOU = 0.2


class Spot(NamedTuple):
    """Where somebody is seen or heard."""

    number: int
    span: Span
    role: Role
    box: Box | None

    @property
    def place(self) -> tuple[Span, Role, Box | None]:
        """All but the number, which changes when someone before it is forgotten."""
        return self.span, self.role, self.box


def read_spots(text: str) -> list[Spot]:
    return [
        Spot(number, Span(start, end), Role(role), Box(*box) if box else None)
        for number, start, end, role, box in json.loads(text)
    ]


def write_spots(spots: Iterable[Spot]) -> str:
    rows = [(spot.number, spot.span.start, spot.span.end, spot.role, spot.box) for spot in spots]
    return json.dumps(rows, separators=(",", ":"))


def figure_spots(db: Database, video: int) -> dict[int, list[Spot]]:
    rows = db.rows(f"SELECT id, {FIGURE_SPOTS} FROM figures f WHERE video = ? ORDER BY id", video)
    return {figure: spots for figure, text in rows if (spots := read_spots(text))}


def seconds_seen_and_heard(spots: Sequence[Spot]) -> tuple[float, float]:
    seen = total(spot.span for spot in spots if spot.role is not Role.OFFSCREEN)
    return seen, total(spot.span for spot in spots if spot.role is not Role.SILENT)


def recount(db: Database, figure: int) -> None:
    """Bring a figure's totals in step with its hits."""
    spots = read_spots(db.value(f"SELECT {SPOTS} FROM hits WHERE figure = ?", figure))
    sql = "UPDATE figures SET screen_seconds = ?, speaking_seconds = ? WHERE id = ?"
    db.run(sql, *seconds_seen_and_heard(spots), figure)


def same_face(first: Box | None, second: Box | None) -> bool:
    return first is not None and second is not None and first.iou(second) >= SAME_FACE_IOU


def matching(marked: Sequence[Spot], spots: Sequence[Spot]) -> Iterator[Spot]:
    """Those of an analysis's `spots` that show whoever was marked, perhaps in another analysis."""
    unchanged, renumbered = set(spots), {spot.place: spot for spot in spots}
    moved = [mark for mark in marked if mark.place not in renumbered]
    at_once = iter(overlapping([mark.span for mark in moved], [spot.span for spot in spots]) if moved else ())
    for mark in marked:
        if mark.place in renumbered:
            yield mark if mark in unchanged else renumbered[mark.place]
            continue
        near = [spots[n] for n in next(at_once)]
        faces = [
            spot
            for spot in near
            if same_face(mark.box, spot.box)
            and spot.span.overlap(mark.span) >= min(spot.span.seconds, mark.span.seconds) / 2
        ]
        yield from faces
        if not faces and mark.role is not Role.SILENT:
            # A voice has no place, and people talk over each other: take only the closest fit in time.
            heard = [spot for spot in near if spot.role is not Role.SILENT and not (mark.box and spot.box)]
            fits = {spot: _time_iou(spot.span, mark.span) for spot in heard}
            if fits and max(fits.values()) >= 1 / 2:
                yield max(fits, key=fits.__getitem__)


def _time_iou(first: Span, second: Span) -> float:
    return first.overlap(second) / (first.seconds + second.seconds - first.overlap(second))
