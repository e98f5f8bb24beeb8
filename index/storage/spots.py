"""Hits reduced to where and when somebody is, which is what edits hold on to."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from index.records.answers import Role
from index.records.box import Box
from index.records.spans import Span, total
from index.storage.database import Database

# The hits selected, as text for `read_spots`.
SPOTS = "json_group_array(json_array(number, start, end, role, json(box)))"


class Spot(NamedTuple):
    """Where somebody is seen or heard."""

    number: int
    span: Span
    role: Role
    box: Box | None


def read_spots(text: str) -> list[Spot]:
    return [
        Spot(number, Span(start, end), Role(role), Box(*box) if box else None)
        for number, start, end, role, box in json.loads(text)
    ]


def figure_spots(db: Database, video: int) -> dict[int, list[Spot]]:
    sql = f"SELECT id, {SPOTS} FROM figures f JOIN hits ON figure = id WHERE f.video = ? GROUP BY id"
    return {figure: read_spots(spots) for figure, spots in db.rows(sql, video)}


def seconds_seen_and_heard(spots: Sequence[Spot]) -> tuple[float, float]:
    seen = total(spot.span for spot in spots if spot.role is not Role.OFFSCREEN)
    return seen, total(spot.span for spot in spots if spot.role is not Role.SILENT)
