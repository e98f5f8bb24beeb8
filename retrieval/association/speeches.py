"""Gather the words of a programme into speeches: what one person says before another speaks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from index.records.programme import Subtitle
from index.records.spans import Span, overlapping_pairs
from index.records.subtitles import SubtitleTrack
from retrieval.association.nodes import Groups, Nodes
from retrieval.association.subtitles.placing import Script
from retrieval.names.spoken.pointers import Said

# After this long a silence, the same voice starts a new speech.
PAUSE_SECONDS = 20.0
# What a word from another program's recogniser is taken to be worth, since its file does not say.
UNSTATED_CERTAINTY = 0.8


@dataclass(frozen=True)
class Speech:
    group: int
    # One of its turns.
    node: int
    words: list[Said]
    # The probability that the words are in their right place.
    certainty: float

    @property
    def span(self) -> Span:
        return Span(self.words[0].span.start, self.words[-1].span.end)


def find_speeches(
    script: Script, tracks: Sequence[SubtitleTrack], nodes: Nodes, groups: Groups
) -> list[Speech]:
    """Words that nobody was heard to say are left out, as are subtitles that lie over recognised words."""
    spans = [subtitle.span for subtitle in script.subtitles]
    heard: dict[int, Counter[int]] = defaultdict(Counter)
    for n, turn in overlapping_pairs(spans, [turn.span for turn in nodes.turns]):
        heard[n][nodes.of_turn(turn)] = round(1000 * spans[n].overlap(nodes.turns[turn].span))
    recognised = [each.span for each in script.subtitles if each.source == "recognised"]
    for n, other in overlapping_pairs(spans, recognised):
        if (
            script.subtitles[n].source == "subtitles"
            and spans[n].overlap(recognised[other]) > spans[n].seconds / 2
        ):
            heard.pop(n, None)

    speeches: list[Speech] = []
    for n in sorted(heard):
        voices: Counter[int] = Counter()
        for node, time in heard[n].items():
            voices[int(groups[node])] += time
        group = max(voices, key=voices.__getitem__)
        words, certainty = list(_words(script.subtitles[n], tracks)), script.certainties[n]
        last = speeches[-1] if speeches else None
        if last and last.group == group and spans[n].start - last.span.end < PAUSE_SECONDS:
            share = len(words) / (len(words) + len(last.words))
            last.words.extend(words)
            speeches[-1] = Speech(
                group, last.node, last.words, last.certainty + share * (certainty - last.certainty)
            )
        elif words:
            node = next(node for node, _ in heard[n].most_common() if groups[node] == group)
            speeches.append(Speech(group, node, words, certainty))
    return speeches


def _words(subtitle: Subtitle, tracks: Sequence[SubtitleTrack]) -> Iterator[Said]:
    texts, span = subtitle.text.split(), subtitle.span
    track, cue, row = subtitle.lines[0]
    line = tracks[track].cues[cue].lines[row]
    certainties: Sequence[float | None] = line.certainties
    times = [*line.starts, span.end]
    if len(certainties) != len(texts):
        certainties = [UNSTATED_CERTAINTY if tracks[track].aligned else None] * len(texts)
        letters = list(accumulate(map(len, texts), initial=0))
        times = [span.start + span.seconds * n / letters[-1] for n in letters]
    for n, text in enumerate(texts):
        yield Said(text, Span(times[n], max(times[n + 1], times[n] + 0.01)), certainties[n])
