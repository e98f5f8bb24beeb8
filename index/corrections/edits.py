"""Say who is who, and in which role. Each is one step of the caller's transaction."""

from collections.abc import Mapping, Sequence

from index.corrections.describing import clean_name
from index.corrections.log import log_edit
from index.corrections.marks import apply_marks, figures_of, mark_figures, mark_hits, source_numbers
from index.errors import RetrieveError
from index.experts.pooling import pool
from index.identity.linking import link_figures
from index.identity.naming import ENROLMENT
from index.identity.people import carried_names, new_person, refresh, shown_id
from index.identity.roles import unsettle
from index.identity.statements import Statement, save_statement, stated
from index.records.answers import Hit, Role
from index.records.evidence import Embedding
from index.records.names import name_key
from index.records.programme import Naming
from index.storage.database import IN_LIST, Database, listed
from index.storage.figures import naming_columns
from index.storage.spots import Spot, figure_spots, write_spots
from index.storage.vectors import save_embeddings, update_files


def merge_people(db: Database, people: Sequence[int]) -> int:
    """The first keeps their id and name. The others' names become aliases."""
    kept, *others = people = list(dict.fromkeys(people))
    if not others:
        raise RetrieveError(f"These are already one person, {shown_id(kept)}.")
    carried = {person: carried_names(db, person) for person in people}
    given = [person for person in people if stated(db, person).name]
    names = [name for person in people for name in carried[person]]
    if not given and len(set(map(name_key, names))) == 1:
        names = []
    # Names that were given reach the merged person through their own edits.
    read = [name for person in people if person not in given for name in carried[person] if names]
    leads = bool(read) and read[0] == names[0]
    edit = log_edit(db, "merge", kept, names)
    said = Statement(name=read[0] if leads else None, aliases=tuple(read[leads:]), joined=tuple(others))
    save_statement(db, edit, kept, said)
    mark_figures(db, edit, [figure for person in people for figure in figures_of(db, person)], kept)
    db.run(f"UPDATE people SET successor = ? WHERE id {IN_LIST}", kept, listed(others))
    refresh(db, people)
    return kept


def split_person(db: Database, person: int, videos: Sequence[int], hits: Sequence[Hit]) -> int:
    """Make a new person of their part in some videos, and of some hits."""
    own = figures_of(db, person)
    chosen = {(hit.video.id, n) for hit in hits for n in _sources(db, person, hit)}
    taken: dict[int, list[Spot]] = {}
    whole = []
    for video in sorted({*videos, *(video for video, _ in chosen)}):
        for figure, spots in figure_spots(db, video).items():
            theirs = [spot for spot in spots if video in videos or (video, spot.number) in chosen]
            if theirs and figure in own:
                taken[figure] = theirs
                whole += [figure] if theirs == spots else []
    rest = [figure for figure in own if figure not in whole]
    if not taken:
        raise RetrieveError(f"{shown_id(person)} has no hit there, so there is nothing to split off.")
    if not rest:
        raise RetrieveError(
            f"That is all there is of {shown_id(person)}. Use `retrieve name` to rename them."
        )

    other = new_person(db)
    edit = log_edit(db, "split", other)
    # Both sides are marked, so that no later regrouping joins them again.
    mark_figures(db, edit, rest, person)
    mark_figures(db, edit, whole, other)
    for figure in taken.keys() - whole:
        mark_hits(db, edit, figure, taken[figure], other)
    for video in {video for video, _ in chosen}:
        apply_marks(db, video)
    refresh(db, [person, other])
    return other


def correct_roles(db: Database, person: int, role: Role, hits: Sequence[Hit]) -> None:
    sources = [(hit, numbers[0]) for hit in hits if (numbers := _sources(db, person, hit))]
    if not sources:
        raise RetrieveError(f"{shown_id(person)} has no hit there, so there is no role to correct.")
    more = f" and in {len(sources) - 1} more" if sources[1:] else ""
    first = sources[0][0]
    edit = log_edit(
        db, "role", person, detail=f"{role} at {first.span.start:.1f} s in {first.video.path.name}{more}"
    )
    for hit, number in sources:
        spots = (s for own in figure_spots(db, hit.video.id).values() for s in own if s.number == number)
        sql = "INSERT INTO roles SELECT ?, content, ?, ?, ?, ? FROM videos WHERE id = ?"
        db.run(sql, edit, write_spots(spots), hit.span.start, hit.span.end, role, hit.video.id)
        unsettle(db, hit.video.id)
    refresh(db, [person])


def enroll_people(db: Database, cast: Mapping[str, Sequence[Embedding]]) -> list[int]:
    """Add a named figure for each set of examples. It finds its person as any other figure does."""
    names = [clean_name(name) for name in cast]
    update_files(db)
    edit = log_edit(db, "enroll", None)
    figures = []
    for position, (name, embeddings) in enumerate(zip(names, cast.values(), strict=True)):
        naming = naming_columns(Naming(name, None, ENROLMENT, time=0.0, confidence=1.0))
        figures.append(db.insert("figures", enrolment=edit, position=position, **naming))
        save_embeddings(db, figures[-1], pool(embeddings))
    link_figures(db, figures, {})
    people = [db.value("SELECT person FROM figures WHERE id = ?", figure) for figure in figures]
    for name, person in zip(names, people, strict=True):
        if stated(db, person).refuses(name):
            raise RetrieveError(
                f"This is {shown_id(person)}, from whom the name {name} was taken off. "
                "To give it back, use `retrieve name`."
            )
    return people


def _sources(db: Database, person: int, hit: Hit) -> list[int]:
    """The numbers in the analysis of a hit of theirs. None if the hit is not theirs, or has changed since."""
    sql = """SELECT 1 FROM figures f JOIN hits ON figure = f.id
             WHERE f.video = ? AND f.person = ? AND number = ? AND start = ?"""
    is_theirs = db.value(sql, hit.video.id, person, hit.number, hit.span.start)
    return source_numbers(db, hit.video.id, hit.number) if is_theirs else []
