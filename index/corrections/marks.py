"""Tie what a user said to content, time and place, so that it outlives any one analysis."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from index.identity.people import current
from index.identity.roles import unsettle
from index.storage.database import IN_LIST, Database, listed
from index.storage.spots import FIGURE_SPOTS, Spot, figure_spots, matching, read_spots, recount, write_spots


def source_numbers(db: Database, video: int, number: int) -> list[int]:
    """The hits of the analysis that a hit was made from. A face comes first."""
    sql = "SELECT sources FROM figures f JOIN hits ON figure = f.id WHERE f.video = ? AND number = ?"
    return list(json.loads(db.value(sql, video, number) or listed([number])))


def figures_of(db: Database, person: int) -> list[int]:
    return db.column("SELECT id FROM figures WHERE person = ?", person)


def mark_figures(db: Database, edit: int, figures: Sequence[int], person: int) -> None:
    """Record that these figures are this person, and make it so."""
    unsaid = f"f.id {IN_LIST} AND NOT (pinned AND f.person = ?)"
    db.run(
        f"""INSERT INTO marks
            SELECT ?, content, {FIGURE_SPOTS}, origin IS NULL, ?, f.id, person, pinned
            FROM figures f LEFT JOIN videos v ON v.id = video WHERE {unsaid}""",
        *(edit, person, listed(figures), person),
    )
    db.run(f"UPDATE figures AS f SET person = ?, pinned = 1 WHERE {unsaid}", person, listed(figures), person)


def mark_hits(db: Database, edit: int, figure: int, spots: Collection[Spot], person: int) -> None:
    """Record that some of a figure's hits are this person. `apply_marks` makes it so."""
    db.run(
        """INSERT INTO marks SELECT ?, content, ?, 0, ?, f.id, person, pinned
           FROM figures f JOIN videos v ON v.id = video WHERE f.id = ?""",
        *(edit, write_spots(spots), person, figure),
    )


def apply_marks(db: Database, video: int) -> set[int]:
    """Give each figure and hit of a video to whoever a user last said it is. Returns everyone affected."""
    present = "SELECT person FROM figures WHERE video = ? AND person NOT NULL"
    affected = set(db.column(present, video))
    unsettle(db, video)
    for part, origin in db.rows("SELECT id, origin FROM figures WHERE video = ? AND origin NOT NULL", video):
        _move_hits(db, part, db.column("SELECT number FROM hits WHERE figure = ?", part), origin)
        db.run("DELETE FROM figures WHERE id = ?", part)

    figures = figure_spots(db, video)
    spots = [spot for own in figures.values() for spot in own]
    said: dict[Spot, tuple[int, bool]] = {}
    sql = (
        "SELECT spots, whole, person FROM marks JOIN videos USING (content) WHERE id = ? ORDER BY marks.rowid"
    )
    for marked, whole, person in db.rows(sql, video):
        said |= dict.fromkeys(matching(read_spots(marked), spots), (current(db, person), whole))

    for figure, own in figures.items():
        votes: Counter[int] = Counter()
        numbers = defaultdict(list)
        for spot in own:
            if spot in said:
                person, whole = said[spot]
                numbers[person].append(spot.number)
                votes[person] += round(spot.span.seconds * 1000) if whole else 0
        owner = next((person for person, _ in (+votes).most_common(1)), None)
        if owner is None and all(spot in said for spot in own):
            # Nothing is left of the figure that these hits were taken from.
            owner = max(numbers, key=lambda person: len(numbers[person]))
        sql = "UPDATE figures SET person = coalesce(?, person), pinned = ? WHERE id = ?"
        db.run(sql, owner, owner is not None, figure)
        position = db.value("SELECT position FROM figures WHERE id = ?", figure)
        for person in sorted(numbers.keys() - {owner}):
            part = db.insert(
                "figures", video=video, position=position, origin=figure, person=person, pinned=1
            )
            _move_hits(db, figure, numbers[person], part)
    return affected | set(db.column(present, video))


def _move_hits(db: Database, source: int, numbers: Sequence[int], target: int) -> None:
    db.run(
        f"""UPDATE hits SET (figure, person, score) = (
                SELECT id, person, round(own_score * iif(pinned, 1, trust), 3) FROM figures WHERE id = ?)
            WHERE figure = ? AND number {IN_LIST}""",
        *(target, source, listed(numbers)),
    )
    recount(db, source)
    recount(db, target)
