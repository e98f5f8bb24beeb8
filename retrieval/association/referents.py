"""Decide whom each spoken name points at: the speaker, the next one, the one before, or nobody present."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from math import prod
from typing import Literal

from index.records.evidence import Evidence
from index.records.mentions import NAMING_CONFIDENCE, Mention
from index.records.names import fits
from index.records.sounds import nearest, sounds_like
from retrieval.association.naming import Claim
from retrieval.association.nodes import Groups, Nodes
from retrieval.association.speeches import Speech, find_speeches
from retrieval.association.subtitles.placing import Script
from retrieval.names.spoken.finding import find_names
from retrieval.names.spoken.phrases import Act
from retrieval.names.spoken.pointers import Pointer, find_pointers

# A name counts in full within so many seconds of the change of speaker, and half at the second figure.
# An introduction may be followed by a question; thanks come at once.
REACH = {
    Act.SIGNS_OFF: (8.0, 14.0),
    Act.INTRODUCES: (15.0, 35.0),
    Act.ADDRESSES: (10.0, 18.0),
    Act.THANKS: (5.0, 11.0),
}
# What remains of a probability when the order of voices is unusual, and when something speaks against it.
UNUSUAL, CONTRADICTED = 0.6, 0.25
# A first name or a surname alone names someone only when it points at them in two ways.
SHORT_NAME = 0.45
# A name this early in a speech is in its first few words.
OPENING_SECONDS = 2.5
# A report that lasts longer than this is over.
REPORT_SECONDS = 300.0


@dataclass(frozen=True)
class _Reference:
    pointer: Pointer
    act: Act
    referent: Literal["speaker", "next", "previous"]
    target: Speech
    probability: float


def attach_spoken(
    script: Script, evidence: Evidence, written: Sequence[Mention], nodes: Nodes, groups: Groups
) -> tuple[list[Mention], list[Claim]]:
    """The names that are said, and their claims on voices. `written` are the video's other mentions."""
    speeches = find_speeches(script, evidence.subtitles, nodes, groups)
    known = _written_names(script, evidence, written) if speeches else set()
    pointers = find_pointers([speech.words for speech in speeches], known)
    references: list[_Reference] = []
    for pointer in pointers:
        readings = _readings(pointer, pointers, speeches, references)
        references += sorted(readings, key=lambda each: each.probability)[-1:]
    references = [_doubted(each, references, pointers, speeches) for each in references]

    claims = list(_claims(references))
    pointing = {(each.pointer.speech, each.pointer.span) for each in references}
    absent = [
        Mention(each.name, "speech", each.span, 0.0, spelling=each.spelling)
        for each in pointers
        if each.is_full and (each.speech, each.span) not in pointing
    ]
    return sorted((*(claim.mention for claim in claims), *absent), key=lambda each: each.span), claims


def _written_names(script: Script, evidence: Evidence, mentions: Sequence[Mention]) -> set[str]:
    if not any(evidence.subtitles[each.lines[0][0]].aligned for each in script.subtitles):
        return set()
    texts = {line.text for line in evidence.text}
    texts |= {each.text for each in script.subtitles if not evidence.subtitles[each.lines[0][0]].aligned}
    names = {name.name for text in texts for name in find_names(text.split())}
    # A mention has the spelling that most readings of its text agree on.
    sure = {mention.name for mention in mentions if mention.confidence >= NAMING_CONFIDENCE}
    return sure | {
        name
        for name in names
        if " " in name and not any(sounds_like(name, each) for each in nearest(name, sure))
    }


