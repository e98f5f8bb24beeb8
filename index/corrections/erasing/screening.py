"""Keep everyone who was forgotten out of an analysis that is about to be stored."""

from collections.abc import Collection

from index.corrections.erasing.erasure import erase_presence, names_at
from index.corrections.erasing.prose import Lexicon
from index.corrections.erasing.recognising import Reader
from index.corrections.erasing.spellings import spelling_of
from index.corrections.erasing.striking import strike
from index.corrections.erasing.traces import Erasure, load_erasures, load_spellings, salt_of, save_erasure
from index.corrections.erasing.writings import Named, Written
from index.records.evidence import Evidence
from index.records.programme import Programme
from index.storage.database import Database


def screen(
    db: Database, video: int, evidence: Evidence, programme: Programme, lexicon: Lexicon
) -> tuple[Evidence, Programme]:
    content = db.value("SELECT content FROM videos WHERE id = ?", video)
    erasures, spellings = load_erasures(db, content), load_spellings(db, video)
    if not erasures and not spellings:
        return evidence, programme
    salt, others = salt_of(db), names_in(db, video)
    written = Written(evidence, programme, salt)
    present = {edit for edit, erasure in erasures if erasure.spots or erasure.writings}
    lines = set()
    for edit, spelling in spellings.items():
        found = Reader(spelling, written.prose, lexicon).lines(edit in present, others)
        if found and edit not in dict(erasures):
            # So that the name stays out if the video leaves the library and comes back.
            save_erasure(db, content, edit, Erasure())
        lines |= found
    # A new analysis may read their name in a new way.
    for _, erasure in erasures:
        called = spelling_of(names_at(programme, erasure), salt)
        lines |= Reader(called, written.prose, lexicon).lines(True, others)
    return erase(evidence, programme, [erasure for _, erasure in erasures], written.parts(lines))


def erase(
    evidence: Evidence, programme: Programme, erasures: Collection[Erasure], named: Named
) -> tuple[Evidence, Programme]:
    if not erasures and not named:
        return evidence, programme
    writings = [writing for erasure in erasures for writing in erasure.writings]
    evidence, programme = strike(evidence, programme, named, writings)
    for erasure in erasures:
        evidence, programme = erase_presence(evidence, programme, erasure)
    return evidence, programme


def names_in(db: Database, video: int) -> list[str]:
    """Those of the people who are in a video."""
    return db.column("SELECT DISTINCT n.name FROM figures JOIN names n USING (person) WHERE video = ?", video)
