"""Divide cues into what one speaker says, and find who the subtitles say that is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from index.records.spans import Span
from index.records.subtitles import SubtitleCue
from retrieval.names.speaker_labels import Label, in_full, split_label, stated_label

# A cue may stay on screen long after its words. Nobody speaks more slowly than this, after a start.
SLOWEST_LETTERS_PER_SECOND, STARTING_SECONDS = 5.0, 4.0

# ">>" anywhere, or a dash that opens a line, marks a new speaker.
_CHANGE = re.compile(r"^[-–—]\s*(?=[^-–—\d])|\s*>{2,}\s*")
_SOUNDS = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|[♪♫]")
_SENTENCE_END = re.compile(r"[.!?…。！？♪)\]][\"'”’»]?$")


@dataclass(frozen=True)
class Utterance:
    """One speaker's part of one cue."""

    span: Span
    text: str
    label: Label | None = None
    # Whether the subtitles show that the speaker changes here.
    changes: bool = False
    # Whether ">>" shows it. Subtitles that use this mark put it at every change, unlike the dash.
    chevrons: bool = False
    # Where its label and words stand: each a cue and a line.
    lines: tuple[tuple[int, int], ...] = ()

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.text))


def find_utterances(cues: Iterable[SubtitleCue]) -> list[Utterance]:
    found: list[Utterance] = []
    waiting = None
    for number, cue in enumerate(cues):
        parts = []
        for part in _parts(cue, number):
            if waiting and not part.changes:
                # A label or a mark may end one cue, and its words open the next.
                part = replace(
                    part,
                    label=waiting.label,
                    changes=True,
                    chevrons=waiting.chevrons,
                    lines=waiting.lines + part.lines,
                )
            part = replace(part, text=" ".join(_SOUNDS.sub(" ", part.text).split()))
            waiting = None if part.text or not part.changes else part
            parts += [part] if part.text else []
        found += _share_time(parts)

    full = in_full({each.label for each in found if each.label})
    speaker = None
    for place, each in enumerate(found):
        label = full[each.label] if each.label else None
        before, speaker = speaker, (label.name or label.text) if label else None if each.changes else speaker
        found[place] = replace(each, label=label, changes=speaker != before if label else each.changes)
    return found


def _parts(cue: SubtitleCue, number: int) -> list[Utterance]:
    parts: list[Utterance] = []
    voice = None
    for row, line in enumerate(cue.lines):
        here = ((number, row),)
        for place, piece in enumerate(_CHANGE.split(line.text)):
            marked, label = place > 0, None
            if not piece and not marked:
                continue
            # In the middle of a sentence, only capitals or brackets could be a label.
            if marked or not parts or parts[-1].ends_sentence or not piece.partition(":")[0][-1:].islower():
                label, piece = split_label(piece, marked)
            if line.voice and (line.voice != voice or label or marked):
                label = stated_label(line.voice)
            changes = marked or label is not None
            if changes or not parts or line.voice != voice:
                parts.append(Utterance(cue.span, piece, label, changes, marked and ">>" in line.text, here))
            else:
                parts[-1] = replace(parts[-1], text=f"{parts[-1].text} {piece}", lines=parts[-1].lines + here)
            voice = line.voice
    return parts


def _share_time(parts: list[Utterance]) -> Iterator[Utterance]:
    """The parts of one cue, each with a share of its time that suits its length."""
    letters, before = sum(len(part.text) for part in parts), 0
    for part in parts:
        seconds = min(part.span.seconds, STARTING_SECONDS + letters / SLOWEST_LETTERS_PER_SECOND)
        start, end = (part.span.start + seconds * n / letters for n in (before, before + len(part.text)))
        yield replace(part, span=Span(start, end))
        before += len(part.text)