def _readings(
    pointer: Pointer, pointers: Sequence[Pointer], speeches: Sequence[Speech], earlier: Sequence[_Reference]
) -> Iterator[_Reference]:
    """Whom each act would point at, and how well it suits the name's place in its speech."""
    if not pointer.acts:
        return
    own = speeches[pointer.speech]
    before, after = (
        _others(own, speeches[: pointer.speech][::-1]),
        _others(own, speeches[pointer.speech + 1 :]),
    )
    since, left = pointer.span.start - own.span.start, own.span.end - pointer.span.end
    for act, probability in pointer.acts.items():
        probability *= own.certainty
        if act is Act.GIVES:
            yield _Reference(pointer, act, "speaker", own, probability)
        elif act is Act.SIGNS_OFF:
            # A report ends with it, and then a voice that was heard before takes over.
            returns = not after or any(each.group == after[0].group for each in speeches[: pointer.speech])
            fit = _nearness(act, left) * (1 if returns and since > OPENING_SECONDS else UNUSUAL)
            yield _Reference(pointer, act, "speaker", own, probability * fit)
        elif act is Act.THANKS and before:
            # A report may end with an interviewee, and the thanks are still the reporter's.
            called = {
                each.target.group
                for each in earlier
                if _is_firm(each) and fits(each.pointer.name, pointer.name)
            }
            known = next((speech for speech in before if speech.group in called), None)
            fit = _nearness(act, since + max(0.0, own.span.start - before[0].span.end - REACH[act][0]))
            fit *= 1 if known or _leads(before) else UNUSUAL**2
            yield _Reference(pointer, act, "previous", known or before[0], probability * fit)
        elif act in (Act.INTRODUCES, Act.ADDRESSES) and after:
            # In a dialogue there is only one other person to mean.
            is_dialogue = act is Act.ADDRESSES and before and before[0].group == after[0].group
            fit = 1 if is_dialogue else _nearness(act, after[0].span.start - pointer.span.end)
            fit *= CONTRADICTED if _is_superseded(pointer, pointers) else 1
            yield _Reference(pointer, act, "next", after[0], probability * fit)


def _others(own: Speech, speeches: Sequence[Speech]) -> list[Speech]:
    """The speeches from this one up to its speaker's own."""
    return list(
        takewhile(
            lambda each: (
                each.group != own.group
                and max(each.span.start - own.span.end, own.span.start - each.span.end) < REPORT_SECONDS
            ),
            speeches,
        )
    )


def _leads(speeches: Sequence[Speech]) -> bool:
    """Whether the nearest voice is also the furthest, or speaks most, as a reporter's does."""
    seconds: dict[int, float] = defaultdict(float)
    for speech in speeches:
        seconds[speech.group] += speech.span.seconds
    return speeches[0].group in (speeches[-1].group, max(seconds, key=seconds.__getitem__))


def _nearness(act: Act, seconds: float) -> float:
    full, half = REACH[act]
    return float(0.5 ** (max(0.0, seconds - full) / (half - full)))


def _is_superseded(pointer: Pointer, pointers: Sequence[Pointer]) -> bool:
    """Whether the speaker goes on to hand over to someone else."""
    return any(
        max(other.acts.get(Act.INTRODUCES, 0), other.acts.get(Act.ADDRESSES, 0)) >= NAMING_CONFIDENCE
        for other in pointers
        if other.speech == pointer.speech and other.span > pointer.span and not fits(other.name, pointer.name)
    )


def _is_firm(reference: _Reference) -> bool:
    return reference.probability >= NAMING_CONFIDENCE


def _opens(reference: _Reference) -> bool:
    return reference.pointer.span.start - reference.target.span.start < OPENING_SECONDS


def _doubted(
    reference: _Reference,
    others: Sequence[_Reference],
    pointers: Sequence[Pointer],
    speeches: Sequence[Speech],
) -> _Reference:
    """What people call themselves outranks what others call them, and few speak of themselves by name."""
    if reference.referent == "speaker":
        return reference
    name, group = reference.pointer.name, reference.target.group
    selves = [each for each in others if each.referent == "speaker" and _is_firm(each)]
    if any(each.target.group == group and fits(each.pointer.name, name) for each in selves):
        return reference
    # A name that is given well into a speech may be a second voice's, which was not told from the first.
    selves = [
        each
        for each in selves
        if each.target is not reference.target or _opens(each) or each.act is Act.SIGNS_OFF
    ]
    is_taken = any(
        each.target.group == group or (each.pointer.is_full and each.pointer.name == name) for each in selves
    )
    says_it = any(each.name == name and speeches[each.speech].group == group for each in pointers)
    return (
        replace(reference, probability=reference.probability * CONTRADICTED)
        if is_taken or says_it
        else reference
    )


def _claims(references: Sequence[_Reference]) -> Iterator[Claim]:
    """Different acts that point at one voice add up. The same one, repeated, is no surer."""
    best: dict[tuple[int, str], dict[Act, float]] = defaultdict(dict)
    for each in references:
        acts = best[each.target.group, each.pointer.name]
        acts[each.act] = max(
            acts.get(each.act, 0.0), each.probability * (1 if each.pointer.is_full else SHORT_NAME)
        )
    for each in references:
        pointer = each.pointer
        confidence = 1 - prod(1 - chance for chance in best[each.target.group, pointer.name].values())
        mention = Mention(
            pointer.name,
            "speech",
            pointer.span,
            confidence,
            referent=each.referent,
            spelling=pointer.spelling,
        )
        yield Claim(mention, each.target.node, confidence, 1.0)
