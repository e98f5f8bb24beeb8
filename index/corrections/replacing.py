"""Replace a video's analysis, and carry edits and ids over to the new one."""

from collections import Counter

from index.corrections.marks import apply_marks
from index.identity.linking import link_figures
from index.identity.people import refresh
from index.records.evidence import Evidence
from index.records.programme import Programme
from index.storage.database import Database
from index.storage.figures import programme_spots, save_figure
from index.storage.serialisation import save_analysis
from index.storage.speech import save_speech
from index.storage.spots import Spot, figure_spots, matching
from index.storage.vocabulary import save_vocabulary


def replace_analysis(db: Database, video: int, evidence: Evidence, programme: Programme) -> None:
    owners = dict(map(tuple, db.rows("SELECT id, person FROM figures WHERE video = ?", video)))
    before = [(owners[figure], spots) for figure, spots in figure_spots(db, video).items()]
    db.run("DELETE FROM figures WHERE video = ?", video)
    save_analysis(db, video, evidence, programme)
    save_vocabulary(db, video, evidence)
    save_speech(db, video, programme)
    for position, spots in enumerate(programme_spots(programme)):
        if spots:
            save_figure(db, video, position, programme.figures[position], spots)
    refresh(db, apply_marks(db, video) | set(owners.values()))
    figures = figure_spots(db, video)
    link_figures(db, list(figures), _former_people(before, figures))


def _former_people(before: list[tuple[int, list[Spot]]], figures: dict[int, list[Spot]]) -> dict[int, int]:
    """For each new figure, the person who had most of its hits in the analysis before."""
    holders = {spot: figure for figure, spots in figures.items() for spot in spots}
    votes = Counter(
        (holders[spot], person) for person, spots in before for spot in matching(spots, list(holders))
    )
    return dict(pair for pair, _ in reversed(votes.most_common()))
