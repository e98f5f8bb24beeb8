"""Take a forgotten person out of an analysis, before it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from index.box import Box
from index.database import Database
from index.evidence import Evidence, Track
from index.marks import Spot, matching, same_face
from index.programme import Figure, Programme
from index.records import Role
from index.spans import Span, total

# The source of a `Writing` that is a subtitle's own text.
WORDS = "words"


@dataclass(frozen=True)
class Writing:
    """When and where a name is written: a mention, or the words of a subtitle."""

    source: str
    span: Span
    box: Box | None = None

    def is_at(self, other: "Writing") -> bool:
        if self.source != other.source:
            return False
        shared, lengths = self.span.overlap(other.span), (self.span.seconds, other.span.seconds)
        if self.box and other.box:
            return self.box.iou(other.box) > 0 and shared >= min(lengths) / 2
        return self.span == other.span or shared > max(lengths) / 2


@dataclass(frozen=True)
class Erasure:
    """Where someone was seen, heard or named in one video. It says nothing of who they were."""

    spots: Sequence[Spot]
    writings: Sequence[Writing]


def save_erasure(db: Database, content: str, erasure: Erasure) -> None:
    db.insert("erasures", content=content, places=msgspec.json.encode(erasure))


def load_erasures(db: Database, content: str) -> list[Erasure]:
    stored = db.column("SELECT places FROM erasures WHERE content = ?", content)
    return [msgspec.json.decode(places, type=Erasure) for places in stored]


def programme_spots(programme: Programme) -> list[list[Spot]]:
    """Each figure's appearances, numbered and rounded as the library stores them."""
    numbers = iter(range(sum(len(figure.appearances) for figure in programme.figures)))
    return [
        [
            Spot(
                next(numbers),
                Span(round(float(seen.span.start), 3), round(float(seen.span.end), 3)),
                seen.role,
                Box(*(round(float(side), 3) for side in seen.box)) if seen.box else None,
            )
            for seen in figure.appearances
        ]
        for figure in programme.figures
    ]


def erase(evidence: Evidence, programme: Programme, erasure: Erasure) -> tuple[Evidence, Programme]:
    """Tracks, turns and subtitles are emptied, not removed, since figures refer to them by position."""

    def is_marked(writing: Writing) -> bool:
        return any(map(writing.is_at, erasure.writings))

    names = {m.name for m in evidence.mentions if is_marked(Writing(m.source, m.span, m.box))}
    kept, gone, erased = _part(programme, erasure)
    places = [*erasure.spots, *erased]
    seen = [spot for spot in places if spot.role is not Role.OFFSCREEN]
    heard = [spot.span for spot in places if spot.role is not Role.SILENT]
    pictured = [spot.span for spot in seen] + [w.span for w in erasure.writings if w.source == "caption"]
    tracks = {n for figure in gone for n in figure.tracks}
    turns = {n for figure in gone for n in figure.turns}
    lines = {n for figure in gone for n in figure.subtitles}
    labels = {evidence.turns[n].label for n in turns} - {None}
    their_names = names | {figure.naming.name for figure in gone if figure.naming}

    evidence = replace(
        evidence,
        recording=replace(evidence.recording, tags={}),
        shots=tuple(
            replace(shot, thumbnail=b"") if _touches(shot.span, pictured) else shot for shot in evidence.shots
        ),
        tracks=tuple(
            _emptied(track) if n in tracks or _shows(track, seen) else track
            for n, track in enumerate(evidence.tracks)
        ),
        turns=tuple(
            replace(turn, samples=(), label=None)
            if n in turns or turn.label in labels or _touches(turn.span, heard)
            else turn
            for n, turn in enumerate(evidence.turns)
        ),
        mentions=tuple(mention for mention in evidence.mentions if mention.name not in their_names),
        subtitles=tuple(
            replace(line, text="") if n in lines or is_marked(Writing(WORDS, line.span)) else line
            for n, line in enumerate(evidence.subtitles)
        ),
    )
    return evidence, Programme(tuple(_without_names(figure, names) for figure in kept))


def _part(programme: Programme, erasure: Erasure) -> tuple[list[Figure], list[Figure], set[Spot]]:
    """The figures that stay, those that are the marked person, and the spots that go."""
    spots = programme_spots(programme)
    erased = set(matching(erasure.spots, [spot for own in spots for spot in own]))
    # In the analysis that was marked, whatever is unmarked is known to be someone else.
    is_same_analysis = erased == set(erasure.spots)
    kept, gone = [], []
    for figure, own in zip(programme.figures, spots, strict=True):
        theirs = [spot.span for spot in own if spot in erased]
        left = tuple(seen for seen, spot in zip(figure.appearances, own, strict=True) if spot not in erased)
        if not theirs:
            kept.append(figure)
        elif not left or (not is_same_analysis and total(theirs) > total(seen.span for seen in left)):
            gone.append(figure)
            erased.update(own)
        else:
            # What was pooled over both them and someone else goes too.
            kept.append(replace(figure, appearances=left, samples=(), portrait=b""))
    return kept, gone, erased


def _without_names(figure: Figure, names: set[str]) -> Figure:
    naming = None if figure.naming and figure.naming.name in names else figure.naming
    return replace(
        figure, naming=naming, suggestions=tuple(s for s in figure.suggestions if s.name not in names)
    )


def _touches(span: Span, others: Sequence[Span]) -> bool:
    # Stored times are rounded to a millisecond.
    return any(span.overlap(other) > 0.001 for other in others)


def _shows(track: Track, spots: Sequence[Spot]) -> bool:
    return any(
        _touches(track.span, [spot.span]) and same_face(track.box_at(spot.span.middle), spot.box)
        for spot in spots
    )


def _emptied(track: Track) -> Track:
    still = np.zeros_like(track.motion)
    return replace(track, samples=(), portrait=b"", motion=still, synchrony=still, clarity=still)
