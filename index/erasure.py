"""Take a forgotten person out of an analysis, before it is stored."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from index.box import Box
from index.database import Database
from index.evidence import Evidence, Track
from index.marks import Spot, matching, read_spots, same_face
from index.programme import Naming, Programme, Role
from index.spans import Span, total


@dataclass(frozen=True)
class Erasure:
    """Where someone was seen or heard, and when their name was written. It says nothing of who they were."""

    spots: Sequence[Spot]
    texts: Sequence[Span]


def load_erasures(db: Database, content: str) -> list[Erasure]:
    rows = db.rows("SELECT spots, texts FROM erasures WHERE content = ?", content)
    return [Erasure(read_spots(spots), [Span(*span) for span in json.loads(texts)]) for spots, texts in rows]


def programme_spots(programme: Programme) -> list[list[Spot]]:
    """Each figure's appearances, numbered and rounded as the library stores them."""
    numbers = iter(range(sum(len(figure.appearances) for figure in programme.figures)))
    return [
        [
            Spot(
                next(numbers),
                Span(round(float(seen.span.start), 3), round(float(seen.span.end), 3)),
                seen.role,
                Box(*(round(float(side), 3) for side in seen.box)) if seen.box else None,
            )
            for seen in figure.appearances
        ]
        for figure in programme.figures
    ]


def erase(evidence: Evidence, programme: Programme, erasure: Erasure) -> tuple[Evidence, Programme]:
    """Tracks, turns and subtitles are emptied, not removed, since figures refer to them by position."""
    spots = programme_spots(programme)
    erased = set(matching(erasure.spots, [spot for own in spots for spot in own]))

    def is_written(span: Span) -> bool:
        return any(span.overlap(text) > min(span.seconds, text.seconds) / 2 for text in erasure.texts)

    def is_theirs(naming: Naming) -> bool:
        return naming.name in written

    written = {mention.name for mention in evidence.mentions if is_written(mention.span)}
    kept, gone = [], []
    for figure, own in zip(programme.figures, spots, strict=True):
        theirs = [spot for spot in own if spot in erased]
        if theirs and total(s.span for s in theirs) >= total(s.span for s in own if s not in erased):
            gone.append(figure)
            erased.update(own)
            continue
        left = tuple(seen for seen, spot in zip(figure.appearances, own, strict=True) if spot not in erased)
        # What was pooled over both them and someone else goes too.
        figure = replace(figure, appearances=left, samples=(), portrait=b"") if theirs else figure
        naming = None if figure.naming and is_theirs(figure.naming) else figure.naming
        suggestions = tuple(reading for reading in figure.suggestions if not is_theirs(reading))
        kept.append(replace(figure, naming=naming, suggestions=suggestions))

    places = [*erasure.spots, *erased]
    seen = [spot for spot in places if spot.role is not Role.OFFSCREEN]
    heard = [spot.span for spot in places if spot.role is not Role.SILENT]
    tracks = {n for figure in gone for n in figure.tracks}
    turns = {n for figure in gone for n in figure.turns}
    lines = {n for figure in gone for n in figure.subtitles}
    labels = {evidence.turns[n].label for n in turns} - {None}
    named = {figure.naming.name for figure in gone if figure.naming}
    evidence = replace(
        evidence,
        recording=replace(evidence.recording, tags={}),
        shots=tuple(
            replace(shot, thumbnail=b"")
            if _touches(shot.span, [*(s.span for s in seen), *erasure.texts])
            else shot
            for shot in evidence.shots
        ),
        tracks=tuple(
            _emptied(track) if n in tracks or _shows(track, seen) else track
            for n, track in enumerate(evidence.tracks)
        ),
        turns=tuple(
            replace(turn, samples=(), label=None)
            if n in turns or turn.label in labels or _touches(turn.span, heard)
            else turn
            for n, turn in enumerate(evidence.turns)
        ),
        mentions=tuple(mention for mention in evidence.mentions if mention.name not in written | named),
        subtitles=tuple(
            replace(line, text="") if n in lines or is_written(line.span) else line
            for n, line in enumerate(evidence.subtitles)
        ),
    )
    return evidence, Programme(tuple(kept))


def _touches(span: Span, others: Sequence[Span]) -> bool:
    # Stored times are rounded to a millisecond.
    return any(span.overlap(other) > 0.001 for other in others)


def _shows(track: Track, spots: Sequence[Spot]) -> bool:
    return any(
        _touches(track.span, [spot.span]) and same_face(track.box_at(spot.span.middle), spot.box)
        for spot in spots
    )


def _emptied(track: Track) -> Track:
    still = np.zeros_like(track.motion)
    return replace(track, samples=(), portrait=b"", motion=still, synchrony=still, clarity=still)
