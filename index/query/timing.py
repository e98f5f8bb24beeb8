"""How long each person has each role in each video, in the hits that a question chooses."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from index.query.question import Query, Sought, ignored_people, videos_with, weight_of
from index.query.search import find
from index.storage.database import IN_LIST, Database, listed
from index.storage.tallies import FIELDS, ROLES

Integers = NDArray[np.int64]
_HIT = np.dtype([(name, f"<{code}") for name, code in FIELDS.items()])
# So many videos' hits stay in the processor's cache.
VIDEOS_AT_ONCE = 100


@dataclass(frozen=True)
class Times:
    """A row for each person in each video."""

    video: Integers
    person: Integers
    # A column for each of ROLES.
    milliseconds: Integers

    def __getitem__(self, rows: NDArray[np.bool_] | Integers) -> "Times":
        return Times(self.video[rows], self.person[rows], self.milliseconds[rows])


def times_of(db: Database, people: Sought | None, query: Query, videos: list[int]) -> Times:
    weights = np.full(1 + (db.value("SELECT max(id) FROM people") or 0), float(people is None))
    if people is None:
        weights[ignored_people(db)] = 0
    else:
        weights[list(people)] = list(map(weight_of, people.values()))
        videos = videos_with(db, people, videos)
    chosen: dict[int, list[int]] | None = None
    if query.has_words or query.together_with:
        chosen = {}
        for found in find(db, people, replace(query, limit=None)):
            if found.row:
                chosen.setdefault(found.video, []).append(found.row["number"])
        videos = list(chosen)

    parts = [Times(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros((0, len(ROLES)), np.int64))]
    tallies = db.execute(f"SELECT video, packed FROM tallies WHERE video {IN_LIST}", [listed(videos)])
    while batch := tallies.fetchmany(VIDEOS_AT_ONCE):
        hits = np.frombuffer(b"".join(packed for _, packed in batch), _HIT)
        video = np.repeat(
            [video for video, _ in batch], [len(packed) // _HIT.itemsize for _, packed in batch]
        )
        person, length = hits["person"].astype(np.int64), hits["milliseconds"].astype(float)
        if query.min_seconds:
            length *= length / 1000 >= query.min_seconds
        if query.min_score:
            length *= np.round(hits["score"] * weights[person]) / 1000 >= query.min_score
        if chosen is not None:
            wanted = [each << 32 | number for each, _ in batch for number in chosen[each]]
            length *= np.isin(video << 32 | hits["number"], wanted)
        first = np.ones(len(hits), bool)
        first[1:] = (person[1:] != person[:-1]) | (video[1:] != video[:-1])
        cells = (np.cumsum(first) - 1) * len(ROLES) + hits["role"]
        sums = np.bincount(cells, length, len(ROLES) * int(first.sum())).reshape(-1, len(ROLES))
        parts.append(Times(video[first], person[first], sums.astype(np.int64)))
    times = Times(
        *(np.concatenate(each) for each in zip(*(vars(part).values() for part in parts), strict=True))
    )
    times.milliseconds[:, [bool(query.roles) and role not in query.roles for role in ROLES]] = 0
    return times[(weights[times.person] > 0) & times.milliseconds.any(axis=1)]
