"""Write a figure and its hits."""

import json

from index.records.box import Box
from index.records.names import name_key
from index.records.programme import Figure, Naming, Programme
from index.records.spans import Span
from index.storage.database import Database
from index.storage.spots import Spot, seconds_seen_and_heard
from index.storage.vectors import save_embeddings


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


def naming_columns(naming: Naming) -> dict[str, object]:
    return {
        "name": naming.name,
        "name_key": name_key(naming.name),
        "description": naming.description,
        "source": naming.source,
        "named_at": round(float(naming.time), 3),
        "confidence": round(float(naming.confidence), 3),
        "spelling": round(float(naming.spelling), 3),
    }


def save_figure(db: Database, video: int, position: int, figure: Figure, spots: list[Spot]) -> None:
    screen, speaking = seconds_seen_and_heard(spots)
    naming = naming_columns(figure.naming) if figure.naming else {}
    row = db.insert(
        "figures", video=video, position=position, screen_seconds=screen, speaking_seconds=speaking, **naming
    )
    save_embeddings(db, row, figure.embeddings)
    if figure.portrait:
        db.insert("portraits", figure=row, jpeg=figure.portrait)
    for reading in figure.suggestions:
        db.insert("suggestions", figure=row, **naming_columns(reading))
    for appearance, spot in zip(figure.appearances, spots, strict=True):
        db.insert(
            "hits",
            figure=row,
            number=spot.number,
            video=video,
            shot=int(appearance.shot),
            start=spot.span.start,
            end=spot.span.end,
            role=spot.role,
            box=json.dumps(spot.box, separators=(",", ":")) if spot.box else None,
            cues=",".join(appearance.cues),
            lips=json.dumps(appearance.lips, separators=(",", ":")) if appearance.lips else None,
            own_score=float(appearance.score),
        )
