"""Redo all inference from the stored evidence: each video's programme, then who is who."""

from collections.abc import Callable

from index.identity.linking import regroup
from index.query.scope import Scope, videos_in
from index.storage.database import Database
from index.upkeep.inferring import infer_again
from retrieval.association import associate

# The share of the time that association takes.
ASSOCIATING = 0.9


def relink(db: Database, progress: Callable[[float], None]) -> None:
    """Each video is one transaction, and one whose programme comes out the same is not written."""
    with db.reading():
        videos = videos_in(db, Scope())
    for done, video in enumerate(videos, 1):
        with db.writing():
            infer_again(db, video, associate)
        progress(ASSOCIATING * done / len(videos))
    with db.writing():
        regroup(db)
    progress(1.0)
