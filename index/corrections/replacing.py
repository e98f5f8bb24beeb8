"""Replace a video's analysis, and carry edits and ids over to the new one."""

import sqlite3
from collections import Counter, defaultdict

from index.corrections.marks import apply_marks
from index.corrections.unplaced import note_unplaced
from index.identity.linking import link_figures
from index.identity.people import new_person, refresh
from index.records.evidence import Evidence
from index.records.programme import Programme
from index.records.spans import overlapping_pairs
from index.storage.database import Database
from index.storage.figures import programme_spots, save_figure
from index.storage.on_screen import save_on_screen
from index.storage.serialisation import save_analysis, save_packed
from index.storage.speech import save_speech
from index.storage.spots import figure_spots, matching
from index.storage.vocabulary import save_vocabulary


def replace_analysis(db: Database, video: int, evidence: Evidence, programme: Programme) -> None:
    """Its figures are linked afresh."""
    _save_observed(db, video, evidence, programme)
    former = _save_figures(db, video, programme)
    link_figures(db, list(figure_spots(db, video)), {figure: was["person"] for figure, was in former.items()})


def rewrite_analysis(db: Database, video: int, evidence: Evidence, programme: Programme) -> None:
    """For the same analysis with someone taken out. Everyone else stays who they were, and as surely."""
    _save_observed(db, video, evidence, programme)
    _keep_people(db, _save_figures(db, video, programme))
    if strays := db.column("SELECT id FROM figures WHERE video = ? AND person IS NULL", video):
        link_figures(db, strays, {})


def replace_programme(db: Database, video: int, packed: bytes, programme: Programme) -> None:
    """For the same evidence. Figures stay who they were, or are someone new, until all are regrouped."""
    save_packed(db, video, packed)
    _keep_people(db, _save_figures(db, video, programme))
    strays = db.column("SELECT id FROM figures WHERE video = ? AND person IS NULL", video)
    newcomers = [new_person(db) for _ in strays]
    db.executemany("UPDATE figures SET person = ? WHERE id = ?", zip(newcomers, strays, strict=True))
    refresh(db, newcomers)


def _keep_people(db: Database, former: dict[int, sqlite3.Row]) -> None:
    db.executemany(
        "UPDATE figures SET person = coalesce(person, ?), link = ?, trust = ? WHERE id = ?",
        ((was["person"], was["link"], was["trust"], figure) for figure, was in former.items()),
    )
    refresh(db, (was["person"] for was in former.values()))


def _save_observed(db: Database, video: int, evidence: Evidence, programme: Programme) -> None:
    save_analysis(db, video, evidence, programme)
    save_vocabulary(db, video, evidence)
    save_on_screen(db, video, evidence)


def _save_figures(db: Database, video: int, programme: Programme) -> dict[int, sqlite3.Row]:
    """Returns for each new figure the old one that had most of its hits."""
    old = {row["id"]: row for row in db.rows("SELECT * FROM figures WHERE video = ?", video)}
    before = figure_spots(db, video)
    db.run("DELETE FROM figures WHERE video = ?", video)
    save_speech(db, video, programme)
    for position, own in enumerate(programme_spots(programme)):
        if own:
            save_figure(db, video, position, programme.figures[position], own)
    refresh(db, apply_marks(db, video) | {row["person"] for row in old.values()})

    holders = {spot: figure for figure, own in figure_spots(db, video).items() for spot in own}
    note_unplaced(db, video, list(holders))
    marked, spots = [(figure, spot) for figure, own in before.items() for spot in own], list(holders)
    near = defaultdict(set)
    for one, other in overlapping_pairs([spot.span for _, spot in marked], [spot.span for spot in spots]):
        near[marked[one][0]].add(other)
    votes = Counter(
        (holders[spot], figure)
        for figure, own in before.items()
        for spot in matching(own, [spots[n] for n in sorted(near[figure])])
    )
    return {new: old[figure] for (new, figure), _ in reversed(votes.most_common())}
