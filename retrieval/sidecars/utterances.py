"""Divide cues into what one speaker says, and find who the subtitles say that is."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from index.spans import Span
from retrieval.sidecars.cues import Cue, Line
from retrieval.sidecars.speaker_labels import Label, in_full, split_label, stated_label

# A cue may stay on screen long after its words. Nobody speaks more slowly than this, after a start.
SLOWEST_LETTERS_PER_SECOND, STARTING_SECONDS = 5.0, 4.0
# Roll-up captions show a line again at once. After a longer gap, the same line is being said again.
REPEAT_SECONDS = 0.25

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

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.text))


def find_utterances(cues: Iterable[Cue]) -> list[Utterance]:
    found: list[Utterance] = []
    waiting = None
    for cue in _without_repeats(cues):
        parts = []
        for part in _parts(cue):
            if waiting and not part.changes:
                # A label or a mark may end one cue, and its words open the next.
                part = replace(part, label=waiting.label, changes=True, chevrons=waiting.chevrons)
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


def _without_repeats(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Less the lines and words that are still on screen from the cue before, as in roll-up captions."""
    before = None
    for cue in sorted((cue for cue in cues if cue.lines), key=lambda cue: cue.span):
        follows = before and cue.span.start - before.span.end < REPEAT_SECONDS
        yield replace(cue, lines=_new_lines(before.lines, cue.lines)) if before and follows else cue
        before = cue


def _new_lines(old: tuple[Line, ...], new: tuple[Line, ...]) -> tuple[Line, ...]:
    for count in range(min(len(old), len(new)), 0, -1):
        last, grown = old[-1], new[count - 1]
        same = old[len(old) - count : -1] == new[: count - 1] and last.voice == grown.voice
        if same and f"{grown.text} ".startswith(f"{last.text} "):
            added = grown.text.removeprefix(last.text).strip()
            return (Line(added, grown.voice), *new[count:]) if added else new[count:]
    return new


def _parts(cue: Cue) -> list[Utterance]:
    parts: list[Utterance] = []
    voice = None
    for line in cue.lines:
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
                parts.append(Utterance(cue.span, piece, label, changes, marked and ">>" in line.text))
            else:
                parts[-1] = replace(parts[-1], text=f"{parts[-1].text} {piece}")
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
