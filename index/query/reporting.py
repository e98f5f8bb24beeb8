"""Add up screen time and speaking time in groups."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from index.identity.people import shown_id
from index.query.groups import PERSON, ROLE, Entry, Group, groups_of, match_entries
from index.query.question import Query, Sought, each_of
from index.query.ranking import fleeting_people
from index.query.scope import broadcasts_in
from index.query.timing import Integers, Times, times_of
from index.records.answers import Role
from index.records.reports import SECONDS, SHARES, Report, shown_seconds
from index.storage.database import IN_LIST, Database, listed
from index.storage.tallies import ROLES

# The roles that count towards each of SECONDS.
_COUNTED = (
    (Role.SPEAKING, Role.SILENT),
    (Role.SPEAKING, Role.OFFSCREEN),
    (Role.SPEAKING,),
    (Role.OFFSCREEN,),
)
_HEADINGS = "SELECT DISTINCT key FROM broadcasts, json_each(details) ORDER BY key"


def make_report(
    db: Database,
    people: Sought | None,
    query: Query,
    by: Sequence[str],
    entries: Sequence[Entry],
    fleeting: bool,
) -> Report:
    """Rows run in the order of their broadcasts' groups, and within those from the longest speaking time."""
    broadcasts = broadcasts_in(db, query.scope, "video, path, date, channel, programme, details")
    broadcasts.sort(key=lambda row: row["video"])
    matched, unmatched = match_entries(db, entries)
    groups = groups_of(by, broadcasts, entries, matched, lambda: db.column(_HEADINGS))
    videos = np.array([row["video"] for row in broadcasts], np.int64)

    times = times_of(db, people, query, np.unique(videos).tolist())
    brief = np.isin(times.person, [] if fleeting or people is not None else fleeting_people(db, None))
    hidden = len(np.unique(times.person[brief]))
    times, broadcast = _for_each_broadcast(times[~brief], videos)
    role = np.zeros_like(broadcast)
    if any(group.field == ROLE for group in groups):
        cell, role = np.nonzero(times.milliseconds)
        times, broadcast = times[cell], broadcast[cell]
        times.milliseconds[role[:, None] != np.arange(len(ROLES))] = 0

    coded = {group.field: _coded(group, times.person, broadcast, role) for group in groups}
    outer = [group.field for group in groups if group.of_broadcasts is not None]
    inner = [group.field for group in groups if group.of_broadcasts is None]
    part = _combined(np.zeros_like(broadcast), [coded[field][0] for field in outer])
    row = _combined(part, [coded[field][0] for field in inner])
    sample = np.zeros(row.max(initial=-1) + 1, np.int64)
    sample[row] = np.arange(len(row))
    by_role = {each: np.bincount(row, times.milliseconds[:, n]) for n, each in enumerate(ROLES)}
    sums = [np.sum([by_role[each] for each in roles], axis=0) for roles in _COUNTED]
    whole = part[sample] if inner else np.zeros_like(sample)
    shares = [each / np.maximum(1, np.bincount(whole, each))[whole] for each in sums[: len(SHARES)]]
    pairs = np.sort(row * len(videos) + broadcast)
    counts = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // max(1, len(videos)))
    order = np.lexsort((-sums[0], -sums[1], part[sample]))[query.offset : query.end]

    columns: dict[str, list[Any]] = {}
    for field, (codes, labels) in coded.items():
        chosen = codes[sample[order]]
        columns |= _people(db, chosen) if field == PERSON else {field: _picked(labels, chosen)}
    columns |= {
        field: shown_seconds(each[order].astype(np.int64)).tolist()
        for field, each in zip(SECONDS, sums, strict=True)
    }
    columns |= {field: each[order].round(6).tolist() for field, each in zip(SHARES, shares, strict=True)}
    columns["broadcasts"] = counts[order].tolist()
    total = {field: shown_seconds(int(each.sum())) for field, each in zip(SECONDS, sums, strict=True)}
    within = tuple(outer if inner else ())
    return Report(tuple(coded), within, columns, total, tuple(_filters(query)), hidden, tuple(unmatched))


def _for_each_broadcast(times: Times, videos: Integers) -> tuple[Times, Integers]:
    """Each row once for each place that its video has among the sorted `videos`, and that place."""
    first, last = np.searchsorted(videos, times.video), np.searchsorted(videos, times.video, "right")
    rows = np.repeat(np.arange(len(first)), last - first)
    return times[rows], np.arange(len(rows)) + (last - np.cumsum(last - first))[rows]


def _coded(group: Group, person: Integers, broadcast: Integers, role: Integers) -> tuple[Integers, list[Any]]:
    """A number for each row's label, and the label of each number."""
    if group.of_broadcasts is not None:
        codes, labels = _numbered(group.of_broadcasts, fold=group.field != "video")
        return codes[broadcast], labels
    if group.of_people is not None:
        codes, labels = _numbered(
            [group.of_people.get(n) for n in range(person.max(initial=0) + 1)], fold=True
        )
        return codes[person], labels
    return (role, list(map(str, ROLES))) if group.field == ROLE else (person, [])


def _numbered(labels: list[str | None], fold: bool) -> tuple[Integers, list[str | None]]:
    """In alphabetical order, with the unknown last. Folded labels are the same whatever their case."""
    keys = {label: " ".join(label.casefold().split()) if fold else label for label in set(labels) if label}
    spellings = {key: label for label, key in sorted(keys.items(), reverse=True)}
    numbers = {key: number for number, key in enumerate(sorted(spellings))}
    codes = [numbers[keys[label]] if label else len(numbers) for label in labels]
    return np.array(codes, np.int64), [*(spellings[key] for key in numbers), None]


def _combined(numbers: Integers, columns: list[Integers]) -> Integers:
    """The rank of each row among the different rows."""
    for codes in columns:
        numbers = np.unique(numbers * (codes.max(initial=0) + 1) + codes, return_inverse=True)[1]
    return numbers


def _people(db: Database, ids: Integers) -> dict[str, list[Any]]:
    people, codes = np.unique(ids, return_inverse=True)
    rows = db.rows(
        f"SELECT name, authority FROM people WHERE id {IN_LIST} ORDER BY id", listed(people.tolist())
    )
    return {
        PERSON: _picked(list(map(shown_id, people.tolist())), codes),
        "name": _picked([row[0] for row in rows], codes),
        "authority": _picked([row[1] for row in rows], codes),
    }


def _picked(labels: list[Any], codes: Integers) -> list[Any]:
    return list(np.array(labels, object)[codes])


def _filters(query: Query) -> Iterator[str]:
    scope = query.scope
    for what, value in (
        ("Videos", scope.video),
        ("Channel", scope.channel),
        ("Programme", scope.programme),
        ("From", scope.since),
        ("To", scope.until),
        ("Roles", ", ".join(query.roles)),
        ("With", ", ".join(query.together_with)),
        ("Says", ", ".join(each_of(query.says))),
        ("Shows", ", ".join(each_of(query.shows))),
        ("Least seconds", query.min_seconds),
        ("Least score", query.min_score),
    ):
        if value:
            yield f"{what}: {value}"
