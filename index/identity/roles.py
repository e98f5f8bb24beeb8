"""Roles that association could not know: those that a user gave, and those of a face and a voice made one.

A figure's own hits are kept aside while they are recast, so edits hold on to those and all can be reversed.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from index.records.answers import Role
from index.records.spans import Span, intersect, overlapping_pairs, subtract, union
from index.storage.database import Database, listed
from index.storage.spots import FIGURE_SPOTS, figure_spots, matching, read_spots, recount

# What is left of a hit beside a new role is too short to stand alone below this, and takes that role too.
SCRAP_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class _Piece:
    """A hit, or a part of one."""

    row: dict[str, Any]
    person: int | None
    position: int
    span: Span
    role: Role
    sources: tuple[int, ...]
    is_given: bool = False


def unsettle(db: Database, video: int) -> None:
    """Put back a video's hits as association gave them, until `settle_roles` is next called."""
    db.run("INSERT OR IGNORE INTO unsettled VALUES (?)", video)
    for figure, rows in db.rows(
        "SELECT id, hits FROM figures JOIN recast ON figure = id WHERE video = ?", video
    ):
        db.run("DELETE FROM recast WHERE figure = ?", figure)
        _replace_hits(db, figure, json.loads(rows))


def settle_roles(db: Database) -> set[int]:
    """Recast the videos whose people or edits have changed. Returns the people whose times may have."""
    affected = set()
    sql = "SELECT person FROM figures JOIN recast ON figure = id WHERE video = ? AND person NOT NULL"
    for video in db.column("SELECT video FROM unsettled"):
        affected.update(db.column(sql, video))
        unsettle(db, video)
        _recast(db, video)
        affected.update(db.column(sql, video))
    db.run("DELETE FROM unsettled")
    return affected


def _recast(db: Database, video: int) -> None:
    sql = "SELECT spots, start, end, role FROM roles JOIN videos USING (content) WHERE id = ? ORDER BY edit"
    given = db.rows(sql, video)
    sql = "SELECT 1 FROM figures WHERE video = ? AND person NOT NULL GROUP BY person HAVING count(*) > 1"
    if not given and not db.value(sql, video):
        return
    own = list(_own_pieces(db, video))
    pieces, spots = own, [spot for each in figure_spots(db, video).values() for spot in each]
    for marked, start, end, role in given:
        numbers = {spot.number for spot in matching(read_spots(marked), spots)}
        pieces = [part for piece in pieces for part in _given(piece, numbers, Span(start, end), Role(role))]
    by_shot = defaultdict(list)
    for piece in pieces:
        by_shot[piece.person or -piece.row["figure"], piece.row["shot"]].append(piece)
    _write(db, own, [piece for together in by_shot.values() for piece in _heard_once(_joined(together))])


def _own_pieces(db: Database, video: int) -> Iterator[_Piece]:
    for figure, person, position in db.rows(
        "SELECT id, person, position FROM figures WHERE video = ?", video
    ):
        for row in map(dict, db.rows("SELECT * FROM hits WHERE figure = ?", figure)):
            span = Span(row["start"], row["end"])
            yield _Piece(row, person, position, span, Role(row["role"]), (row["number"],))


def _given(piece: _Piece, numbers: set[int], span: Span, role: Role) -> list[_Piece]:
    if piece.sources[0] not in numbers or not span.overlap(piece.span):
        return [piece]
    (taken,) = _with_scraps([span.within(piece.span)], [piece])
    said = replace(piece, row=piece.row | {"cues": "user", "own_score": 1.0}, is_given=True)
    return [replace(said, span=taken, role=role), *_less(piece, [taken])]


