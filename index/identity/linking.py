"""Decide which person each figure is: one video at a time, or the whole library afresh."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from index.experts.calibration import LINKING
from index.identity.clustering import Grouping
from index.identity.naming import ENROLMENT, given_names
from index.identity.people import new_person, person_by_id, refresh
from index.identity.scoring import LINK_LOG_ODDS, Group, Match, resemblance
from index.records.answers import Reason, Role, Suggestions
from index.records.evidence import Embedding
from index.records.names import name_key
from index.records.spans import intersect
from index.storage.database import IN_LIST, Database, listed
from index.storage.spots import figure_spots
from index.storage.vectors import similar_figures, unpack

# A person's face and voice are pooled over this many figures, so an anchor costs no more than a guest.
POOLED_FIGURES = 64
# A merge is suggested from one chance in twenty.
SUGGESTION_LOG_ODDS = -3.0
MOST_SUGGESTIONS = 3


class Member(NamedTuple):
    """What a group starts as: one figure, or figures that stay with their person."""

    figure: int = 0
    person: int = 0


def link_figures(db: Database, figures: Sequence[int], former: Mapping[int, int]) -> None:
    """Find people for those of the figures that have none. `former` says who some of them used to be."""
    members = list(dict.fromkeys(_members(db, figures)))
    groups = [_load(db, member) for member in members]
    places = {member: n for n, member in enumerate(members)}
    pairs = []
    for n, candidates in enumerate(_candidates(db, groups)):
        for member in candidates:
            if member not in places:
                places[member] = len(members)
                members.append(member)
                groups.append(_load(db, member))
            pairs.append((n, places[member]))
    grouping = Grouping(groups, _library_size(db), partial(_told_apart, db))
    while grouping.join(pairs):
        pass
    _assign(db, members, grouping, former)


def regroup(db: Database) -> None:
    """Regroup every figure that no edit has placed, in an order that owes nothing to when it was indexed."""
    rows = db.rows(
        """SELECT f.id, person, pinned FROM figures f LEFT JOIN videos v ON v.id = video
           ORDER BY content, enrolment, position, f.id"""
    )
    pinned = defaultdict(list)
    for figure, person, is_pinned in rows:
        if is_pinned:
            pinned[person].append(figure)
    former = {figure: person for figure, person, is_pinned in rows if not is_pinned}
    members = [Member(person=person) for person in pinned] + [Member(figure) for figure in former]
    groups = [_pinned_group(db, person, figures) for person, figures in pinned.items()]
    groups += [_group(db, [figure]) for figure in former]
    grouping = Grouping(groups, len(rows), partial(_told_apart, db))
    grouping.join_all()
    _assign(db, members, grouping, former)


def people_like(db: Database, embeddings: Iterable[Embedding]) -> dict[int, Reason]:
    """The people whom a photo or a voice clip surely shows."""
    example = Group()
    for embedding in embeddings:
        example.add(embedding)
    return {
        person: Reason(f"{' and '.join(link.cues)} of the example", confidence=link.confidence)
        for person, link in _resembling(db, example)
        if link.log_odds >= LINK_LOG_ODDS
    }


def suggest(db: Database, person: int) -> Suggestions:
    """Doubtful readings of a person's name, and people whom they resemble without having been linked."""
    group = _load(db, Member(person=person))
    alike = [other for other, link in _resembling(db, group) if link.log_odds >= SUGGESTION_LOG_ODDS]
    namesakes = db.column(f"SELECT person FROM names WHERE key {IN_LIST}", listed(group.names))
    others = [other for other in dict.fromkeys(alike + namesakes) if other != person]
    merges = tuple(person_by_id(db, other) for other in others[:MOST_SUGGESTIONS])
    readings = db.column(
        """SELECT s.name FROM figures f JOIN suggestions s ON s.figure = f.id WHERE person = ?
           GROUP BY s.name ORDER BY total(s.confidence) DESC""",
        person,
    )
    names = [name for name in readings if name_key(name) not in group.names]
    return Suggestions(tuple(names[:MOST_SUGGESTIONS]), merges)


