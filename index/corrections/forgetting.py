"""Erase a person from the library for good."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from index.corrections.cells import erase_from_cells
from index.corrections.erasing.erasure import names_at
from index.corrections.erasing.prose import Lexicon
from index.corrections.erasing.recognising import Reader, holds_name
from index.corrections.erasing.screening import erase, names_in
from index.corrections.erasing.spellings import Spelling, spelling_of
from index.corrections.erasing.striking import pictured_writings, touching
from index.corrections.erasing.traces import Erasure, salt_of, save_erasure, save_spelling
from index.corrections.erasing.writings import Written
from index.corrections.log import log_edit
from index.corrections.remains import look_alikes, remains
from index.corrections.replacing import rewrite_analysis
from index.corrections.shredding import check_room
from index.identity.people import refresh
from index.identity.statements import MISREADING, read_statement, save_statement, spelling_likeness, stated
from index.records.answers import Role
from index.records.names import GENERATIONS, name_words
from index.records.remains import Remains
from index.storage.database import IN_LIST, Database, listed
from index.storage.serialisation import load_analysis
from index.storage.spots import FIGURE_SPOTS, Spot, read_spots
from index.storage.vectors import delete_files
from index.storage.videos import video_by_id
from index.storage.vocabulary import videos_with_words, words_like


def forget_person(db: Database, person: int, always: bool, lexicon: Lexicon) -> Remains:
    """Erase their vectors, pictures, words and names, as one step of the caller's transaction.

    The bytes stay in the files' free space until `shred` is called.
    """
    check_room(db)
    # Everyone who was merged into them.
    ids = db.column(
        """WITH RECURSIVE same (id) AS (
               SELECT ? UNION SELECT p.id FROM people p JOIN same ON successor = same.id)
           SELECT id FROM same""",
        person,
    )
    names, alike = _names_ever(db, person, ids), look_alikes(db, person)
    spelling = spelling_of(names, salt_of(db), db.column("SELECT name FROM names WHERE person != ?", person))
    places: dict[int, list[Spot]] = {video: [] for video in _videos_naming(db, names)}
    sql = f"SELECT video, {FIGURE_SPOTS} FROM figures f WHERE person = ? AND video NOT NULL"
    for video, spots in db.rows(sql, person):
        places.setdefault(video, []).extend(read_spots(spots))

    edit = _erase_records(db, person, ids)
    save_spelling(db, edit, spelling, always)
    for video, spots in sorted(places.items()):
        _erase_from(db, video, edit, spots, spelling, lexicon)
    _erase_from_log(db, spelling, lexicon)
    erase_from_cells(db, spelling, lexicon)
    # A full-text index keeps deleted words until it is merged.
    for table in db.column("SELECT name FROM sqlite_master WHERE sql LIKE '%USING fts5%'"):
        db.run(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
    delete_files(db)
    return remains(db, alike, names, lexicon)


def _names_ever(db: Database, person: int, ids: list[int]) -> list[str]:
    """Including those that a later edit replaced, and misreadings, but none that was taken off as wrong."""
    names = db.column(
        f"""SELECT name FROM figures WHERE name NOT NULL AND person = ?1
            UNION SELECT name FROM names WHERE person = ?1
            UNION SELECT given.value FROM edits, json_each(names) given WHERE person {IN_LIST}""",
        *(person, listed(ids)),
    )
    said = stated(db, person)
    names = [name for name in names if not said.refuses(name)]
    doubtful = db.column("SELECT DISTINCT name FROM readings WHERE person = ?", person)
    return names + [
        each for each in doubtful if any(spelling_likeness(each, name) >= MISREADING for name in names)
    ]


def _videos_naming(db: Database, names: Sequence[str]) -> Iterator[int]:
    """Those that may write one of the names."""
    for parts in map(name_words, names):
        first, last = parts[0], parts[-2 if parts[-1] in GENERATIONS and parts[1:] else -1]
        for text in {last, first + last, last + first, "".join(parts)}:
            yield from videos_with_words(db, text)
        for word in words_like(db, last):
            yield from videos_with_words(db, f"{first} {word}")


def _erase_records(db: Database, person: int, ids: list[int]) -> int:
    """Erase what is filed under the person, and return the number of this edit."""
    edit, theirs = log_edit(db, "forget", person), listed(ids)
    # A video that has left the library may come back.
    sql = f"SELECT content, spots FROM marks WHERE person {IN_LIST} AND content NOT NULL"
    for content, marked in db.rows(f"{sql} AND content NOT IN (SELECT content FROM videos)", theirs):
        save_erasure(db, content, edit, Erasure(read_spots(marked)))
    for table in ("marks", "statements", "figures"):
        db.run(f"DELETE FROM {table} WHERE person {IN_LIST}", theirs)
    db.run(
        f"""DELETE FROM edits WHERE person {IN_LIST} AND kind != 'forget'
            AND id NOT IN (SELECT edit FROM marks UNION ALL SELECT edit FROM statements)""",
        theirs,
    )
    db.run(f"UPDATE edits SET names = NULL WHERE person {IN_LIST}", theirs)
    db.insert("unshredded", edit=edit)
    refresh(db, ids)
    return edit


def _erase_from(
    db: Database, number: int, edit: int, spots: list[Spot], spelling: Spelling, lexicon: Lexicon
) -> None:
    video, salt, others = video_by_id(db, number), salt_of(db), names_in(db, number)
    evidence, programme = load_analysis(db, video)
    written = Written(evidence, programme, salt)
    lines = Reader(spelling, written.prose, lexicon).lines(bool(spots), others)
    if spots:
        called = spelling_of(names_at(programme, Erasure(spots)), salt)
        lines |= Reader(called, written.prose, lexicon).lines(True, others)
    if spots or lines:
        named, heard = written.parts(lines), [spot.span for spot in spots if spot.role is not Role.SILENT]
        turns = [turn.span for turn in evidence.turns]
        speech = [turns[n] for n in sorted(touching(turns, heard))]
        erasure = Erasure(spots, pictured_writings(evidence, programme, named), speech)
        save_erasure(db, video.content, edit, erasure)
        rewrite_analysis(db, number, *erase(evidence, programme, [erasure], named))


def _erase_from_log(db: Database, spelling: Spelling, lexicon: Lexicon) -> None:
    """Their name may once have been given to someone else, or be in someone's description."""
    salt = salt_of(db)

    def without(texts: Iterable[str | None]) -> tuple[str, ...]:
        return tuple(text for text in texts if text and not holds_name(text, spelling, salt, lexicon))

    for number, names in db.rows("SELECT id, names FROM edits WHERE names NOT NULL"):
        kept = without(json.loads(names))
        db.run("UPDATE edits SET names = ? WHERE id = ?", listed(kept) if kept else None, number)
    for person, edit, text in db.rows("SELECT person, edit, said FROM statements"):
        said = read_statement(text)
        clean = replace(
            said,
            name=said.name if without([said.name]) else None,
            aliases=without(said.aliases),
            removed=without(said.removed),
            refused=without(said.refused),
            description=said.description and "".join(without([said.description])),
        )
        if clean != said:
            save_statement(db, edit, person, clean)
            refresh(db, [person])
