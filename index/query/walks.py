"""From an example of a walk to the hits of those who walk like it."""

from dataclasses import replace

from index.experts.pooling import Pool
from index.identity.walkers import walkers_like
from index.query.question import Order, Query, narrow
from index.query.scope import first_dates
from index.query.search import search
from index.records.answers import GAIT, Hit, Reason
from index.records.evidence import Embedding
from index.storage.database import Database


def search_walks(db: Database, gait: Embedding, query: Query) -> list[Hit]:
    """Only the walks themselves, since gait can't vouch for a person's other hits."""
    hits: list[Hit] = []
    for figure, match in walkers_like(db, Pool.of(gait), narrow(db, query)[0]).items():
        person, video, position = db.rows("SELECT person, video, position FROM figures WHERE id = ?", figure)[
            0
        ]
        reason = Reason(f"{GAIT} of the example", confidence=match.confidence)
        hits += [
            replace(hit, score=match.confidence)
            for hit in search(db, {person: reason}, replace(query, min_score=0, limit=None, offset=0))
            if (hit.video.id, hit.figure) == (video, position)
            and any(each.cue == GAIT for each in hit.evidence)
            and match.confidence >= query.min_score
        ]
    if query.order is Order.DATE:
        dates = first_dates(db, query.scope, {hit.video.id for hit in hits})
        hits.sort(key=lambda hit: (dates[hit.video.id], hit.video.id, hit.span.start))
    return hits[query.offset : query.end]
