"""Infer a video's programme again from its stored evidence."""

from collections.abc import Callable

from index.corrections.replacing import replace_analysis
from index.records.evidence import Evidence
from index.records.programme import Programme
from index.storage.database import Database
from index.storage.serialisation import encode, load_analysis
from index.storage.vectors import update_files
from index.storage.videos import videos_by_id


def infer_again(db: Database, video: int, associate: Callable[[Evidence], Programme]) -> None:
    """One step of the caller's transaction. Stored evidence holds nothing of anyone who was forgotten."""
    for found in videos_by_id(db, [video], limit=None, offset=0):
        evidence, before = load_analysis(db, found)
        if encode(programme := associate(evidence)) != encode(before):
            update_files(db)
            replace_analysis(db, video, evidence, programme)
