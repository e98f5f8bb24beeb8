"""A video's words with their speakers' names: as WebVTT, SubRip or plain text."""

import html
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from index.errors import RetrieveError
from index.records.analysis import Analysis
from index.records.spans import Span, overlapping_pairs, union
from index.records.timecode import clock
from retrieval.exports.documents.owners import speaker_names, speech, subtitle_owners
from retrieval.exports.lines import one_line


class Utterance(NamedTuple):
    span: Span
    # Empty if the words are nobody's.
    speaker: str
    # An empty line would end a cue, so it has none.
    text: str


def utterances(analysis: Analysis) -> list[Utterance]:
    """Recognised words are left out where a subtitle stands for them."""
    names, owners, lines = (
        speaker_names(analysis.hits),
        subtitle_owners(analysis),
        analysis.programme.subtitles,
    )
    written, covered = (
        union(line.span for line in lines if line.source == "subtitles" and line.text),
        Counter[int](),
    )
    for number, other in overlapping_pairs([line.span for line in lines], written):
        covered[number] += round(1000 * lines[number].span.overlap(written[other]))
    return sorted(
        Utterance(line.span, names[owners[number].person] if number in owners else "", text)
        for number, line in enumerate(lines)
        if line.source == "subtitles" or covered[number] / 1000 <= line.span.seconds / 2
        if (text := "\n".join(filter(None, map(one_line, line.text.splitlines()))))
    )


def webvtt_text(analysis: Analysis) -> str:
    """Without words, the speaker's name for as long as they speak."""
    names = speaker_names(analysis.hits)
    cues = utterances(analysis) or [
        Utterance(span, names[hit.person], f"[{names[hit.person]}]") for span, hit in speech(analysis)
    ]
    blocks = ["WEBVTT\n"]
    for times, (_, speaker, text) in _timed(cues, "."):
        tag = f"<v {html.escape(speaker, quote=False)}>" if speaker else ""
        blocks.append(f"{times}\n{tag}{html.escape(text, quote=False)}\n")
    return "\n".join(blocks)


def subrip_text(analysis: Analysis) -> str:
    """The format can't escape anything, so a cue is one line, which no reader takes for another's times."""
    cues = enumerate(_timed(_required(analysis), ","), 1)
    return "\n".join(f"{n}\n{times}\n{_labelled(cue.speaker, cue.text)}\n" for n, (times, cue) in cues)


def plain_text(analysis: Analysis) -> str:
    """A paragraph for each change of speaker."""
    turns = [list(own) for _, own in groupby(_required(analysis), key=lambda each: each.speaker)]
    return "\n".join(
        f"[{clock(own[0].span.start)}] {_labelled(own[0].speaker, ' '.join(each.text for each in own))}\n"
        for own in turns
    )


def _required(analysis: Analysis) -> list[Utterance]:
    if found := utterances(analysis):
        return found
    raise RetrieveError(f"{analysis.video.path}: has no transcript: neither subtitles nor recognised speech.")


def _labelled(speaker: str, text: str) -> str:
    return one_line(f"{speaker}: {text}" if speaker else text)


def _timed(cues: list[Utterance], point: str) -> Iterator[tuple[str, Utterance]]:
    for cue in cues:
        start, end = max(0, round(cue.span.start * 1000)), round(cue.span.end * 1000)
        if end > start:
            yield f"{stamp(start)} --> {stamp(end)}".replace(".", point), cue


def stamp(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
