"""Decide which person each figure is: one video at a time, or the whole library afresh."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from index.identity.clustering import Clustering
from index.identity.groups import (
    POOLED_FIGURES,
    Member,
    candidates_for,
    group_of,
    load,
    members_of,
    pinned_group,
)
from index.identity.ids import assign
from index.identity.people import person_by_id
from index.identity.scoring import LINK_LOG_ODDS, Group, Match, Scorer
from index.identity.statements import stated
from index.identity.walkers import people_who_walk_like
from index.records.answers import GAIT, Reason, Suggestions
from index.records.evidence import Embedding
from index.records.names import name_key
from index.storage.database import IN_LIST, Database, listed

# A merge is suggested from one chance in twenty.
SUGGESTION_LOG_ODDS = -3.0
MOST_SUGGESTIONS = 3
SEARCHES = 3
# As a share of the library. Regrouping then adds only a fixed cost to each video.
LARGE_BATCH = 0.25


def link_figures(db: Database, figures: Sequence[int], former: Mapping[int, int]) -> None:
    """Find people for those of the figures that have none. `former` says who some of them used to be.

    Someone who has gained a figure is known better, so their likes are looked for again.
    """
    scorer, members = Scorer(db), list(dict.fromkeys(members_of(db, figures)))
    clustering = Clustering([load(db, member) for member in members], scorer)
    places = {member: n for n, member in enumerate(members)}

    def place(member: Member) -> int:
        if member not in places:
            places[member] = len(members)
            members.append(member)
            clustering.groups.append(load(db, member))
        return places[member]

    sought = list(range(len(members)))
    videos = db.column(f"SELECT DISTINCT video FROM figures WHERE id {IN_LIST} AND video", listed(figures))
    partners = (members_of(db, pair) for video in videos for pair in scorer.shared.partners(video))
    tied = [(place(one), place(other)) for one, other in partners]
    pairs = list(tied)
    for search in range(SEARCHES):
        found = candidates_for(db, [clustering.groups[n] for n in sought])
        pairs += [(n, place(member)) for n, others in zip(sought, found, strict=True) for member in others]
        if not search:
            named = [
                [places[m] for m in others if clustering.groups[places[m]].names.read] for others in found
            ]
            clustering.pass_over_credits(
                [*pairs, *(pair for each in named for pair in combinations(each, 2))]
            )
        before = {n: len(group.figures) for n, group in clustering.roots().items()}
        while clustering.join(pairs):
            pass
        roots = clustering.roots()
        sought = [n for n in roots if before[n] < min(len(roots[n].figures), POOLED_FIGURES)]
    clustering.tie(tied, pairs)
    assign(db, members, clustering, former)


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
    groups = [pinned_group(db, person, figures) for person, figures in pinned.items()]
    groups += [group_of(db, [figure]) for figure in former]
    places = {figure: n for n, group in enumerate(groups) for figure in group.figures}
    scorer = Scorer(db)
    partners = (
        pair for video in db.column("SELECT id FROM videos") for pair in scorer.shared.partners(video)
    )
    clustering = Clustering(groups, scorer)
    clustering.join_all([(places[face], places[voice]) for face, voice in partners])
    assign(db, members, clustering, former)


def people_like(
    db: Database, embeddings: Iterable[Embedding], least: float = LINK_LOG_ODDS
) -> dict[int, Reason]:
    """The people whom a photo or a voice clip shows with at least these log-odds, likeliest first."""
    return {
        person: Reason(f"{' and '.join(link.cues)} of the example", confidence=link.confidence)
        for person, link in _resembling(db, Group.of(embeddings), least)
    }


def suggest(db: Database, person: int, most: int = MOST_SUGGESTIONS) -> Suggestions:
    """Doubtful readings of a person's name, and people whom they resemble without having been linked."""
    group = load(db, Member(person=person))
    alike = [other for other, _ in _resembling(db, group, SUGGESTION_LOG_ODDS)]
    alike += people_who_walk_like(db, group.pools.get(GAIT))
    namesakes = db.column(f"SELECT person FROM names WHERE key {IN_LIST}", listed(group.names.keys))
    ignored = db.column(f"SELECT id FROM people WHERE id {IN_LIST} AND ignored", listed(alike + namesakes))
    others = [other for other in dict.fromkeys(alike + namesakes) if other not in (person, *ignored)]
    readings = db.column(
        "SELECT name FROM suggested_names WHERE person = ? ORDER BY probability DESC", person
    )
    said = stated(db, person)
    names = [name for name in readings if name_key(name) not in group.names.keys and not said.refuses(name)]
    return Suggestions(tuple(names[:most]), tuple(person_by_id(db, other) for other in others[:most]))


def _resembling(db: Database, group: Group, least: float) -> list[tuple[int, Match]]:
    members = [member for member in candidates_for(db, [group])[0] if member.person]
    alike = Scorer(db).resemblances([(group, load(db, member)) for member in members], least)
    return sorted(((members[n].person, link) for n, link in alike), key=lambda pair: -pair[1].log_odds)


def finish_batch(db: Database, indexed: int) -> None:
    """Regroup after a batch that is much of the library, whose links would else depend on its order."""
    if indexed > 1 and indexed >= LARGE_BATCH * db.value("SELECT count(*) FROM videos"):
        regroup(db)
