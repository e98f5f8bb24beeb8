"""Fill a library with synthetic records in the proportions of a television archive, by bulk inserts.

Each video lasts half an hour and has 350 shots, three anchors who are in every video, and 22 others. Six in
ten people appear once. Thumbnails and portraits are those of a real video, over and over. Packed analyses are
left out: no search reads them.
"""

import datetime
import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, product

import numpy as np

from benchmarks.synthetic_text import fill_text
from index.identity.people import refresh
from index.records.evidence import Embedding, Floats
from index.records.names import name_key
from index.storage.database import Database
from index.storage.vectors import rebuild_files

VIDEO_SECONDS, SHOTS, ANCHORS, OTHERS = 1800, 350, 3, 22
PEOPLE_PER_HOUR = 10
ANCHOR_HITS, OTHER_HITS = 60, 14
ONE_OFF_SHARE = 0.62
# For each expert: its size, the share of figures that have it, and the mean cosine of two samples of
# different people and of one person, as measured on photos and read speech.
EXPERTS = {"sface": (128, 0.9, 0.095, 0.68), "campplus": (192, 0.6, 0.087, 0.67)}
_SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfgklmnprstvz", "aeiou")]


@dataclass(frozen=True)
class Star:
    """A real person to put among the synthetic ones, so that real files find someone."""

    name: str | None
    embeddings: Sequence[Embedding]


