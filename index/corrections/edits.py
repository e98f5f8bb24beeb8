"""What a user can say about people, and taking it back. Each is one step of the caller's transaction."""

import datetime
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence

from index.corrections.marks import apply_marks, mark_figures, mark_hits
from index.errors import RetrieveError
from index.experts.pooling import pool
from index.identity.linking import link_figures
from index.identity.naming import ENROLMENT, given_names
from index.identity.people import ID, carried_names, current, new_person, refresh, shown_id
from index.records.answers import Edit
from index.records.evidence import Embedding
from index.records.names import name_key
from index.records.programme import Naming
from index.storage.database import IN_LIST, Database, listed
from index.storage.figures import naming_columns
from index.storage.vectors import save_embeddings, update_files

# Several times the longest real name.
LONGEST_NAME = 200


def clean_name(name: str) -> str:
    if len(name) > LONGEST_NAME:
        raise RetrieveError(f"A name may have at most {LONGEST_NAME} characters.")
    name = " ".join(unicodedata.normalize("NFC", name).replace("_", " ").split())
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name) or not name_key(name):
        raise RetrieveError(f"{name!r} is not a name: it needs letters, and no control characters.")
    if ID.fullmatch(name):
        raise RetrieveError(f"{name} is an id, not a name. To join two people, use `retrieve merge`.")
    return name


def name_person(db: Database, person: int, name: str, aliases: Sequence[str]) -> None:
    """The name replaces any that captions gave. Aliases add up for as long as the name stays."""
    names = [clean_name(each) for each in (name, *aliases)]
    before = given_names(db, person)
    if before and name_key(before[0]) == name_key(name):
        names += before[1:]
    mark_figures(db, _log(db, "name", person, names), _figures(db, person), person)
    refresh(db, [person])


def merge_people(db: Database, people: Sequence[int]) -> int:
    """The first keeps their id and name. The others' names become aliases."""
    kept, *others = dict.fromkeys(people)
    if not others:
        raise RetrieveError(f"These are already one person, {shown_id(kept)}.")
    names = [name for person in (kept, *others) for name in carried_names(db, person)]
    chosen = any(given_names(db, person) for person in people) or len(set(map(name_key, names))) > 1
    edit = _log(db, "merge", kept, names if chosen else [])
    mark_figures(db, edit, [figure for person in (kept, *others) for figure in _figures(db, person)], kept)
    db.run(f"UPDATE people SET successor = ? WHERE id {IN_LIST}", kept, listed(others))
    refresh(db, people)
    return kept


def split_person(db: Database, person: int, videos: Sequence[int], hits: Sequence[tuple[int, int]]) -> int:
    """Make a new person of their part in some videos, and of some hits, each a video and a number."""
    sql = "SELECT f.id, number FROM figures f JOIN hits ON figure = f.id WHERE f.person = ? AND f.video = ?"
    taken, whole = defaultdict(list), set()
    for video in {*videos, *(video for video, _ in hits)}:
        rows = db.rows(sql, person, video)
        left = set()
        for figure, number in rows:
            if video in videos or (video, number) in hits:
                taken[figure].append(number)
            else:
                left.add(figure)
        whole |= {figure for figure, _ in rows} - left
    rest = [figure for figure in _figures(db, person) if figure not in whole]
    if not taken:
        raise RetrieveError(f"{shown_id(person)} has no hit there, so there is nothing to split off.")
    if not rest:
        raise RetrieveError(
            f"That is all there is of {shown_id(person)}. Use `retrieve name` to rename them."
        )

    other = new_person(db)
    edit = _log(db, "split", other, [])
    # Both sides are marked, so that no later regrouping joins them again.
    mark_figures(db, edit, rest, person)
    mark_figures(db, edit, sorted(whole), other)
    for figure in taken.keys() - whole:
        mark_hits(db, edit, figure, taken[figure], other)
    for video in {video for video, _ in hits}:
        apply_marks(db, video)
    refresh(db, [person, other])
    return other


