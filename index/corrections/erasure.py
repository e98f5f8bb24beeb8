"""Take a forgotten person out of an analysis, so that no later inference can find them in it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import msgspec

from index.corrections.writings import (
    CUE,
    WORDS,
    Writing,
    find_writings,
    subtitles_without,
    text_without,
    writing_of,
)
from index.records.answers import Role
from index.records.evidence import Evidence, Track
from index.records.programme import Figure, Programme
from index.records.spans import Span, intersect, total
from index.storage.database import Database
from index.storage.figures import programme_spots
from index.storage.spots import Spot, matching, same_face

# Subtitles that were not set against the sound may be this many seconds early, or this many late.
EARLIEST, LATEST = 5.0, 20.0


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


def erase(evidence: Evidence, programme: Programme, erasure: Erasure) -> tuple[Evidence, Programme]:
    kept, gone, erased = _part(programme, erasure)
    places = [*erasure.spots, *erased]
    seen = [spot for spot in places if spot.role is not Role.OFFSCREEN]
    heard = [spot.span for spot in places if spot.role is not Role.SILENT]

    # The marks lead to their name, and that to wherever else this analysis has it.
    names = {mention.name for mention in programme.mentions if writing_of(mention).is_among(erasure.writings)}
    kept = [_without_names(figure, names) for figure in kept]
    others = {figure.naming.name for figure in kept if figure.naming}
    names |= {figure.naming.name for figure in gone if figure.naming} - others
    writings = [*erasure.writings, *find_writings(evidence, programme, names, others)]
    writings += [writing_of(mention) for mention in programme.mentions if mention.name in names]

    tracks = {n for figure in gone for n in figure.tracks}
    tracks |= {n for n, track in enumerate(evidence.tracks) if _shows(track, seen)}
    turns = _their_speech([turn.span for turn in evidence.turns], "turns", kept, gone, heard)
    said = _their_speech([each.span for each in programme.subtitles], "subtitles", kept, gone, heard)

    programme = replace(programme, figures=tuple(kept))
    evidence, programme = _without_words(evidence, programme, said, heard, writings)
    evidence, programme = _without_mentions(evidence, programme, names, writings)
    evidence = _without_traces(evidence, turns, [spot.span for spot in seen], writings)
    return _without_nodes(evidence, programme, tracks, turns)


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
            kept.append(replace(figure, appearances=left, embeddings=(), portrait=b""))
    return kept, gone, erased


def _without_names(figure: Figure, names: set[str]) -> Figure:
    naming = None if figure.naming and figure.naming.name in names else figure.naming
    return replace(
        figure, naming=naming, suggestions=tuple(s for s in figure.suggestions if s.name not in names)
    )


def _their_speech(
    spans: Sequence[Span], kind: str, kept: Sequence[Figure], gone: Sequence[Figure], heard: Sequence[Span]
) -> set[int]:
    """The turns or subtitles that are theirs, or that lie in their speech and in no hit that stays."""
    theirs = {n for n, span in enumerate(spans) if _touches(span, heard)}
    for figure in kept:
        speech = [each.span for each in figure.appearances if each.role is not Role.SILENT]
        theirs -= {
            n
            for n in theirs.intersection(getattr(figure, kind))
            if total(intersect([spans[n]], speech)) >= total(intersect([spans[n]], heard))
        }
    return theirs | {n for figure in gone for n in getattr(figure, kind)}


def _without_words(
    evidence: Evidence,
    programme: Programme,
    said: set[int],
    heard: Sequence[Span],
    writings: Sequence[Writing],
) -> tuple[Evidence, Programme]:
    said = said | {
        n for n, each in enumerate(programme.subtitles) if Writing(WORDS, each.span).is_among(writings)
    }
    lines = {line for n in said for line in programme.subtitles[n].lines}
    placed = {track for each in programme.subtitles for track, _, _ in each.lines}
    near = [Span(span.start - EARLIEST, span.end + LATEST) for span in heard]
    for t, track in enumerate(evidence.subtitles):
        for c, cue in enumerate(track.cues):
            if Writing(CUE, cue.span).is_among(writings) or (t not in placed and _touches(cue.span, near)):
                lines |= {(t, c, n) for n in range(len(cue.lines))}
    subtitles = tuple(
        replace(each, text="") if n in said or lines.intersection(each.lines) else each
        for n, each in enumerate(programme.subtitles)
    )
    tracks = tuple(subtitles_without(evidence.subtitles, lines))
    return replace(evidence, subtitles=tracks), replace(programme, subtitles=subtitles)


def _without_mentions(
    evidence: Evidence, programme: Programme, names: Collection[str], writings: Sequence[Writing]
) -> tuple[Evidence, Programme]:
    labels = {mention.label for mention in programme.mentions if mention.name in names}
    mentions = tuple(mention for mention in programme.mentions if mention.name not in names)
    evidence = replace(
        evidence,
        turns=tuple(replace(turn, label=None) if turn.label in labels else turn for turn in evidence.turns),
        text=tuple(text_without(evidence.text, writings, mentions)),
        judged=tuple(mention for mention in evidence.judged if mention.name not in names),
    )
    return evidence, replace(programme, mentions=mentions)


def _without_traces(
    evidence: Evidence, turns: set[int], seen: Sequence[Span], writings: Sequence[Writing]
) -> Evidence:
    """Less the pictures that show them or their name, and the embeddings in which their voice is mixed."""
    pictured = [*seen, *(writing.span for writing in writings if writing.box)]
    spoken = [evidence.turns[n].span for n in turns]
    return replace(
        evidence,
        recording=replace(evidence.recording, tags={}),
        shots=tuple(
            replace(shot, thumbnail=b"") if _touches(shot.span, pictured) else shot for shot in evidence.shots
        ),
        turns=tuple(
            replace(turn, embeddings=()) if _touches(turn.span, spoken) else turn for turn in evidence.turns
        ),
    )


def _without_nodes(
    evidence: Evidence, programme: Programme, tracks: set[int], turns: set[int]
) -> tuple[Evidence, Programme]:
    new_track, new_turn = _renumbered(len(evidence.tracks), tracks), _renumbered(len(evidence.turns), turns)
    figures = tuple(
        replace(
            figure,
            tracks=tuple(new_track[n] for n in figure.tracks if n in new_track),
            turns=tuple(new_turn[n] for n in figure.turns if n in new_turn),
        )
        for figure in programme.figures
    )
    lags = replace(programme.lags, tracks=tuple(programme.lags.tracks[n] for n in new_track))
    evidence = replace(
        evidence,
        tracks=tuple(evidence.tracks[n] for n in new_track),
        turns=tuple(evidence.turns[n] for n in new_turn),
    )
    return evidence, replace(programme, figures=figures, lags=lags)


def _renumbered(count: int, removed: set[int]) -> dict[int, int]:
    return {old: new for new, old in enumerate(n for n in range(count) if n not in removed)}


def _touches(span: Span, others: Sequence[Span]) -> bool:
    # Stored times are rounded to a millisecond.
    return any(span.overlap(other) > 0.001 for other in others)


def _shows(track: Track, spots: Sequence[Spot]) -> bool:
    return any(
        _touches(track.span, [spot.span]) and same_face(track.box_at(spot.span.middle), spot.box)
        for spot in spots
    )