def _joined(pieces: list[_Piece]) -> list[_Piece]:
    """Someone who is heard while their face is seen is speaking, unless the lips say otherwise."""
    faces, voices = (
        [piece for piece in pieces if piece.role is role and not piece.is_given]
        for role in (Role.SILENT, Role.OFFSCREEN)
    )
    speaking: list[_Piece] = []
    taken: dict[_Piece, list[Span]] = defaultdict(list)
    for f, v in overlapping_pairs([face.span for face in faces], [voice.span for voice in voices]):
        face, voice = faces[f], voices[v]
        # Association has already judged a figure's own voice against its own lips.
        if face.position == voice.position:
            continue
        spans, score = [face.span.within(voice.span)], min(face.row["own_score"], voice.row["own_score"])
        if face.row.get("lips") is not None:
            moving = {
                Span(start, end): speaks for start, end, _, speaks in json.loads(face.row["lips"]) if speaks
            }
            spans = intersect(spans, union(moving, SCRAP_SECONDS))
            # The own scores are for the old roles. The voice's link is counted when the hit is written.
            lips = max((float(moving[span]) for span in moving if span.overlap(voice.span)), default=0.0)
            score = lips * (face.row["score"] or 1.0) / (face.row["own_score"] or 1.0)
        row = voice.row | {"box": face.row["box"], "face": face.position}
        both = replace(voice, row=row | {"cues": "known voice", "own_score": score}, role=Role.SPEAKING)
        for span in subtract(_with_scraps(spans, [face, voice]), taken[face] + taken[voice]):
            speaking.append(replace(both, span=span, sources=face.sources + voice.sources))
            taken[face].append(span)
            taken[voice].append(span)
    return speaking + [part for piece in pieces for part in _less(piece, taken[piece])]


def _heard_once(pieces: list[_Piece]) -> list[_Piece]:
    """Speech that a user has placed is not also a voice off screen."""
    placed = [piece.span for piece in pieces if piece.is_given and piece.role is not Role.SILENT]
    return [
        part
        for piece in pieces
        for part in _less(piece, placed if piece.role is Role.OFFSCREEN and not piece.is_given else [])
    ]


def _with_scraps(spans: list[Span], pieces: list[_Piece]) -> list[Span]:
    rests = [rest for piece in pieces for rest in subtract([piece.span], spans)] if spans else []
    return union([*spans, *(rest for rest in rests if rest.seconds < SCRAP_SECONDS)])


def _less(piece: _Piece, holes: list[Span]) -> list[_Piece]:
    if not any(hole.overlap(piece.span) for hole in holes):
        return [piece]
    return [replace(piece, span=span) for span in subtract([piece.span], holes)]


def _write(db: Database, own: list[_Piece], pieces: list[_Piece]) -> None:
    unchanged = set(own) & set(pieces)
    fresh = count(1 + max((piece.row["number"] for piece in own), default=0))
    for figure in sorted({piece.row["figure"] for piece in (*own, *pieces) if piece not in unchanged}):
        kept = listed(piece.row for piece in own if piece.row["figure"] == figure)
        db.run(f"INSERT INTO recast SELECT id, {FIGURE_SPOTS}, ? FROM figures f WHERE id = ?", kept, figure)
        rows = {}
        for piece in sorted((p for p in pieces if p.row["figure"] == figure), key=lambda p: p.span):
            number = next(fresh) if piece.row["number"] in rows else piece.row["number"]
            rows[number] = piece.row | {
                "number": number,
                "start": round(piece.span.start, 3),
                "end": round(piece.span.end, 3),
                "role": piece.role,
                "box": None if piece.role is Role.OFFSCREEN else piece.row["box"],
                "sources": listed(piece.sources),
            }
        _replace_hits(db, figure, list(rows.values()))


def _replace_hits(db: Database, figure: int, rows: list[dict[str, Any]]) -> None:
    db.run("DELETE FROM hits WHERE figure = ?", figure)
    ((person, trust),) = db.rows("SELECT person, iif(pinned, 1, trust) FROM figures WHERE id = ?", figure)
    for row in rows:
        db.insert("hits", **row | {"person": person, "score": round(row["own_score"] * trust, 3)})
    recount(db, figure)
