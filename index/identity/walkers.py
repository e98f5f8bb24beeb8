"""Who walks like whom. Gait ranks and suggests, but is too weak to link people across videos."""

import numpy as np

from index.experts.calibration import EXPERTS
from index.experts.pooling import Pool
from index.identity.scoring import Match
from index.records.answers import GAIT
from index.storage.database import Database
from index.storage.vectors import unpack

MOST_WALKERS = 50
# A walk that is this much likelier to be the same person's is worth a look.
WORTH_SUGGESTING = 2.0


def walkers_like(db: Database, gait: Pool, videos: list[int] | None = None) -> dict[int, Match]:
    """The figures whose walk is most like this one, best first. Walks are few, so all are compared."""
    rows = db.rows(
        """SELECT figure, video, reliability, vector FROM vectors CROSS JOIN figures f ON f.id = figure
           WHERE expert = ? AND person NOT IN (SELECT id FROM people WHERE ignored)""",
        GAIT,
    )
    if videos is not None:
        wanted = set(videos)
        rows = [row for row in rows if row["video"] in wanted]
    if not rows:
        return {}
    vectors = unpack(b"".join(row["vector"] for row in rows)).reshape(len(rows), -1)
    reliability = np.sqrt(gait.reliability * np.array([row["reliability"] for row in rows], np.float32))
    log_odds = EXPERTS[GAIT].log_odds(vectors @ gait.mean, reliability)
    best = np.argsort(-log_odds, kind="stable")[:MOST_WALKERS]
    return {rows[n]["figure"]: Match(float(log_odds[n]), (GAIT,)) for n in best}


def people_who_walk_like(db: Database, gait: Pool | None) -> list[int]:
    likes = walkers_like(db, gait) if gait else {}
    figures = (figure for figure, match in likes.items() if match.log_odds >= WORTH_SUGGESTING)
    return [db.value("SELECT person FROM figures WHERE id = ?", figure) for figure in figures]