def name_of(person: int) -> str:
    word = "".join(_SYLLABLES[person // len(_SYLLABLES) ** place % len(_SYLLABLES)] for place in range(3))
    return f"{word[:4].title()}n {word[::-1].title()}son"


def unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def blend(cores: Floats, share: float, chance: np.random.Generator) -> Floats:
    """Vectors such that two made from one core have a cosine of about `share`."""
    noise = unit(chance.standard_normal(cores.shape, np.float32))
    return unit(np.float32(share**0.5) * cores + np.float32((1 - share) ** 0.5) * noise)


def cores_of(expert: str, people: int) -> Floats:
    size, _, different, same = EXPERTS[expert]
    chance = np.random.default_rng(size)
    common = unit(chance.standard_normal(size, np.float32))
    return blend(np.tile(common, (people + 1, 1)), different / same, chance)


def fill(
    db: Database, hours: int, stars: dict[int, Star], thumbnails: Sequence[bytes], portraits: Sequence[bytes]
) -> None:
    """People are numbered from 1, the anchors first and then from the most often seen."""
    chance, videos, people = np.random.default_rng(0), hours * 3600 // VIDEO_SECONDS, hours * PEOPLE_PER_HOUR
    regulars = np.arange(ANCHORS + 1, round(people * (1 - ONE_OFF_SHARE)))
    fame = 1 / (regulars + 30.0)
    returning = chance.choice(regulars, videos * OTHERS - (people - ANCHORS), p=fame / fame.sum())
    others = chance.permutation(np.concatenate([np.arange(ANCHORS + 1, people + 1), returning]))
    cast = np.hstack([np.tile(np.arange(1, ANCHORS + 1), (videos, 1)), others.reshape(videos, OTHERS)])

    db.run("PRAGMA cache_size = -1000000")
    # A log of this one transaction would take as much room again.
    db.run("PRAGMA journal_mode = OFF")
    with db.writing():
        db.executemany("INSERT INTO people (id) VALUES (?)", ((n + 1,) for n in range(people)))
        _fill_videos(db, videos, thumbnails)
        _fill_figures(db, cast, stars, chance)
        db.executemany("INSERT INTO portraits VALUES (?, ?)", zip(range(1, cast.size + 1), cycle(portraits)))
        for expert, (_, share, _, same) in EXPERTS.items():
            cores = cores_of(expert, people)
            for person, star in stars.items():
                cores[person] = next((s.vector for s in star.embeddings if s.expert == expert), cores[person])
            figures = np.flatnonzero(chance.random(cast.size) < share)
            vectors = blend(cores[cast.ravel()[figures]], same, chance).astype("<f2")
            db.executemany(
                "INSERT INTO vectors (figure, expert, reliability, vector) VALUES (?, ?, 0.9, ?)",
                ((n + 1, expert, v.tobytes()) for n, v in zip(figures.tolist(), vectors, strict=True)),
            )
        _fill_hits(db)
        fill_text(db, chance)
        refresh(db, range(1, people + 1))
    db.run("PRAGMA journal_mode = WAL")
    with db.writing():
        rebuild_files(db)


def _fill_videos(db: Database, count: int, thumbnails: Sequence[bytes]) -> None:
    for n in range(1, count + 1):
        date = datetime.date(2005, 1, 1) + datetime.timedelta(n * 7919 % 7300)
        path = f"/archive/{date.year}/news_{n:05}.mxf".encode()
        facts = (n, f"{n:064x}", path, VIDEO_SECONDS, date.isoformat(), f"Channel {n % 8}", f"Show {n % 50}")
        db.run(
            """INSERT INTO videos (id, content, path, seconds, date, channel, programme, details,
                                   kit, recipe, width, height, rate_frames, rate_seconds, lost)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'neural', '{}', 1280, 720, 25, 1, '[]')""",
            *facts,
            json.dumps({"Identifier": f"N{n:06}", "Genre": f"Genre {n % 6}"}),
        )
        db.run("INSERT INTO files VALUES (?, ?, ?)", path, n, str(n))
    length, shots = VIDEO_SECONDS / SHOTS, zip(product(range(1, count + 1), range(SHOTS)), cycle(thumbnails))
    rows = ((video, n, n * length, (n + 1) * length, jpeg) for (video, n), jpeg in shots)
    db.executemany("INSERT INTO shots VALUES (?, ?, ?, ?, ?)", rows)


def _fill_figures(
    db: Database, cast: np.ndarray, stars: dict[int, Star], chance: np.random.Generator
) -> None:
    for (video, position), person in np.ndenumerate(cast):
        # Two people in three are ever captioned, each of them in half of their videos.
        if (person % 3 or person in stars) and chance.random() < 0.5:
            name = (person in stars and stars[person].name) or name_of(person)
            row = {
                "name": name,
                "name_key": name_key(name),
                "source": "caption",
                "named_at": 1,
                "confidence": 0.9,
            }
        else:
            row = {"link": "same face", "trust": round(chance.uniform(0.95, 1), 3)}
        db.insert("figures", video=video + 1, position=position, person=int(person), **row)


def _fill_hits(db: Database) -> None:
    indexes = db.rows("SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND name LIKE 'hits_by%'")
    for name, _ in indexes:
        db.run(f"DROP INDEX {name}")
    db.run(
        """INSERT INTO hits
               (figure, number, video, shot, start, end, role, box, cues, own_score, person, score)
           SELECT figure, number, video, shot, round(shot * ?1, 3), round((shot + 1) * ?1, 3),
                  CASE WHEN n % 5 = 0 THEN 'offscreen' WHEN n % 5 < 3 THEN 'silent' ELSE 'speaking' END,
                  iif(n % 5, '[0.412,0.083,0.204,0.471]', NULL), 'lips,screen time',
                  own, person, round(own * trust, 3)
           FROM (SELECT f.id AS figure, video, person, trust, value AS n, position * 100 + value AS number,
                        (f.id * 31 + value * 17) % ?2 AS shot,
                        1 - ((f.id * 7919 + value * 104729) % 400 + iif(value % 5, 0, 50)) / 1000.0 AS own
                 FROM figures f CROSS JOIN json_each(iif(position < ?3, ?4, ?5)))""",
        *(
            VIDEO_SECONDS / SHOTS,
            SHOTS,
            ANCHORS,
            *(json.dumps(list(range(n))) for n in (ANCHOR_HITS, OTHER_HITS)),
        ),
    )
    for _, sql in indexes:
        db.run(sql)
    db.run(
        """UPDATE figures SET (screen_seconds, speaking_seconds) = (
               SELECT total((end - start) * (role != 'offscreen')), total((end - start) * (role != 'silent'))
               FROM hits WHERE figure = figures.id)"""
    )
