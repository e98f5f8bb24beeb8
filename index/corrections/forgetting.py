"""Erase a person from the library's files for good."""

from collections.abc import Iterator, Sequence

from index.corrections.erasure import Erasure, erase, save_erasure
from index.corrections.replacing import replace_analysis
from index.corrections.writings import find_writings
from index.errors import RetrieveError
from index.identity.people import refresh
from index.records.names import is_full, name_key
from index.storage.database import IN_LIST, Database, explained, listed
from index.storage.serialisation import load_analysis
from index.storage.speech import find_sayings
from index.storage.spots import FIGURE_SPOTS, Spot, read_spots
from index.storage.vectors import delete_files, update_files
from index.storage.videos import video_by_id
from index.storage.vocabulary import videos_with_words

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
    db.run(f"DELETE FROM statements WHERE person {IN_LIST}", listed(ids))
    db.run("DELETE FROM figures WHERE person = ?", person)
    db.insert("unshredded", edit=db.insert("edits", kind="forget", person=person))
    refresh(db, [person])

    for number, spots in places.items():
        video = video_by_id(db, number)
        evidence, programme = load_analysis(db, video)
        others = db.column("SELECT n.name FROM figures JOIN names n USING (person) WHERE video = ?", number)
        erasure = Erasure(spots, list(find_writings(evidence, programme, names, others)))
        if erasure.spots or erasure.writings:
            save_erasure(db, video.content, erasure)
            replace_analysis(db, number, *erase(evidence, programme, erasure))
    db.run("INSERT INTO spoken (spoken) VALUES ('optimize')")
    db.run("INSERT INTO vocabulary (vocabulary) VALUES ('optimize')")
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
    sql = f"SELECT {FIGURE_SPOTS} FROM figures f WHERE video = ? AND person = ?"
    return [spot for spots in db.column(sql, video, person) for spot in read_spots(spots)]


def _videos_naming(db: Database, person: int, names: Sequence[str]) -> Iterator[int]:
    """Videos that write one of their names, unless a namesake may be meant."""
    shared = db.column(
        f"SELECT key FROM names WHERE person != ? AND key {IN_LIST}", person, listed(map(name_key, names))
    )
    for name in names:
        if is_full(key := name_key(name)) and key not in shared:
            yield from videos_with_words(db, name)
            yield from (saying.video for saying in find_sayings(db, name, None))
            yield from db.column(
                """SELECT video FROM figures WHERE video NOT NULL AND (
                       name_key = ? OR instr(lower(description), lower(?))
                       OR id IN (SELECT figure FROM suggestions WHERE name = ? COLLATE NOCASE))""",
                *(key, name, name),
            )
