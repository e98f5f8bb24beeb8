"""Make hits of what a search found, with the evidence for each."""

import json
import sqlite3
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from index.identity.people import shown_id
from index.query.scope import Scope, as_broadcast_in
from index.records.answers import Hit, Quote, Reason, Role, quoted
from index.records.box import Box
from index.records.spans import Span
from index.storage.database import Database
from index.storage.videos import video_by_id, videos_by_id


class Found(NamedTuple):
    video: int
    shot: int
    span: Span
    score: float
    # Its row in `hits`, unless it is only words.
    row: sqlite3.Row | None
    # How surely the person is the one who is meant.
    match: Reason | float = 1.0
    quotes: tuple[Quote, ...] = ()

    @classmethod
    def of(cls, row: sqlite3.Row, match: Reason | float, quotes: tuple[Quote, ...] = ()) -> "Found":
        span = Span(row["start"], row["end"])
        return cls(row["video"], row["shot"], span, row["weighted"], row, match, quotes)


def hits_of(db: Database, found: Sequence[Found], scope: Scope) -> list[Hit]:
    known = {video.id: video for video in videos_by_id(db, list({each.video for each in found}), None, 0)}
    video_of = cache(lambda video: as_broadcast_in(known.get(video) or video_by_id(db, video), scope))

    @cache
    def naming(figure: int) -> Reason | None:
        sql = """SELECT source, video, named_at, confidence FROM readings r WHERE figure = ?
                 ORDER BY name_key IN (SELECT key FROM names WHERE person = r.person) DESC, confidence DESC"""
        for source, video, time, confidence in db.rows(sql, figure):
            return Reason(source, video_of(video).path, time, confidence) if video else Reason(source)
        return None

    @cache
    def figure_of(figure: int) -> tuple[Any, tuple[Reason, ...]]:
        """A figure, and why it is that person."""
        (row,) = db.rows(
            """SELECT f.*, p.name AS shown, named_by, authority,
                      EXISTS (SELECT 1 FROM names WHERE key = f.name_key AND person = p.id) AS self_named
               FROM figures f JOIN people p ON p.id = f.person WHERE f.id = ?""",
            figure,
        )
        namer = figure if row["self_named"] else row["named_by"]
        reasons = [reason] if namer and (reason := naming(namer)) else []
        if row["pinned"] or (row["shown"] and not namer):
            reasons.append(Reason("user"))
        if row["link"] and not row["pinned"]:
            reasons.append(Reason(row["link"], video_of(row["video"]).path, None, row["trust"]))
        return row, tuple(reasons)

    def hit_of(each: Found) -> Hit:
        video, row, says = video_of(each.video), each.row, quoted(each.quotes, shown=False)
        if row is None:
            place = (-1 - each.shot, -1, each.shot, each.span)
            return Hit(None, None, video, *place, None, each.score, None, (), says, each.quotes)
        figure, reasons = figure_of(row["figure"])
        cues = (Reason(cue, video.path, row["start"]) for cue in row["cues"].split(",") if cue)
        return Hit(
            person=shown_id(row["person"]),
            name=figure["shown"],
            video=video,
            number=row["number"],
            figure=figure["position"],
            shot=each.shot,
            span=each.span,
            role=Role(row["role"]),
            score=each.score,
            box=Box(*json.loads(row["box"])) if row["box"] else None,
            evidence=(*([each.match] if isinstance(each.match, Reason) else []), *reasons, *cues),
            says=says,
            quotes=each.quotes,
            authority=figure["authority"],
            face=row["face"],
        )

    return list(map(hit_of, found))
