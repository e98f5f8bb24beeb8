"""The names that are said, how far each spelling can be trusted, and what is done with them."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from index.records.names import name_words
from index.records.sounds import SAME, nearest, sound_likeness
from index.records.spans import Span
from retrieval.names.spoken.finding import find_names
from retrieval.names.spoken.phrases import REACH, Act, acts_of
from retrieval.names.spoken.spelling import spell

# A first name or a surname stands for a full name that is this likely to be of someone present, or that the
# same speaker has just said and is this likely.
PRESENT, PERHAPS_PRESENT = 0.5, 0.2
# And that is said within this time, since a long recording holds many programmes.
NEAR_SECONDS = 1800.0


@dataclass(frozen=True)
class Said:
    """A word as it is written, with its marks."""

    text: str
    span: Span
    # The recogniser's probability for it, or None if a person wrote it.
    certainty: float | None = None


@dataclass(frozen=True)
class Pointer:
    name: str
    # Which speech it is in, and when.
    speech: int
    span: Span
    spelling: float
    # The probability of each thing that may be done with the name. With none, they are only talked about.
    acts: dict[Act, float]

    @property
    def is_full(self) -> bool:
        return " " in self.name

    @property
    def presence(self) -> float:
        return max(self.acts.values(), default=0.0)


def find_pointers(speeches: Sequence[Sequence[Said]], written: Collection[str]) -> list[Pointer]:
    """Each speech is one person's words, up to the next speaker. `written` are the video's names."""
    pointers = [pointer for n, speech in enumerate(speeches) for pointer in _in_speech(n, speech, written)]
    full = [each for each in pointers if each.is_full and each.presence >= PERHAPS_PRESENT]
    heard: dict[str, float] = defaultdict(float)
    for each in full:
        if each.spelling < 1:
            heard[each.name] = max(heard[each.name], each.spelling)
    full = [_best_spelt(each, heard) if each.spelling < 1 else each for each in full]
    spelt = {(each.speech, each.span): each for each in full}
    return [
        spelt.get((each.speech, each.span), each) if each.is_full or not each.acts else _in_full(each, full)
        for each in pointers
    ]


def _in_speech(number: int, speech: Sequence[Said], written: Collection[str]) -> Iterator[Pointer]:
    words = [word.text for word in speech]
    names = find_names(words)
    ends = [name.end for name in names]
    for name in names:
        near = names[bisect(ends, name.start - REACH) : bisect(ends, name.end + 2 * REACH)]
        acts = {act: chance * name.probability for act, chance in acts_of(words, name, near).items()}
        own = speech[name.first : name.end]
        shown, spelling = name.name, 1.0
        if certainties := [word.certainty for word in own if word.certainty is not None]:
            shown, spelling = spell(name.name, certainties, written if acts else ())
        yield Pointer(shown, number, Span(own[0].span.start, own[-1].span.end), spelling, acts)


def _best_spelt(pointer: Pointer, heard: Mapping[str, float]) -> Pointer:
    """A name that is heard twice may be spelt twice. The likelier spelling stands, but is less sure."""
    alike = [name for name in nearest(pointer.name, heard) if sound_likeness(pointer.name, name) >= SAME]
    best = max(alike, key=heard.__getitem__)
    rival = max((heard[name] for name in alike if name_words(name) != name_words(best)), default=0.0)
    # Of the two, at most one is right.
    return replace(pointer, name=best, spelling=heard[best] * (1 - rival) / (1 - heard[best] * rival))


def _in_full(pointer: Pointer, full: Sequence[Pointer]) -> Pointer:
    """The one full name that a first name or a surname is short for. A person in the news is not meant."""
    fitting = {
        other.name: other
        for other in full
        if abs(other.span.start - pointer.span.start) < NEAR_SECONDS
        and (other.presence >= PRESENT or (other.speech == pointer.speech and other.span < pointer.span))
        and any(sound_likeness(pointer.name, word) >= SAME for word in other.name.split())
    }
    if len(fitting) != 1:
        return pointer
    (other,) = fitting.values()
    return replace(pointer, name=other.name, spelling=other.spelling)
