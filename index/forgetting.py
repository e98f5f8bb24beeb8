"""Erase a person from the library's files for good."""

from collections.abc import Iterator, Sequence

from index.database import IN_LIST, Database, explained, listed
from index.erasure import Erasure, erase
from index.errors import RetrieveError
from index.evidence import Evidence
from index.likeness import is_full
from index.marks import SPOTS, read_spots
from index.names import fits, name_key
from index.packing import load_analysis
from index.people import carried_names, refresh
from index.spans import Span
from index.speech import find_sayings, occurrences, words
from index.storing import replace_analysis
from index.vectors import delete_files, update_files
from index.videos import video_by_id

# Each try waits a second for readers to finish.
CHECKPOINT_TRIES = 30


def forget_person(db: Database, person: int) -> None:
    """Erase their vectors, pictures, words and names, as one step of the caller's transaction.

    The bytes stay in the files' free space until `shred` is called.
    """
    # Everyone who was merged into them.
    ids = db.column(
        """WITH RECURSIVE same (id) AS (
               SELECT ? UNION SELECT p.id FROM people p JOIN same ON successor = same.id)
           SELECT id FROM same""",
        person,
    )
    names = carried_names(db, person)
    videos = db.column("SELECT DISTINCT video FROM figures WHERE person = ? AND video NOT NULL", person)
    erasures = {video: _spots(db, video, person) for video in videos}
    erasures = dict.fromkeys(_videos_naming(db, person, names), "[]") | erasures

    # Videos that have left the library may come back, and what the user said of them must not be lost.
    db.run(
        f"""INSERT INTO erasures SELECT content, spots, '[]' FROM marks
            WHERE person {IN_LIST} AND content NOT IN (SELECT content FROM videos) AND content NOT NULL""",
        listed(ids),
    )
    db.run(f"DELETE FROM marks WHERE person {IN_LIST}", listed(ids))
    db.run(f"DELETE FROM edits WHERE person {IN_LIST} AND id NOT IN (SELECT edit FROM marks)", listed(ids))
    db.run(f"UPDATE edits SET names = NULL WHERE person {IN_LIST}", listed(ids))
    db.run("DELETE FROM figures WHERE person = ?", person)
    db.insert("unshredded", edit=db.insert("edits", kind="forget", person=person))
    refresh(db, [person])

    for number, spots in erasures.items():
        video = video_by_id(db, number)
        evidence, programme = load_analysis(db, video)
        texts = list(_written(evidence, names))
        stored = listed((span.start, span.end) for span in texts)
        db.insert("erasures", content=video.content, spots=spots, texts=stored)
        replace_analysis(db, number, *erase(evidence, programme, Erasure(read_spots(spots), texts)))
    db.run("INSERT INTO spoken (spoken) VALUES ('optimize')")
    delete_files(db)


def shred(db: Database) -> None:
    """Rewrite the library's files if someone was forgotten, so that nothing of them can be read from them."""
    if not (edit := db.value("SELECT max(edit) FROM unshredded")):
        return
    with db.writing():
        update_files(db)
    with explained(db.folder):
        db.run_in_turn("VACUUM")
        # The old pages stay in the write-ahead log for as long as anyone is reading them.
        if all(db.value("PRAGMA wal_checkpoint(TRUNCATE)") for _ in range(CHECKPOINT_TRIES)):
            raise RetrieveError(
                f"{db.folder}: another program is reading the library, so erased data is still in its files. "
                "Close that program and run `retrieve check`."
            )
    with db.writing():
        db.run("DELETE FROM unshredded WHERE edit <= ?", edit)


def _spots(db: Database, video: int, person: int) -> str:
    sql = f"SELECT {SPOTS} FROM figures f JOIN hits ON figure = f.id WHERE f.video = ? AND f.person = ?"
    return str(db.value(sql, video, person))


def _videos_naming(db: Database, person: int, names: Sequence[str]) -> Iterator[int]:
    """Videos that write one of their names, unless a namesake may be meant."""
    shared = db.column(
        f"SELECT key FROM names WHERE person != ? AND key {IN_LIST}", person, listed(map(name_key, names))
    )
    for name in names:
        if is_full(key := name_key(name)) and key not in shared:
            yield from (saying.video for saying in find_sayings(db, name, None))
            yield from db.column(
                """SELECT video FROM figures WHERE video NOT NULL AND (
                       name_key = ? OR instr(lower(description), lower(?))
                       OR id IN (SELECT figure FROM suggestions WHERE name = ? COLLATE NOCASE))""",
                *(key, name, name),
            )


def _written(evidence: Evidence, names: Sequence[str]) -> Iterator[Span]:
    """When a caption, a speaker label or a subtitle gives one of the names."""
    lines = [subtitle.text for subtitle in evidence.subtitles]
    for name in names:
        for mention in evidence.mentions:
            shorter = fits(mention.name, name) and len(words(mention.name)) <= len(words(name))
            if shorter or any(occurrences(words(name), [mention.description or ""])):
                yield mention.span
        for first, last in occurrences(words(name), lines):
            yield from (subtitle.span for subtitle in evidence.subtitles[first : last + 1])
