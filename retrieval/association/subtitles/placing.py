"""From a video's subtitles and recognised speech to its words and its speakers' names, at their times."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from index.records.evidence import Evidence, Recording, Shot, Turn
from index.records.mentions import Mention
from index.records.programme import Subtitle
from index.records.spans import Span, overlapping_pairs
from index.records.subtitles import SubtitleTrack
from retrieval.association.subtitles.fit import Words
from retrieval.association.subtitles.lag import estimate_lag
from retrieval.association.subtitles.matching import Comparison, compare, is_clear
from retrieval.association.subtitles.origin import from_origin, is_far_out, onto_words
from retrieval.association.subtitles.speakers import labelled_speakers
from retrieval.names.utterances import Utterance, find_utterances

# Subtitles stand in for recognising everything if they have this share of the speech that was sampled.
SUFFICIENT = 0.8


@dataclass(frozen=True)
class Script:
    """What is said in a video."""

    subtitles: tuple[Subtitle, ...] = ()
    # For each of them, the probability that it is this programme's and lies on its own words.
    certainties: tuple[float, ...] = ()
    # The names in speakers' labels.
    mentions: tuple[Mention, ...] = ()


@dataclass(frozen=True)
class _Candidate:
    track: int
    utterances: list[Utterance]
    comparison: Comparison


def find_script(evidence: Evidence) -> Script:
    """The best set of subtitles with its lag taken out, and the recognised words that it lacks."""
    number, heard = _recognised(evidence)
    script, comparison = _written(evidence, heard)
    if not heard or heard.samples:
        return script
    had = _had(heard, script, comparison) if comparison.confirms else {each.cue for each in comparison.found}
    recognised = [
        Subtitle(cue.span, line.text, ((number, n, 0),), "recognised")
        for n, cue in enumerate(heard.cues)
        if (line := cue.lines[0]).text and n not in had
    ]
    rows = [*zip(script.subtitles, script.certainties, strict=True), *((each, 1.0) for each in recognised)]
    rows.sort(key=lambda row: row[0].span.start)
    return Script(tuple(each for each, _ in rows), tuple(sure for _, sure in rows), script.mentions)


def subtitles_suffice(evidence: Evidence) -> bool:
    """Whether the samples that were recognised leave nothing to gain from recognising the rest."""
    _, heard = _recognised(evidence)
    assert heard
    script, comparison = _written(evidence, heard)
    # Where the recogniser is lost, as in a language that it hardly knows, any subtitles are better.
    is_lost = 2 * sum(map(is_clear, heard.cues)) < len(heard.cues)
    if is_lost:
        script = replace(script, certainties=(1.0,) * len(script.subtitles))
    had = sum(heard.cues[n].span.seconds for n in _had(heard, script, comparison))
    return (comparison.confirms or is_lost) and had >= SUFFICIENT * sum(
        cue.span.seconds for cue in heard.cues
    )


def place_turns(
    given: Sequence[Turn], recording: Recording, heard: Sequence[Turn], shots: Sequence[Shot]
) -> list[Turn]:
    """Correct the lag of turns that were read from subtitles, by the turns that were heard."""
    spans = from_origin([turn.span for turn in given], recording)
    words = [
        Words(span, not place or turn.label != given[place - 1].label, turn.label)
        for place, (turn, span) in enumerate(zip(given, spans, strict=True))
    ]
    lag = estimate_lag(words, heard, shots, recording.seconds, Comparison())
    return [Turn(span, label=each.speaker) for each in words if (span := lag.move(each.span)).seconds > 0]


def _recognised(evidence: Evidence) -> tuple[int, SubtitleTrack | None]:
    return next(((n, track) for n, track in enumerate(evidence.subtitles) if track.recogniser), (0, None))


def _written(evidence: Evidence, heard: SubtitleTrack | None) -> tuple[Script, Comparison]:
    """Of the sets that are not another programme's, the first that names speakers, or else the first."""
    tracks = evidence.subtitles
    candidates = [
        candidate
        for number in sorted(range(len(tracks)), key=lambda n: (tracks[n].aligned, tracks[n].secondary))
        if (candidate := _candidate(evidence, number, heard)) and not candidate.comparison.rejects
    ]
    if not candidates:
        return Script(), Comparison()
    best = max(
        candidates,
        key=lambda one: (
            any(each.label and each.label.name for each in one.utterances),
            one.comparison.confirms,
        ),
    )
    utterances, whole = best.utterances, Span(0.0, evidence.recording.seconds)
    places, mentions = [(each.span, 1.0) for each in utterances], []
    if not tracks[best.track].aligned:
        words = [
            Words(each.span, each.changes, each.label.name if each.label else None) for each in utterances
        ]
        lag = estimate_lag(words, evidence.turns, evidence.shots, whole.end, best.comparison)
        places = [(lag.move(each.span).within(whole), lag.certainty(each.span)) for each in utterances]
        mentions = [
            each for each in labelled_speakers(utterances, lag, evidence.turns) if each.span.overlap(whole)
        ]
    rows = [
        (Subtitle(span, each.text, tuple((best.track, *at) for at in each.lines)), certainty)
        for each, (span, certainty) in zip(utterances, places, strict=True)
        if span.seconds > 0
    ]
    return Script(
        tuple(each for each, _ in rows), tuple(sure for _, sure in rows), (*mentions,)
    ), best.comparison


def _candidate(evidence: Evidence, number: int, heard: SubtitleTrack | None) -> _Candidate | None:
    track = evidence.subtitles[number]
    if track.recogniser:
        return None
    if track.aligned:
        utterances = [
            Utterance(cue.span, line.text, lines=((c, n),))
            for c, cue in enumerate(track.cues)
            for n, line in enumerate(cue.lines)
            if line.text
        ]
    elif utterances := find_utterances(track.cues):
        utterances = _at(utterances, from_origin([each.span for each in utterances], evidence.recording))
    if not utterances:
        return None
    if is_far_out(comparison := compare(utterances, heard)):
        utterances = _at(utterances, onto_words([each.span for each in utterances], comparison))
        comparison = compare(utterances, heard)
    return _Candidate(number, utterances, comparison)


def _at(utterances: Sequence[Utterance], spans: Sequence[Span]) -> list[Utterance]:
    return [replace(each, span=span) for each, span in zip(utterances, spans, strict=True)]


def _had(heard: SubtitleTrack, script: Script, comparison: Comparison) -> set[int]:
    """The recognised cues that were found in the subtitles, or lie mostly under ones that fit."""
    spans = [cue.span for cue in heard.cues]
    fitting = [
        each.span for each, sure in zip(script.subtitles, script.certainties, strict=True) if sure > 0.5
    ]
    covered = [0.0] * len(spans)
    for cue, subtitle in overlapping_pairs(spans, fitting):
        covered[cue] += spans[cue].overlap(fitting[subtitle])
    return {each.cue for each in comparison.found} | {
        n for n, span in enumerate(spans) if covered[n] > span.seconds / 2
    }
