"""Decide whose each written name is, and what each person is called."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import prod

from index.records.box import Box
from index.records.evidence import Shot
from index.records.mentions import NAMING_CONFIDENCE, Mention
from index.records.names import fits, fullest, name_key
from index.records.programme import Naming
from index.records.spans import Span, overlapping_pairs
from retrieval.association.cooccurrences import Cooccurrence
from retrieval.association.nodes import Groups, Nodes

# A name too doubtful to give is kept as a suggestion from this confidence.
SUGGESTING = 0.15
# What remains of a caption's confidence on a face that never speaks, and on one under another's voice
# or on a voice without a face, where it is as likely to be about something else.
UNSPOKEN, DOUBTFUL = 0.85, 0.45
# A face under this share of the largest one's height is background.
FOREGROUND = 0.5
# "Throughout" is this share of the time.
THROUGHOUT = 0.7
# A caption is placed under a face within this many face widths, if no other is within this many more.
UNDER, CLEAR_OF_OTHERS = 1.0, 0.5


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
    speaks = {m.track for m in cooccurrences if groups[m.track] == groups[nodes.of_turn(m.turn)]}

    labelled = {label: node for node, label in enumerate(nodes.labels)}

    claims = []
    for position, mention in enumerate(mentions):
        if mention.label:
            if mention.label in labelled:
                claims.append(Claim(mention, labelled[mention.label], mention.confidence, 1.0))
        elif mention.box:
            shown_in = {nodes.tracks[track].shot for track in seen[position]}
            for shot in sorted(shown_in):
                span = mention.span.within(shots[shot].span)
                faces = [track for track in seen[position] if nodes.tracks[track].shot == shot]
                speaker = _speaker(nodes, groups, heard[position], span)
                claims += _caption_claims(mention, span, faces, speaker, nodes, groups, speaks)
            if (
                not shown_in
                and (speaker := _speaker(nodes, groups, heard[position], mention.span)) is not None
            ):
                claims.append(Claim(mention, speaker, mention.confidence * DOUBTFUL, mention.span.seconds))
        elif (speaker := _speaker(nodes, groups, heard[position], mention.span)) is not None:
            claims.append(Claim(mention, speaker, mention.confidence, mention.span.seconds))
    return claims


def firm_claims(claims: Sequence[Claim], groups: Groups) -> list[Claim]:
    """Captions sure enough to keep two people apart."""
    settled = _settle(claims, groups)
    return [
        claim
        for claim in settled
        if claim.mention.source == "caption" and claim.confidence >= NAMING_CONFIDENCE
    ]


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


def _caption_claims(
    mention: Mention,
    span: Span,
    faces: list[int],
    speaker: int | None,
    nodes: Nodes,
    groups: Groups,
    speaks: set[int],
) -> Iterator[Claim]:
    assert mention.box
    present = [face for face in faces if nodes.tracks[face].span.overlap(span) >= span.seconds / 3]
    boxes = {face: nodes.tracks[face].box_at(span.middle) for face in present}
    talking = [face for face in present if speaker is not None and groups[face] == groups[speaker]]
    least = FOREGROUND * max((box.height for box in boxes.values()), default=0.0)
    boxes = {face: box for face, box in boxes.items() if box.height >= least or face in talking}

    placed = None if mention.banner or len(boxes) < 2 else _face_above(mention.box, boxes)
    if placed is not None:
        # With another voice and no speaker in sight, the text may be about the pictures.
        share = 1.0 if placed in speaks else UNSPOKEN if talking or speaker is None else DOUBTFUL
        yield Claim(mention, placed, mention.confidence * share, span.seconds)
    elif talking:
        yield Claim(mention, talking[0], mention.confidence, span.seconds)
    elif len(boxes) == 1:
        (face,) = boxes
        share = UNSPOKEN if face in speaks or speaker is None else DOUBTFUL
        yield Claim(mention, face, mention.confidence * share, span.seconds)
    else:
        likely = [face for face in boxes if face in speaks] or boxes
        yield from (Claim(mention, face, mention.confidence * DOUBTFUL, span.seconds) for face in likely)


def _face_above(caption: Box, faces: dict[int, Box]) -> int | None:
    """The face that the caption is plainly placed under."""
    above = {face: box for face, box in faces.items() if box.centre[1] < caption.centre[1]}
    # Of faces stacked over one another, a caption belongs to the lowest.
    lowest = {
        face: box
        for face, box in above.items()
        if not any(
            other.y > box.bottom and abs(other.centre[0] - box.centre[0]) < 2 * box.width
            for other in above.values()
        )
    }
    gaps = sorted(
        (max(caption.x - box.centre[0], box.centre[0] - caption.right, 0.0) / box.width, face)
        for face, box in lowest.items()
    )
    if not gaps or gaps[0][0] > UNDER or (len(gaps) > 1 and gaps[1][0] < gaps[0][0] + CLEAR_OF_OTHERS):
        return None
    return gaps[0][1]


def _settle(claims: Sequence[Claim], groups: Groups) -> list[Claim]:
    """Text that recurs over different people is a place, a topic or a logo, unless one has most of it."""
    weights: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for claim in claims:
        if not claim.mention.label:
            weights[name_key(claim.mention.name)][groups[claim.node]] += claim.seconds * claim.confidence**2

    def settled(claim: Claim) -> Claim:
        if claim.mention.label or claim.confidence < NAMING_CONFIDENCE:
            return claim
        holders = weights[name_key(claim.mention.name)]
        if holders[groups[claim.node]] >= THROUGHOUT * sum(holders.values()):
            return claim
        return replace(claim, confidence=claim.confidence * DOUBTFUL)

    return [settled(claim) for claim in claims]


def _choose(claims: list[Claim]) -> Names:
    """The name with nearly all the support, in its fullest form. A speaker file outranks everything."""
    namings = sorted(
        (_naming(name, claims) for name in {c.mention.name for c in claims}), key=_rank, reverse=True
    )
    firm = [claim for claim in claims if claim.confidence >= NAMING_CONFIDENCE]
    firm = [claim for claim in firm if claim.mention.label] or firm
    chosen = None
    sure = {naming.name: naming for naming in namings if naming.confidence >= NAMING_CONFIDENCE}
    for naming in (sure[fullest(name, sure)] for name in sure):
        support = sum(claim.confidence for claim in firm if fits(claim.mention.name, naming.name))
        if support > THROUGHOUT * sum(claim.confidence for claim in firm):
            chosen = naming
            break
    others = (naming for naming in namings if not chosen or not fits(naming.name, chosen.name))
    return Names(chosen, tuple(naming for naming in others if naming.confidence >= SUGGESTING))


def _rank(naming: Naming) -> tuple[float, str]:
    return naming.confidence, naming.name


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
    return Naming(name, description, own[0].mention.source, own[0].mention.span.start, confidence)
