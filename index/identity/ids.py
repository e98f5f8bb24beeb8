"""Write a clustering down, so that people keep their ids."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from index.identity.clustering import Clustering
from index.identity.groups import Member
from index.identity.naming import given_names
from index.identity.people import new_person, refresh
from index.storage.database import IN_LIST, Database, listed


def assign(db: Database, members: list[Member], clustering: Clustering, former: Mapping[int, int]) -> None:
    """Write a clustering down, keeping as many ids as can be kept."""
    ids = _choose_ids(db, members, clustering, former)
    # Everyone who has lost a figure, and to whom.
    heirs: dict[int, Counter[int]] = defaultdict(Counter)
    changed = set()
    for n, (figure, person) in enumerate(members):
        new, link = ids[clustering.root(n)], clustering.link(n)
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
    db: Database, members: list[Member], clustering: Clustering, former: Mapping[int, int]
) -> dict[int, int]:
    """A person's id goes to the group with their pinned figures, else to the one with most of them."""
    claims: Counter[tuple[int, int]] = Counter()
    freed = Counter(former.values())
    placed = Counter(db.column(f"SELECT person FROM figures WHERE id {IN_LIST}", listed(former)))
    for n, (figure, person) in enumerate(members):
        if person:
            claims[person, clustering.root(n)] += _count_figures(db, person) + freed[person]
        elif figure and (person := former.get(figure, 0)):
            claims[person, clustering.root(n)] += 1
    staying = {person: clustering.root(n) for n, (_, person) in enumerate(members) if person}
    ids = {root: pin for root in staying.values() if (pin := clustering.groups[root].pin)}
    taken = set(ids.values())
    for (person, root), _ in sorted(claims.items(), key=lambda claim: (-claim[1], claim[0])):
        if root in ids or person in taken:
            continue
        vacant = person not in staying and _count_figures(db, person) == placed[person]
        if staying.get(person) == root or (vacant and not given_names(db, person)):
            ids[root] = person
            taken.add(person)
    for n in range(len(members)):
        if (root := clustering.root(n)) not in ids:
            ids[root] = new_person(db)
    return ids


def _count_figures(db: Database, person: int) -> int:
    return int(db.value("SELECT count(*) FROM figures WHERE person = ?", person))


def _is_edited(db: Database, person: int) -> bool:
    return bool(db.value("SELECT 1 FROM marks WHERE person = ?", person))
