"""One person's time on air: year by year, and with whom."""

from dataclasses import dataclass, replace

from index.identity.people import person_by_id
from index.query.ranking import Listed
from index.records.answers import Person
from index.storage.database import IN_LIST, Database, listed

# Company is counted in this many of someone's videos, so that an anchor costs no more than a guest.
COMPANY_VIDEOS = 100


@dataclass(frozen=True)
class Year:
    # None for the videos with no date.
    year: int | None
    screen_seconds: float
    speaking_seconds: float


@dataclass(frozen=True)
class Companion:
    person: Person
    # How many shots the two share.
    shots: int


def within(db: Database, person: Person, videos: list[int] | None) -> Person:
    """With only their time in these videos."""
    if videos is None:
        return person
    ((count, seen, heard),) = db.rows(
        f"""SELECT count(DISTINCT video), total(screen_seconds), total(speaking_seconds)
            FROM figures WHERE person = ? AND +video {IN_LIST}""",
        *(person.number, listed(videos)),
    )
    return replace(person, videos=count, screen_seconds=round(seen, 2), speaking_seconds=round(heard, 2))


def years(db: Database, person: int, videos: list[int] | None) -> list[Year]:
    """Oldest first. A video counts once, in the year of its first broadcast."""
    test, values = _among(videos)
    rows = db.rows(
        f"""SELECT substr(date, 1, 4) + 0 AS year, total(screen_seconds), total(speaking_seconds)
            FROM figures CROSS JOIN videos v ON v.id = video WHERE person = ? AND {test}
            GROUP BY year ORDER BY year NULLS LAST""",
        *(person, *values),
    )
    return [Year(year, round(seen, 2), round(heard, 2)) for year, seen, heard in rows]


def company(db: Database, person: int, videos: list[int] | None, limit: int) -> list[Companion]:
    """Whoever shares most shots with them, in the videos of theirs that were indexed last."""
    test, values = _among(videos)
    rows = db.rows(
        f"""WITH latest AS (SELECT DISTINCT video FROM figures WHERE person = ?1 AND {test}
                            ORDER BY video DESC LIMIT {COMPANY_VIDEOS}),
                 own AS (SELECT DISTINCT f.video, shot FROM latest CROSS JOIN figures f USING (video)
                         CROSS JOIN hits ON figure = f.id WHERE f.person = ?1),
                 shared AS (SELECT DISTINCT g.person, own.* FROM own
                            CROSS JOIN hits h INDEXED BY hits_by_shot USING (video, shot)
                            CROSS JOIN figures g ON g.id = h.figure WHERE g.person != ?1)
            SELECT id, shots FROM (SELECT person, count(*) AS shots FROM shared GROUP BY person)
            CROSS JOIN people ON id = person WHERE {Listed(fleeting=False).sql}
            ORDER BY shots DESC, id LIMIT ?""",
        *(person, *values, limit),
    )
    return [Companion(person_by_id(db, other), shots) for other, shots in rows]


def _among(videos: list[int] | None) -> tuple[str, list[str]]:
    return ("video NOT NULL", []) if videos is None else (f"+video {IN_LIST}", [listed(videos)])
