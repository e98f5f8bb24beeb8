"""Verify that a library is whole."""

from dataclasses import dataclass
from pathlib import Path

from index.errors import RetrieveError
from index.query.scope import Scope, list_videos
from index.storage.database import Database
from index.storage.serialisation import load_analysis
from index.storage.spots import figure_spots
from index.storage.vectors import damaged_files

# What each query counts, which should be nothing.
_RULES = {
    "rows point at something that is gone": "SELECT count(*) FROM pragma_foreign_key_check",
    "figures have no person": """SELECT count(*) FROM figures LEFT JOIN people p ON p.id = person
                                 WHERE p.id IS NULL OR successor NOT NULL""",
    "hits disagree with their figure": """SELECT count(*) FROM hits h JOIN figures f ON f.id = figure
                                          WHERE h.person IS NOT f.person OR h.video != f.video""",
    "people have the wrong totals": """SELECT count(*) FROM people p
        WHERE figures != (SELECT count(*) FROM figures WHERE person = p.id)""",
}


@dataclass(frozen=True)
class Checkup:
    problems: tuple[str, ...]
    # Not a fault of the library: their hits can still be searched.
    offline: tuple[Path, ...]
    # FAISS files that were damaged or missing. Searches do without them, so no hit was hidden.
    damaged: tuple[Path, ...] = ()
    # False if the library can only be read.
    rebuilt: bool = True


def check_library(db: Database) -> Checkup:
    problems = [f"SQLite: {line}" for line in db.column("PRAGMA integrity_check") if line != "ok"]
    for fault, sql in _RULES.items():
        if count := db.value(sql):
            problems.append(f"{count} {fault}. Index their videos again with --force.")
    videos = list_videos(db, Scope())
    for video in videos:
        try:
            _, programme = load_analysis(db, video)
        except RetrieveError as error:
            problems.append(str(error))
            continue
        hits = sum(map(len, figure_spots(db, video.id).values()))
        if hits != sum(len(figure.appearances) for figure in programme.figures):
            problems.append(f"{video.path}: its hits differ from its analysis. Index it with --force.")
    offline = tuple(video.path for video in videos if not video.path.exists())
    return Checkup(tuple(problems), offline, tuple(damaged_files(db)), rebuilt=not db.refusal)
