"""Load figures and people as groups, and find whom they might be."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from index.experts.calibration import LINKING
from index.experts.pooling import unit
from index.identity.namesakes import names_of, names_of_person
from index.identity.scoring import Group
from index.identity.statements import stated
from index.records.evidence import Embedding
from index.storage.database import IN_LIST, Database, listed
from index.storage.vectors import similar_figures, unpack

# A person's face and voice are pooled over this many figures, so an anchor costs no more than a guest.
POOLED_FIGURES = 64


class Member(NamedTuple):
    """What a group starts as: one figure, or figures that stay with their person."""

    figure: int = 0
    person: int = 0


def members_of(db: Database, figures: Iterable[int]) -> list[Member]:
    rows = db.rows(f"SELECT id, person FROM figures WHERE id {IN_LIST} ORDER BY id", listed(figures))
    return [Member(person=person) if person else Member(figure) for figure, person in rows]


def load(db: Database, member: Member) -> Group:
    if not member.person:
        return group_of(db, [member.figure])
    # Enrolled examples, then the latest videos.
    sql = "SELECT id FROM figures WHERE person = ? AND video {} ORDER BY video DESC LIMIT ?"
    pooled = [db.column(sql.format(test), member.person, POOLED_FIGURES) for test in ("IS NULL", "NOT NULL")]
    group = group_of(db, pooled[0] + pooled[1])
    sql = "SELECT json_group_array(id), json_group_array(video), max(pinned) FROM figures WHERE person = ?"
    ((figures, videos, pinned),) = db.rows(sql, member.person)
    group.figures, group.videos = set(json.loads(figures)), set(json.loads(videos)) - {None}
    group.names = names_of_person(db, member.person)
    return _pin(db, group, member.person) if pinned else group


def pinned_group(db: Database, person: int, figures: list[int]) -> Group:
    return _pin(db, group_of(db, figures), person)


def _pin(db: Database, group: Group, person: int) -> Group:
    group.pin = person
    said = stated(db, person)
    read = tuple(reading for reading in group.names.read if not said.refuses(reading.name))
    given = frozenset(name for name in group.names.given if not said.refuses(name))
    group.names = replace(group.names, read=read, given=given).pinned(said.names)
    return group


def group_of(db: Database, figures: Sequence[int]) -> Group:
    rows = db.rows(
        """SELECT video, name_key, expert, reliability, vector FROM json_each(?) wanted
           CROSS JOIN figures f ON f.id = wanted.value LEFT JOIN vectors ON figure = f.id""",
        listed(figures),
    )
    group = Group.of(
        Embedding(r["expert"], unpack(r["vector"]), r["reliability"]) for r in rows if r["expert"]
    )
    group.figures, group.videos = set(figures), {row["video"] for row in rows if row["video"]}
    if any(row["name_key"] for row in rows):
        group.names = names_of(db, figures)
    return group


def candidates_for(db: Database, groups: list[Group]) -> list[list[Member]]:
    """For each group, whoever has a similar face or voice, or the same name."""
    figures: list[list[int]] = [[] for _ in groups]
    for expert in LINKING:
        if known := [n for n, group in enumerate(groups) if expert in group.pools]:
            queries = np.stack([unit(groups[n].pools[expert].mean) for n in known])
            for n, similar in zip(known, similar_figures(db, expert, queries), strict=True):
                figures[n] += similar
    candidates = []
    for group, similar in zip(groups, figures, strict=True):
        keys = listed(group.names.keys)
        unplaced = db.column(f"SELECT id FROM figures WHERE person IS NULL AND name_key {IN_LIST}", keys)
        namesakes = db.column(f"SELECT person FROM names WHERE key {IN_LIST}", keys)
        members = members_of(db, similar + unplaced) + [Member(person=person) for person in namesakes]
        candidates.append(list(dict.fromkeys(members)))
    return candidates
