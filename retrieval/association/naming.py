"""Decide whose each written name is, and what each person is called."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import prod

from index.experts.calibration import LINKING
from index.identity.candidates import SURE, Reading, credited
from index.records.evidence import Shot
from index.records.mentions import NAMING_CONFIDENCE, Mention
from index.records.names import fits, fullest, identity_key
from index.records.programme import Naming
from index.records.spans import Span, overlapping_pairs
from retrieval.association.cooccurrences import Cooccurrence
from retrieval.association.naming_faces import DOUBTFUL, UNSPOKEN, Cast
from retrieval.association.nodes import Groups, Nodes

# A name too doubtful to give is kept as a suggestion from this confidence.
SUGGESTING = 0.15
# "Throughout" is this share of the time.
THROUGHOUT = 0.7


@dataclass(frozen=True)
class Claim:
    """A mention laid on one node."""

    mention: Mention
    node: int
    confidence: float
    # How much of the mention's time it rests on.
    seconds: float


@dataclass(frozen=True)
class Names:
    naming: Naming | None
    suggestions: tuple[Naming, ...]


def attach_mentions(
    mentions: Sequence[Mention],
    shots: Sequence[Shot],
    nodes: Nodes,
    cooccurrences: Sequence[Cooccurrence],
    groups: Groups,
) -> list[Claim]:
    spans = [mention.span for mention in mentions]
    seen, heard = defaultdict(list), defaultdict(list)
    for position, track in overlapping_pairs(spans, [track.span for track in nodes.tracks]):
        seen[position].append(track)
    for position, turn in overlapping_pairs(spans, [turn.span for turn in nodes.turns]):
        heard[position].append(turn)
    cast = Cast(nodes, cooccurrences, groups)
    labelled = {label: node for node, label in enumerate(nodes.labels)}

    claims, overheard = [], {}
    for position, mention in enumerate(mentions):
        if mention.source == "speech":
            continue  # A name that is said is seldom the speaker's own.
        if mention.label:
            if mention.label in labelled:
                claims.append(Claim(mention, labelled[mention.label], mention.confidence, 1.0))
        elif mention.box:
            shown_in = {nodes.tracks[track].shot for track in seen[position]}
            for shot in sorted(shown_in):
                span = mention.span.within(shots[shot].span)
                faces = [track for track in seen[position] if nodes.tracks[track].shot == shot]
                speaker = _speaker(nodes, groups, heard[position], span)
                captioned = cast.captioned(mention, span, faces, speaker)
                for face, share in captioned:
                    if (
                        speaker is not None
                        and len(captioned) == 1
                        and span.seconds > THROUGHOUT * mention.span.seconds
                    ):
                        overheard[len(claims)] = int(groups[speaker])
                    claims.append(Claim(mention, face, mention.confidence * share, span.seconds))
            if (
                not shown_in
                and (speaker := _speaker(nodes, groups, heard[position], mention.span)) is not None
            ):
                claims.append(Claim(mention, speaker, mention.confidence * DOUBTFUL, mention.span.seconds))
        elif (speaker := _speaker(nodes, groups, heard[position], mention.span)) is not None:
            claims.append(Claim(mention, speaker, mention.confidence, mention.span.seconds))
    return _without_credits(_for_listeners(claims, overheard, groups), nodes, groups)


def firm_claims(claims: Sequence[Claim], groups: Groups) -> list[Claim]:
    """Captions sure enough to keep two people apart."""
    return [claim for claim in _settle(claims, groups) if _is_firm_caption(claim)]


def choose_names(claims: Sequence[Claim], groups: Groups) -> dict[int, Names]:
    by_group = defaultdict(list)
    for claim in _settle(claims, groups):
        by_group[int(groups[claim.node])].append(claim)
    return {group: _choose(own) for group, own in by_group.items()}


def _speaker(nodes: Nodes, groups: Groups, turns: Iterable[int], span: Span) -> int | None:
    """A turn of the person who does nearly all the talking in the span."""
    seconds: Counter[int] = Counter()
    longest = {}
    for turn in sorted(turns, key=lambda turn: nodes.turns[turn].span.overlap(span)):
        node = nodes.of_turn(turn)
        seconds[groups[node]] += round(1000 * nodes.turns[turn].span.overlap(span))
        longest[groups[node]] = node
    if not seconds.total():
        return None
    group, most = seconds.most_common(1)[0]
    return longest[group] if most >= THROUGHOUT * seconds.total() else None


def _is_firm_caption(claim: Claim) -> bool:
    return claim.mention.source == "caption" and claim.confidence >= NAMING_CONFIDENCE


def _for_listeners(claims: list[Claim], overheard: dict[int, int], groups: Groups) -> list[Claim]:
    """A caption on a listener is theirs if the group that is `overheard` meanwhile has another name."""
    called = defaultdict(list)
    for claim in filter(_is_firm_caption, claims):
        called[int(groups[claim.node])].append(claim.mention.name)
    claims = list(claims)
    for position, speaker in overheard.items():
        claim = claims[position]
        if called[speaker] and not any(fits(name, claim.mention.name) for name in called[speaker]):
            claims[position] = replace(
                claim, confidence=max(claim.confidence, claim.mention.confidence * UNSPOKEN)
            )
    return claims


def _without_credits(claims: list[Claim], nodes: Nodes, groups: Groups) -> list[Claim]:
    """A face that is surely recognised, and gets a new name each time, is under credits or topics."""
    readings = defaultdict(list)
    for claim in filter(_is_firm_caption, claims):
        if any(embedding.expert in LINKING for embedding in nodes.all[claim.node].embeddings):
            showing = round(claim.mention.span.start)
            readings[groups[claim.node]].append(Reading(claim.mention.name, claim.confidence, showing))
    false = {(group, name) for group, own in readings.items() for name in credited(own)}
    return [
        replace(claim, confidence=claim.confidence * DOUBTFUL**2)
        if (groups[claim.node], claim.mention.name) in false
        else claim
        for claim in claims
    ]


def _settle(claims: Sequence[Claim], groups: Groups) -> list[Claim]:
    """Text that recurs over different people is a place, a topic or a logo, unless one has most of it."""
    weights: dict[tuple[str, str], dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for claim in claims:
        holders = weights[claim.mention.source, identity_key(claim.mention.name)]
        holders[groups[claim.node]] += claim.seconds * claim.confidence**2

    def settled(claim: Claim) -> Claim:
        if claim.mention.label or claim.confidence < NAMING_CONFIDENCE:
            return claim
        holders = weights[claim.mention.source, identity_key(claim.mention.name)]
        if holders[groups[claim.node]] >= THROUGHOUT * sum(holders.values()):
            return claim
        return replace(claim, confidence=claim.confidence * DOUBTFUL)

    return [settled(claim) for claim in claims]


def _choose(claims: list[Claim]) -> Names:
    """The fullest form of the name with nearly all the support. Speaker files outrank sure captions."""
    namings = sorted(
        (_naming(name, claims) for name in {c.mention.name for c in claims}), key=_rank, reverse=True
    )
    firm = [claim for claim in claims if claim.confidence * claim.mention.spelling >= NAMING_CONFIDENCE]
    captions = list(filter(_is_firm_caption, firm))
    if any(claim.confidence >= SURE for claim in captions) and not any(claim.mention.label for claim in firm):
        firm = captions
    firm = [claim for claim in firm if claim.mention.label] or firm
    chosen = None
    sure = {
        naming.name: naming for naming in namings if naming.confidence * naming.spelling >= NAMING_CONFIDENCE
    }
    for naming in (sure[fullest(name, sure)] for name in sure):
        support = sum(claim.confidence for claim in firm if fits(claim.mention.name, naming.name))
        if support > THROUGHOUT * sum(claim.confidence for claim in firm):
            chosen = naming
            break
    others = (naming for naming in namings if not chosen or not fits(naming.name, chosen.name))
    # A name that lost here, or tied, is no better than a doubtful one when the archive's are added up.
    doubted = (replace(n, confidence=DOUBTFUL) if n.name in sure else n for n in others)
    return Names(chosen, tuple(naming for naming in doubted if naming.confidence >= SUGGESTING))


def _rank(naming: Naming) -> tuple[float, str]:
    return naming.confidence * naming.spelling, naming.name


def _naming(name: str, claims: list[Claim]) -> Naming:
    own = sorted(
        (claim for claim in claims if claim.mention.name == name), key=lambda claim: -claim.confidence
    )
    agreeing = [claim for claim in claims if fits(claim.mention.name, name)]
    description = next(
        (claim.mention.description for claim in own + agreeing if claim.mention.description), None
    )
    # The same doubtful reading, repeated, is no surer; firm ones from different sources add up.
    by_source = {
        claim.mention.source: claim.confidence for claim in own[::-1] if claim.confidence >= NAMING_CONFIDENCE
    }
    confidence = max(own[0].confidence, 1 - prod(1 - each for each in by_source.values()))
    first, spelling = own[0].mention, max(claim.mention.spelling for claim in own)
    return Naming(name, description, first.source, first.span.start, confidence, spelling)
