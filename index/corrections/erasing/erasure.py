"""Take a forgotten person's face, voice and words out of an analysis, so that no inference finds them."""

from collections.abc import Sequence
from dataclasses import replace

from index.corrections.erasing.striking import touches, touching, without_pictures, without_words
from index.corrections.erasing.traces import Erasure
from index.corrections.erasing.writings import Place, found_at, writing_of
from index.records.answers import Role
from index.records.evidence import Evidence, Followed, Walk
from index.records.programme import Figure, Programme
from index.records.spans import Span, intersect, overlapping_pairs, total
from index.storage.figures import programme_spots
from index.storage.spots import Spot, matching, same_face

# Subtitles that were not set against the sound may be this many seconds early, or this many late.
EARLIEST, LATEST = 5.0, 20.0


def names_at(programme: Programme, erasure: Erasure) -> set[str]:
    """What this analysis calls whoever was marked."""
    kept, gone, _ = _part(programme, erasure)
    names = {figure.naming.name for figure in gone if figure.naming}
    names -= {figure.naming.name for figure in kept if figure.naming}
    there = found_at(list(map(writing_of, programme.mentions)), erasure.writings)
    return names | {each.name for each, found in zip(programme.mentions, there, strict=True) if found}


def erase_presence(evidence: Evidence, programme: Programme, erasure: Erasure) -> tuple[Evidence, Programme]:
    """Less their face, their gait, their voice and their words."""
    kept, gone, erased = _part(programme, erasure)
    places = [*erasure.spots, *erased]
    seen = [spot for spot in places if spot.role is not Role.OFFSCREEN]
    heard = [spot.span for spot in places if spot.role is not Role.SILENT]

    tracks = {n for figure in gone for n in figure.tracks}
    tracks |= _showing(evidence.tracks, seen)
    walks = {n for figure in gone for n in figure.walks}
    walks |= _showing(evidence.walks, seen)
    turns = _their_speech([turn.span for turn in evidence.turns], "turns", kept, gone, heard)
    said = _their_speech([each.span for each in programme.subtitles], "subtitles", kept, gone, heard)

    programme = replace(programme, figures=tuple(kept))
    evidence, programme = without_words(
        evidence, programme, said, _unplaced_lines(evidence, programme, heard)
    )
    # Their voice is mixed into any turn that overlaps theirs.
    over = touching([turn.span for turn in evidence.turns], [evidence.turns[n].span for n in turns])
    mixed = (replace(turn, embeddings=()) if n in over else turn for n, turn in enumerate(evidence.turns))
    evidence = replace(without_pictures(evidence, [spot.span for spot in seen]), turns=tuple(mixed))
    return _without_nodes(evidence, programme, tracks, turns, walks)


def _part(programme: Programme, erasure: Erasure) -> tuple[list[Figure], list[Figure], set[Spot]]:
    """The figures that stay, those that are the marked person, and the spots that go."""
    spots = programme_spots(programme)
    erased = set(matching(erasure.spots, [spot for own in spots for spot in own]))
    # In the analysis that was marked, whatever is unmarked is known to be someone else.
    is_same_analysis = {spot.place for spot in erased} == {spot.place for spot in erasure.spots}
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


def _their_speech(
    spans: Sequence[Span], kind: str, kept: Sequence[Figure], gone: Sequence[Figure], heard: Sequence[Span]
) -> set[int]:
    """The turns or subtitles that are theirs, or that lie in their speech and in no hit that stays."""
    theirs = touching(spans, heard)
    for figure in kept:
        speech = [each.span for each in figure.appearances if each.role is not Role.SILENT]
        theirs -= {
            n
            for n in theirs.intersection(getattr(figure, kind))
            if total(intersect([spans[n]], speech)) >= total(intersect([spans[n]], heard))
        }
    return theirs | {n for figure in gone for n in getattr(figure, kind)}


def _unplaced_lines(evidence: Evidence, programme: Programme, heard: Sequence[Span]) -> set[Place]:
    """Lines that association gave to nobody, and that may be theirs."""
    placed = {line for each in programme.subtitles for line in each.lines}
    fitted = {track for track, _, _ in placed}
    near = [Span(span.start - EARLIEST, span.end + LATEST) for span in heard]
    return {
        (t, c, n)
        for t, track in enumerate(evidence.subtitles)
        if track.aligned or t not in fitted
        for c in touching([cue.span for cue in track.cues], heard if track.aligned else near)
        for n in range(len(track.cues[c].lines))
    } - placed


def _without_nodes(
    evidence: Evidence, programme: Programme, tracks: set[int], turns: set[int], walks: set[int]
) -> tuple[Evidence, Programme]:
    new_track, new_turn = _renumbered(len(evidence.tracks), tracks), _renumbered(len(evidence.turns), turns)
    new_walk = _renumbered(len(evidence.walks), walks)
    figures = tuple(
        replace(
            figure,
            tracks=tuple(new_track[n] for n in figure.tracks if n in new_track),
            turns=tuple(new_turn[n] for n in figure.turns if n in new_turn),
            walks=tuple(new_walk[n] for n in figure.walks if n in new_walk),
        )
        for figure in programme.figures
    )
    lags = replace(programme.lags, tracks=tuple(programme.lags.tracks[n] for n in new_track))
    evidence = replace(
        evidence,
        tracks=tuple(evidence.tracks[n] for n in new_track),
        turns=tuple(evidence.turns[n] for n in new_turn),
        walks=tuple(evidence.walks[n] for n in new_walk),
    )
    return evidence, replace(programme, figures=figures, lags=lags)


def _renumbered(count: int, removed: set[int]) -> dict[int, int]:
    return {old: new for new, old in enumerate(n for n in range(count) if n not in removed)}


def _showing(followed: Sequence[Followed], spots: Sequence[Spot]) -> set[int]:
    at_once = overlapping_pairs([each.span for each in followed], [spot.span for spot in spots])
    return {n for n, spot in at_once if _shows(followed[n], spots[spot])}


def _shows(seen: Followed, spot: Spot) -> bool:
    if not spot.box or not touches(seen.span, spot.span):
        return False
    box = seen.box_at(spot.span.middle)
    return same_face(box, spot.box) or (isinstance(seen, Walk) and box.is_headed_by(spot.box))
