"""Turn the groups into figures, leaving out the faces in the crowd."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from index.experts.pooling import pool
from index.records.evidence import Evidence, Track, Turn, Walk
from index.records.programme import Figure, Subtitle
from index.records.spans import overlapping_pairs, total
from retrieval.association.bonds import Sync, sync_of
from retrieval.association.cooccurrences import Cooccurrence
from retrieval.association.grouping import Verdicts
from retrieval.association.lips import is_photograph
from retrieval.association.naming import Names
from retrieval.association.nodes import Nodes
from retrieval.association.roles import Stage
from retrieval.association.walks import with_walks

# Someone who is never named or heard must be seen this long and this well, so as to be recognised.
MIN_SECONDS, MIN_RELIABILITY = 1.0, 0.4
# They must also be seen once among no more faces than this. A live face that is seen for long needs neither.
CROWD, LONG_SECONDS = 5, 8.0
# A faceless, nameless voice heard for less than this is a cough, a laugh or a stray word.
MIN_VOICE_SECONDS = 0.4
# A voice with more than this share of noise is a laugh track, applause or music.
MOST_NOISE = 0.5


def draw_figures(
    evidence: Evidence,
    words: Sequence[Subtitle],
    nodes: Nodes,
    cooccurrences: Sequence[Cooccurrence],
    verdicts: Verdicts,
    names: dict[int, Names],
) -> tuple[Figure, ...]:
    """The figures in order of first appearance."""
    stage, groups = Stage(evidence, nodes, cooccurrences, verdicts), verdicts.groups
    spans = [track.span for track in nodes.tracks]
    company = Counter(
        one
        for one, other in overlapping_pairs(spans, spans)
        if spans[other].overlap(spans[one]) > spans[one].seconds / 2
    )
    sync = sync_of(groups, nodes, cooccurrences)
    tied = {face for (face, voice), tie in verdicts.ties.items() if face != voice and tie > 0}
    subtitles = _share_subtitles(words, nodes, verdicts)

    figures = []
    for group, bond in enumerate(verdicts.bond.tolist()):
        tracks, turns, walks = (
            np.flatnonzero(groups[nodes.of_kind(kind)] == group).tolist() for kind in (Track, Turn, Walk)
        )
        if _is_noise([nodes.turns[turn] for turn in turns]):
            turns = []
        faces, voices = [nodes.tracks[track] for track in tracks], [nodes.turns[turn] for turn in turns]
        called = names.get(group, Names(None, ()))
        labelled = any(turn.label for turn in voices)
        heard = labelled or total(turn.span for turn in voices) >= MIN_VOICE_SECONDS or group in subtitles
        bodies = [evidence.walks[walk] for walk in walks]
        matters = (
            called.naming
            or heard
            or group in tied
            or _stands_out(faces, min((company[track] for track in tracks), default=0))
        )
        if not (matters or walks):
            continue
        embeddings = [embedding for seen in (*faces, *bodies) for embedding in seen.embeddings]
        # A voice that the lips never confirm may be an interpreter's, and must not lead to other videos.
        in_sync = sync[group] == Sync.MATCHED
        if in_sync or labelled or not faces:
            embeddings += [embedding for voice in voices for embedding in voice.embeddings]
        best: Track | Walk | None = max(
            faces if matters and faces else bodies, key=_reliability, default=None
        )
        roles = list(stage.appearances(tracks, turns, bond if tracks else 1.0, in_sync)) if matters else []
        certainties = verdicts.certainty[nodes.of_kind(Walk)][walks].tolist()
        if appearances := tuple(with_walks(roles, bodies, certainties)):
            figures.append(
                Figure(
                    appearances=appearances,
                    tracks=tuple(tracks),
                    turns=tuple(turns),
                    embeddings=pool(embeddings),
                    naming=called.naming,
                    suggestions=called.suggestions,
                    portrait=best.portrait if best else b"",
                    subtitles=tuple(subtitles.get(group, ())),
                    walks=tuple(walks),
                )
            )
    return tuple(sorted(figures, key=lambda figure: min(each.span for each in figure.appearances)))


def _is_noise(turns: Sequence[Turn]) -> bool:
    return sum((turn.noise - MOST_NOISE) * turn.span.seconds for turn in turns) > 0


def _reliability(track: Track | Walk) -> float:
    return max((embedding.reliability for embedding in track.embeddings), default=0.0)


def _stands_out(faces: list[Track], least_company: int) -> bool:
    seconds = total(face.span for face in faces)
    if seconds >= LONG_SECONDS and not all(map(is_photograph, faces)):
        return True
    return (
        seconds >= MIN_SECONDS and least_company <= CROWD and max(map(_reliability, faces)) >= MIN_RELIABILITY
    )


def _share_subtitles(words: Sequence[Subtitle], nodes: Nodes, verdicts: Verdicts) -> dict[int, list[int]]:
    """Give each subtitle to the group that speaks most during it."""
    spans = [subtitle.span for subtitle in words]
    seconds: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for subtitle, turn in overlapping_pairs(spans, [turn.span for turn in nodes.turns]):
        seconds[subtitle][int(verdicts.groups[nodes.of_turn(turn)])] += spans[subtitle].overlap(
            nodes.turns[turn].span
        )
    shares = defaultdict(list)
    for subtitle, heard in sorted(seconds.items()):
        shares[max(heard, key=heard.__getitem__)].append(subtitle)
    return shares
