"""Tie what a user said to content, time and place, so that it outlives any one analysis."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from index.identity.people import current
from index.records.answers import Role
from index.records.box import Box
from index.records.spans import Span
from index.storage.database import IN_LIST, Database, listed
from index.storage.spots import SPOTS, Spot, figure_spots, read_spots, seconds_seen_and_heard

# Two detectors' boxes around one face overlap at least this much; those of two faces hardly do.
SAME_FACE_IOU = 0.2


def same_face(first: Box | None, second: Box | None) -> bool:
    return first is not None and second is not None and first.iou(second) >= SAME_FACE_IOU


def matching(marked: Sequence[Spot], spots: Sequence[Spot]) -> Iterator[Spot]:
    """Those of an analysis's `spots` that show whoever was marked, perhaps in another analysis."""
    unchanged = set(spots)
    for mark in marked:
        if mark in unchanged:
            yield mark
            continue
        near = [spot for spot in spots if spot.span.start < mark.span.end and mark.span.start < spot.span.end]
        faces = [
            spot
            for spot in near
            if same_face(mark.box, spot.box)
            and spot.span.overlap(mark.span) >= min(spot.span.seconds, mark.span.seconds) / 2
        ]
        yield from faces
        if not faces and mark.role is not Role.SILENT:
            # A voice has no place, and people talk over each other: take only the closest fit in time.
            heard = [spot for spot in near if spot.role is not Role.SILENT and not (mark.box and spot.box)]
            fits = {spot: _time_iou(spot.span, mark.span) for spot in heard}
            if fits and max(fits.values()) >= 1 / 2:
                yield max(fits, key=fits.__getitem__)


def _time_iou(first: Span, second: Span) -> float:
    return first.overlap(second) / (first.seconds + second.seconds - first.overlap(second))


def mark_figures(db: Database, edit: int, figures: Sequence[int], person: int) -> None:
    """Record that these figures are this person, and make it so."""
    unsaid = f"f.id {IN_LIST} AND NOT (pinned AND f.person = ?)"
    db.run(
        f"""INSERT INTO marks
            SELECT ?, content, (SELECT {SPOTS} FROM hits WHERE figure = f.id), origin IS NULL, ?,
                   f.id, person, pinned
            FROM figures f LEFT JOIN videos v ON v.id = video WHERE {unsaid}""",
        *(edit, person, listed(figures), person),
    )
    db.run(f"UPDATE figures AS f SET person = ?, pinned = 1 WHERE {unsaid}", person, listed(figures), person)


def mark_hits(db: Database, edit: int, figure: int, numbers: Sequence[int], person: int) -> None:
    """Record that some of a figure's hits are this person. `apply_marks` makes it so."""
    db.run(
        f"""INSERT INTO marks
            SELECT ?, content, (SELECT {SPOTS} FROM hits WHERE figure = f.id AND number {IN_LIST}), 0, ?,
                   f.id, person, pinned
            FROM figures f JOIN videos v ON v.id = video WHERE f.id = ?""",
        *(edit, listed(numbers), person, figure),
    )


def apply_marks(db: Database, video: int) -> set[int]:
    """Give each figure and hit of a video to whoever a user last said it is. Returns everyone affected."""
    present = "SELECT person FROM figures WHERE video = ? AND person NOT NULL"
    affected = set(db.column(present, video))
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
    for figure in (source, target):
        spots = read_spots(db.value(f"SELECT {SPOTS} FROM hits WHERE figure = ?", figure))
        sql = "UPDATE figures SET screen_seconds = ?, speaking_seconds = ? WHERE id = ?"
        db.run(sql, *seconds_seen_and_heard(spots), figure)
