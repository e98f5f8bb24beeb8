"""Put a video's analysis into the library, as one step of the caller's transaction."""

import json
import os
from collections import Counter

from index.database import Database
from index.erasure import erase, load_erasures, programme_spots
from index.evidence import Evidence
from index.files import add_file
from index.linking import link_figures
from index.marks import Spot, apply_marks, figure_spots, matching, seconds_seen_and_heard
from index.names import name_key
from index.packing import save_analysis
from index.people import refresh
from index.programme import Figure, Naming, Programme
from index.speech import save_speech
from index.vectors import save_samples
from index.videos import File


def store(db: Database, file: File, recipe: str, evidence: Evidence, programme: Programme) -> int:
    """Add a video, or replace its analysis. Edits and ids carry over. Returns the video's id."""
    for erasure in load_erasures(db, file.content):
        evidence, programme = erase(evidence, programme, erasure)
    recording = evidence.recording
    facts = {
        "kit": evidence.kit,
        "recipe": recipe,
        "seconds": float(recording.seconds),
        "width": recording.width,
        "height": recording.height,
        "rate_frames": recording.frame_rate[0],
        "rate_seconds": recording.frame_rate[1],
        "timecode": recording.timecode,
        "lost": json.dumps([(span.start, span.end) for span in recording.lost]),
    }
    if video := db.value("SELECT id FROM videos WHERE content = ?", file.content):
        db.run(f"UPDATE videos SET {' = ?, '.join(facts)} = ? WHERE id = ?", *facts.values(), video)
    else:
        video = db.insert("videos", content=file.content, path=os.fsencode(file.path), **facts)
    add_file(db, file, video)
    replace_analysis(db, video, evidence, programme)
    return int(video)


def replace_analysis(db: Database, video: int, evidence: Evidence, programme: Programme) -> None:
    owners = dict(map(tuple, db.rows("SELECT id, person FROM figures WHERE video = ?", video)))
    before = [(owners[figure], spots) for figure, spots in figure_spots(db, video).items()]
    db.run("DELETE FROM figures WHERE video = ?", video)
    save_analysis(db, video, evidence, programme)
    save_speech(db, video, evidence.subtitles, programme)
    for position, spots in enumerate(programme_spots(programme)):
        if spots:
            _save_figure(db, video, position, programme.figures[position], spots)
    refresh(db, apply_marks(db, video) | set(owners.values()))
    figures = figure_spots(db, video)
    link_figures(db, list(figures), _former_people(before, figures))


def naming_columns(naming: Naming) -> dict[str, object]:
    return {
        "name": naming.name,
        "name_key": name_key(naming.name),
        "description": naming.description,
        "source": naming.source,
        "named_at": round(float(naming.time), 3),
        "confidence": round(float(naming.confidence), 3),
    }


def _save_figure(db: Database, video: int, position: int, figure: Figure, spots: list[Spot]) -> None:
    screen, speaking = seconds_seen_and_heard(spots)
    naming = naming_columns(figure.naming) if figure.naming else {}
    row = db.insert(
        "figures", video=video, position=position, screen_seconds=screen, speaking_seconds=speaking, **naming
    )
    save_samples(db, row, figure.samples)
    if figure.portrait:
        db.insert("portraits", figure=row, jpeg=figure.portrait)
    for reading in figure.suggestions:
        db.insert("suggestions", figure=row, name=reading.name, confidence=float(reading.confidence))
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
            own_score=float(appearance.score),
        )


def _former_people(before: list[tuple[int, list[Spot]]], figures: dict[int, list[Spot]]) -> dict[int, int]:
    """For each new figure, the person who had most of its hits in the analysis before."""
    holders = {spot: figure for figure, spots in figures.items() for spot in spots}
    votes = Counter(
        (holders[spot], person) for person, spots in before for spot in matching(spots, list(holders))
    )
    return dict(pair for pair, _ in reversed(votes.most_common()))
