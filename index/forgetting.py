"""Erase a person from the library's files for good."""

from collections.abc import Iterator, Sequence

from index.database import IN_LIST, Database, explained, listed
from index.erasure import WORDS, Erasure, Writing, erase, save_erasure
from index.errors import RetrieveError
from index.evidence import Evidence
from index.likeness import is_full
from index.marks import SPOTS, Spot, read_spots
from index.names import fits, name_key, name_words
from index.packing import load_analysis
from index.people import refresh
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
    names = _names_ever(db, ids)
    videos = db.column("SELECT DISTINCT video FROM figures WHERE person = ? AND video NOT NULL", person)
    places: dict[int, list[Spot]] = {video: [] for video in _videos_naming(db, person, names)}
    places |= {video: _spots(db, video, person) for video in videos}

    # A video that has left the library may come back.
    sql = f"SELECT content, spots FROM marks WHERE person {IN_LIST} AND content NOT NULL"
    for content, marked in db.rows(f"{sql} AND content NOT IN (SELECT content FROM videos)", listed(ids)):
        save_erasure(db, content, Erasure(read_spots(marked), []))
    db.run(f"DELETE FROM marks WHERE person {IN_LIST}", listed(ids))
    db.run(f"DELETE FROM edits WHERE person {IN_LIST} AND id NOT IN (SELECT edit FROM marks)", listed(ids))
    db.run(f"UPDATE edits SET names = NULL WHERE person {IN_LIST}", listed(ids))
    db.run("DELETE FROM figures WHERE person = ?", person)
    db.insert("unshredded", edit=db.insert("edits", kind="forget", person=person))
    refresh(db, [person])

    for number, spots in places.items():
        video = video_by_id(db, number)
        evidence, programme = load_analysis(db, video)
        others = db.column("SELECT n.name FROM figures JOIN names n USING (person) WHERE video = ?", number)
        erasure = Erasure(spots, list(_writings(evidence, names, others)))
        save_erasure(db, video.content, erasure)
        replace_analysis(db, number, *erase(evidence, programme, erasure))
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


def _names_ever(db: Database, people: list[int]) -> list[str]:
    """Including those that a later edit replaced."""
    return db.column(
        f"""SELECT name FROM figures WHERE name NOT NULL AND person {IN_LIST}
            UNION SELECT given.value FROM edits, json_each(names) given WHERE person {IN_LIST}""",
        *(listed(people), listed(people)),
    )


def _spots(db: Database, video: int, person: int) -> list[Spot]:
    sql = f"SELECT {SPOTS} FROM figures f JOIN hits ON figure = f.id WHERE f.video = ? AND f.person = ?"
    return read_spots(db.value(sql, video, person))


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


def _writings(evidence: Evidence, names: Sequence[str], others: Sequence[str]) -> Iterator[Writing]:
    """Where a caption, a speaker label or a subtitle gives one of the names, unless others there have it."""
    lines = [subtitle.text for subtitle in evidence.subtitles]
    for name in (name for name in names if not any(_is_short_for(name, other) for other in others)):
        for mention in evidence.mentions:
            theirs = _is_short_for(mention.name, name) and not any(
                _is_short_for(mention.name, o) for o in others
            )
            if theirs or any(occurrences(words(name), [mention.description or ""])):
                yield Writing(mention.source, mention.span, mention.box)
        for first, last in occurrences(words(name), lines):
            yield from (Writing(WORDS, subtitle.span) for subtitle in evidence.subtitles[first : last + 1])


def _is_short_for(short: str, name: str) -> bool:
    return fits(short, name) and len(name_words(short)) <= len(name_words(name))