def _library_size(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM figures"))


def _told_apart(db: Database, first: Group, second: Group) -> bool:
    """Two figures of a video are two people, unless one is only seen and one only heard, at other times."""
    for video in first.videos & second.videos:
        spots = figure_spots(db, video)
        for pair in product(spots.keys() & first.figures, spots.keys() & second.figures):
            roles = sorted(sorted({spot.role for spot in spots[figure]}) for figure in pair)
            if roles != [[Role.OFFSCREEN], [Role.SILENT]]:
                return True
            if intersect(*([spot.span for spot in spots[figure]] for figure in pair)):
                return True
    return False


def _members(db: Database, figures: Iterable[int]) -> list[Member]:
    rows = db.rows(f"SELECT id, person FROM figures WHERE id {IN_LIST} ORDER BY id", listed(figures))
    return [Member(person=person) if person else Member(figure) for figure, person in rows]


def _load(db: Database, member: Member) -> Group:
    if not member.person:
        return _group(db, [member.figure])
    # Enrolled examples, then the latest videos.
    sql = "SELECT id FROM figures WHERE person = ? AND video {} ORDER BY video DESC LIMIT ?"
    pooled = [db.column(sql.format(test), member.person, POOLED_FIGURES) for test in ("IS NULL", "NOT NULL")]
    group = _group(db, pooled[0] + pooled[1])
    sql = "SELECT json_group_array(id), json_group_array(video), max(pinned) FROM figures WHERE person = ?"
    ((figures, videos, pinned),) = db.rows(sql, member.person)
    group.figures, group.videos = set(json.loads(figures)), set(json.loads(videos)) - {None}
    sql = "SELECT DISTINCT name_key, source FROM figures WHERE person = ? AND name_key NOT NULL"
    for key, source in db.rows(sql, member.person):
        (group.given if source == ENROLMENT else group.written).add(key)
    return _pin(db, group, member.person) if pinned else group


def _pinned_group(db: Database, person: int, figures: list[int]) -> Group:
    return _pin(db, _group(db, figures), person)


def _pin(db: Database, group: Group, person: int) -> Group:
    group.pin = person
    group.given = set(map(name_key, given_names(db, person))) or group.given
    return group


def _group(db: Database, figures: Sequence[int]) -> Group:
    group = Group(set(figures))
    for video, key, source, expert, reliability, vector in db.rows(
        """SELECT video, name_key, source, expert, reliability, vector FROM json_each(?) wanted
           CROSS JOIN figures f ON f.id = wanted.value LEFT JOIN vectors ON figure = f.id""",
        listed(figures),
    ):
        if video:
            group.videos.add(video)
        if key:
            (group.given if source == ENROLMENT else group.written).add(key)
        if expert:
            group.add(Embedding(expert, unpack(vector), reliability))
    return group


def _candidates(db: Database, groups: list[Group]) -> list[list[Member]]:
    """For each group, whoever has a similar face or voice, or the same name."""
    figures: list[list[int]] = [[] for _ in groups]
    for expert in LINKING:
        if known := [n for n, group in enumerate(groups) if expert in group.pools]:
            queries = np.stack([groups[n].pools[expert].direction for n in known])
            for n, similar in zip(known, similar_figures(db, expert, queries), strict=True):
                figures[n] += similar
    candidates = []
    for group, similar in zip(groups, figures, strict=True):
        keys = listed(group.names)
        unplaced = db.column(f"SELECT id FROM figures WHERE person IS NULL AND name_key {IN_LIST}", keys)
        namesakes = db.column(f"SELECT person FROM names WHERE key {IN_LIST}", keys)
        members = _members(db, similar + unplaced) + [Member(person=person) for person in namesakes]
        candidates.append(list(dict.fromkeys(members)))
    return candidates


def _resembling(db: Database, group: Group) -> list[tuple[int, Match]]:
    (members,), size = _candidates(db, [group]), _library_size(db)
    links = [(m.person, resemblance(group, _load(db, m), size)) for m in members if m.person]
    return sorted(links, key=lambda pair: -pair[1].log_odds)


def _assign(db: Database, members: list[Member], grouping: Grouping, former: Mapping[int, int]) -> None:
    """Write a grouping down, keeping as many ids as can be kept."""
    ids = _choose_ids(db, members, grouping, former)
    # Everyone who has lost a figure, and to whom.
    heirs: dict[int, Counter[int]] = defaultdict(Counter)
    changed = set()
    for n, (figure, person) in enumerate(members):
        new, link = ids[grouping.root(n)], grouping.link(n)
        cue, trust = (f"same {' and '.join(link.cues)}", link.confidence) if link else (None, 1.0)
        if figure:
            db.run("UPDATE figures SET person = ?, link = ?, trust = ? WHERE id = ?", new, cue, trust, figure)
            changed.add(new)
            person = former.get(figure, 0)
        else:
            if link:
                sql = (
                    "UPDATE figures SET link = ?, trust = ? WHERE person = ? AND (link IS NULL OR trust > ?)"
                )
                db.run(sql, cue, trust, person, trust)
            if person != new:
                db.run("UPDATE figures SET person = ? WHERE person = ?", new, person)
        if person and person != new:
            heirs[person][new] += 1
            changed |= {person, new}
    refresh(db, changed)
    for person, counts in heirs.items():
        if not _is_edited(db, person):
            heir = counts.most_common(1)[0][0]
            db.run("UPDATE people SET successor = ? WHERE id = ? AND figures = 0", heir, person)


def _choose_ids(
    db: Database, members: list[Member], grouping: Grouping, former: Mapping[int, int]
) -> dict[int, int]:
    """A person's id goes to the group with their pinned figures, else to the one with most of them."""
    claims: Counter[tuple[int, int]] = Counter()
    freed = Counter(former.values())
    placed = Counter(db.column(f"SELECT person FROM figures WHERE id {IN_LIST}", listed(former)))
    for n, (figure, person) in enumerate(members):
        if person:
            claims[person, grouping.root(n)] += _count_figures(db, person) + freed[person]
        elif figure and (person := former.get(figure, 0)):
            claims[person, grouping.root(n)] += 1
    staying = {person: grouping.root(n) for n, (_, person) in enumerate(members) if person}
    ids = {root: pin for root in staying.values() if (pin := grouping.groups[root].pin)}
    taken = set(ids.values())
    for (person, root), _ in sorted(claims.items(), key=lambda claim: (-claim[1], claim[0])):
        if root in ids or person in taken:
            continue
        vacant = person not in staying and _count_figures(db, person) == placed[person]
        if staying.get(person) == root or (vacant and not given_names(db, person)):
            ids[root] = person
            taken.add(person)
    for n in range(len(members)):
        if (root := grouping.root(n)) not in ids:
            ids[root] = new_person(db)
    return ids


def _count_figures(db: Database, person: int) -> int:
    return int(db.value("SELECT count(*) FROM figures WHERE person = ?", person))


def _is_edited(db: Database, person: int) -> bool:
    return bool(db.value("SELECT 1 FROM marks WHERE person = ?", person))