def enroll_people(db: Database, cast: Mapping[str, Sequence[Embedding]]) -> list[int]:
    """Add a named figure for each set of examples. It finds its person as any other figure does."""
    names = [clean_name(name) for name in cast]
    update_files(db)
    edit = _log(db, "enroll", None, [])
    figures = []
    for position, (name, embeddings) in enumerate(zip(names, cast.values(), strict=True)):
        naming = naming_columns(Naming(name, None, ENROLMENT, time=0.0, confidence=1.0))
        figures.append(db.insert("figures", enrolment=edit, position=position, **naming))
        save_embeddings(db, figures[-1], pool(embeddings))
    link_figures(db, figures, {})
    return [db.value("SELECT person FROM figures WHERE id = ?", figure) for figure in figures]


def undo_edit(db: Database) -> Edit:
    """Take back the latest edit, and whatever was inferred from it since."""
    if not (latest := list_edits(db, limit=1)):
        raise RetrieveError("There is nothing to undo.")
    edit = latest[0]
    if edit.kind == "forget":
        raise RetrieveError("The last edit was `forget`. Neither it nor the edits before it can be undone.")
    marks = db.rows("SELECT * FROM marks WHERE edit = ?", edit.number)
    people = {mark[column] for mark in marks for column in ("person", "was")}
    people.update(db.column("SELECT person FROM figures WHERE enrolment = ?", edit.number))
    people.update(db.column("SELECT person FROM edits WHERE id = ? AND person NOT NULL", edit.number))
    sql = f"SELECT id, person FROM figures WHERE person {IN_LIST} AND NOT pinned AND enrolment IS NOT ?"
    inferred = dict(map(tuple, db.rows(sql, listed(people), edit.number)))

    db.run(
        "UPDATE people SET successor = NULL WHERE id IN (SELECT was FROM marks WHERE edit = ?)", edit.number
    )
    # Marks whose figures are as they were are simply reversed. The others have to be matched again.
    sql = "UPDATE figures SET person = ?, pinned = ? WHERE id = ?"
    changed = {
        mark["content"]
        for mark in marks
        if not (mark["whole"] and db.execute(sql, (mark["was"], mark["was_pinned"], mark["figure"])).rowcount)
    }
    videos = db.column(f"SELECT id FROM videos WHERE content {IN_LIST}", listed(changed))
    db.run("UPDATE marks SET person = was WHERE edit = ?", edit.number)
    for video in videos:
        people |= apply_marks(db, video)
    sql = "UPDATE people SET successor = ? WHERE id = (SELECT person FROM edits WHERE id = ?)"
    if edit.kind == "split":
        was = db.value("SELECT was FROM marks WHERE edit = ?", edit.number)
        db.run(sql, was, edit.number)
    db.run("DELETE FROM edits WHERE id = ?", edit.number)
    for video in videos:
        people |= apply_marks(db, video)

    db.run(f"UPDATE figures SET person = NULL WHERE id {IN_LIST} AND NOT pinned", listed(inferred))
    refresh(db, people)
    link_figures(db, list(inferred), {figure: current(db, person) for figure, person in inferred.items()})
    return edit


def list_edits(db: Database, limit: int | None = None) -> list[Edit]:
    """Latest first."""
    return [
        Edit(
            number,
            kind,
            datetime.datetime.fromisoformat(made).replace(tzinfo=datetime.UTC),
            shown_id(person) if person else None,
            tuple(
                db.column("SELECT value FROM json_each(?)", names)
                or db.column("SELECT name FROM figures WHERE enrolment = ?", number)
            ),
        )
        for number, kind, made, person, names in db.rows(
            "SELECT * FROM edits ORDER BY id DESC LIMIT ?", limit or -1
        )
    ]


def _log(db: Database, kind: str, person: int | None, names: list[str]) -> int:
    return db.insert("edits", kind=kind, person=person, names=listed(dict.fromkeys(names)) if names else None)


def _figures(db: Database, person: int) -> list[int]:
    return db.column("SELECT id FROM figures WHERE person = ?", person)
