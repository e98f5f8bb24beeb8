"""Take a forgotten name out of an analysis, with the lines and the pictures that hold it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from index.corrections.erasing.writings import (
    CUE,
    TEXT,
    WORDS,
    Named,
    Place,
    Writing,
    found_at,
    subtitles_without,
    text_without,
    writing_of,
)
from index.records.evidence import Evidence
from index.records.mentions import Mention
from index.records.programme import Naming, Programme
from index.records.spans import Span, overlapping_pairs

Said = TypeVar("Said", Mention, Naming)


def pictured_writings(evidence: Evidence, programme: Programme, named: Named) -> list[Writing]:
    """Where the name is in the picture. That stays put, whereas subtitles may be retimed."""
    mentions = (*programme.mentions, *evidence.judged)
    captions = {writing_of(each): None for each in mentions if each.box and each.name in named.strings}
    return [*captions, *(Writing(TEXT, evidence.text[n].span, evidence.text[n].box) for n in named.text)]


def strike(
    evidence: Evidence, programme: Programme, named: Named, writings: Sequence[Writing]
) -> tuple[Evidence, Programme]:
    """Less the parts that hold the name, and whatever is at the places where it was written."""
    writings = [*writings, *pictured_writings(evidence, programme, named)]
    # A name that was heard may be filed under a spelling that its own line does not have.
    heard = [
        each.span for each in programme.mentions if each.source == "speech" and each.name in named.strings
    ]
    there = found_at([Writing(WORDS, each.span) for each in programme.subtitles], writings)
    said, lines = {n for n, found in enumerate(there) if found}, set[Place]()
    for t, track in enumerate(evidence.subtitles):
        spans = [cue.span for cue in track.cues]
        cues = {c for c, found in enumerate(found_at([Writing(CUE, s) for s in spans], writings)) if found}
        cues |= touching(spans, heard if track.recogniser else [])
        lines |= {(t, c, n) for c in cues for n in range(len(track.cues[c].lines))}
    evidence, programme = without_words(evidence, programme, said | named.subtitles, lines | named.lines)

    labels = named.strings | {each.label for each in programme.mentions if each.name in named.strings}
    mentions = tuple(_without(programme.mentions, named))
    figures = tuple(
        replace(
            figure,
            naming=next(_without([figure.naming], named), None) if figure.naming else None,
            suggestions=tuple(_without(figure.suggestions, named)),
        )
        for figure in programme.figures
    )
    evidence = replace(
        without_pictures(evidence, [writing.span for writing in writings if writing.box]),
        turns=tuple(replace(turn, label=None) if turn.label in labels else turn for turn in evidence.turns),
        text=tuple(text_without(evidence.text, writings, mentions)),
        recording=replace(evidence.recording, tags={}),
        judged=tuple(_without(evidence.judged, named)),
    )
    return evidence, replace(programme, figures=figures, mentions=mentions)


def without_words(
    evidence: Evidence, programme: Programme, said: Collection[int], lines: set[Place]
) -> tuple[Evidence, Programme]:
    """Less these of the programme's subtitles and these lines of the evidence, each in both forms."""
    lines = lines | {line for n in said for line in programme.subtitles[n].lines}
    subtitles = tuple(
        replace(each, text="") if n in said or lines.intersection(each.lines) else each
        for n, each in enumerate(programme.subtitles)
    )
    tracks = tuple(subtitles_without(evidence.subtitles, lines))
    return replace(evidence, subtitles=tracks), replace(programme, subtitles=subtitles)


def without_pictures(evidence: Evidence, spans: Sequence[Span]) -> Evidence:
    shown = touching([shot.span for shot in evidence.shots], spans)
    shots = (replace(shot, thumbnail=b"") if n in shown else shot for n, shot in enumerate(evidence.shots))
    return replace(evidence, shots=tuple(shots))


def touching(spans: Sequence[Span], others: Sequence[Span]) -> set[int]:
    """The positions of the spans that share time with any of the others."""
    return {n for n, other in overlapping_pairs(spans, others) if touches(spans[n], others[other])}


def touches(span: Span, other: Span) -> bool:
    # Stored times are rounded to a millisecond.
    return span.overlap(other) > 0.001


def _without(readings: Iterable[Said], named: Named) -> Iterator[Said]:
    """Someone who is described by the name, as their lawyer is, loses only that."""
    for each in readings:
        if each.name not in named.strings:
            yield replace(each, description=None) if each.description in named.strings else each
