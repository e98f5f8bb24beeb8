"""Decide which text on screen introduces a person."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from index.records.box import Box
from index.records.evidence import Shot
from index.records.mentions import NAMING_CONFIDENCE, Mention
from index.records.spans import Span, overlapping_pairs
from index.records.text import WIDE_GAP, TextLine
from retrieval.names.captions import Caption, Screen
from retrieval.names.judge import Judge, shipped
from retrieval.names.layout import coincide
from retrieval.names.meanings import meaning
from retrieval.names.spelling import mend
from retrieval.names.variants import common_spellings

# Below this a reading is dropped.
MIN_CONFIDENCE = 0.2
# Log-odds: text that is less like a title than this is a headline or a subtitle, and describes nobody.
LEAST_TITLE = -2.0
# A caption that flickers, or stays over a cut, is one mention.
MAX_BREAK_SECONDS = 1.0


def find_mentions(
    text_lines: Sequence[TextLine], shots: Sequence[Shot], seconds: float, judge: Judge | None = None
) -> list[Mention]:
    """The captions that may name someone, in order of time."""
    if not text_lines:
        return []
    judge = judge or shipped()
    captions = list(Screen(text_lines, judge).captions(shots, seconds))
    chosen = list(_likeliest(captions, judge.caption.log_odds([each.features for each in captions])))
    names: dict[TextLine, list[Caption]] = defaultdict(list)
    for caption, confidence in chosen:
        names[caption.setting.line] += [caption] * (confidence >= NAMING_CONFIDENCE)
    found = []
    for caption, confidence in chosen:
        line, is_shared = caption.setting.line, len(names[caption.setting.line]) > 1
        title = None if is_shared else _title(caption, judge)
        box = _own_part(caption) if is_shared else line.box
        exact = math.prod(part.exact for part in caption.setting.parts)
        sure = max(MIN_CONFIDENCE, confidence * exact)
        mention = Mention(caption.wording.name, "caption", line.span, sure, title, box, line.banner)
        found.append((mention, line.certainty * exact))
    spellings = common_spellings((mention.name, certainty) for mention, certainty in found)
    return _without_shared_banners(_joined([replace(m, name=spellings[m.name]) for m, _ in found]))


def _likeliest(captions: Sequence[Caption], log_odds: Sequence[float]) -> Iterator[tuple[Caption, float]]:
    """Of readings that share letters, only the likeliest. A name in two parts comes before its halves."""
    taken: dict[TextLine, list[range]] = defaultdict(list)
    weighed = zip(captions, log_odds, strict=True)
    for caption, odds in sorted(
        weighed, key=lambda p: (p[1] < 0, -len(p[0].setting.parts) * (p[1] >= 0), -p[1])
    ):
        parts, wording = caption.setting.parts, caption.wording
        own = range(wording.start, wording.end) if len(parts) == 1 else range(len(wording.line))
        is_free = not any(own.start < its.stop and its.start < own.stop for p in parts for its in taken[p])
        if is_free and (confidence := 1 / (1 + math.exp(-odds))) >= MIN_CONFIDENCE:
            for part in parts:
                taken[part].append(own)
            yield caption, confidence


def _title(caption: Caption, judge: Judge) -> str | None:
    """What the rest of the line says of the person, or else the neighbour that is most like a title."""
    wording, neighbours = caption.wording, caption.setting.neighbours
    before = "" if wording.is_addressed else wording.before
    after = re.sub(r"^\((.*)\)$", r"\1", wording.after)
    texts = {side: mend(line.text) for side, line in neighbours.items() if line.whole}

    def fit(side: str, text: str) -> float:
        said = meaning(text, judge)
        # Right after a name or under it, an employer or a place does as well as a title.
        return (
            max(said.title, said.body, said.place, -said.other) if side in ("after", "below") else said.title
        )

    fits = {
        text: fit(side, text) for side, text in (texts | {"before": before, "after": after}).items() if text
    }
    title = after if len(after.split()) > 1 else max(fits, key=fits.__getitem__, default="")
    return title.replace(WIDE_GAP, " ") if title and (title == after or fits[title] > LEAST_TITLE) else None


def _own_part(caption: Caption) -> Box:
    """Where one name stands in a line that has several."""
    box, wording = caption.setting.line.box, caption.wording
    letter = box.width / len(wording.line)
    return Box(box.x + letter * wording.start, box.y, letter * (wording.end - wording.start), box.height)


def _joined(mentions: Sequence[Mention]) -> list[Mention]:
    joined: list[Mention] = []
    latest: dict[str, int] = {}
    for mention in sorted(mentions, key=lambda mention: mention.span):
        last = joined[latest[mention.name]] if mention.name in latest else None
        if (
            last
            and mention.span.start - last.span.end <= MAX_BREAK_SECONDS
            and last.box
            and mention.box
            and last.box.within(mention.box).area
        ):
            best = max(last, mention, key=lambda mention: mention.confidence)
            span = Span(last.span.start, max(last.span.end, mention.span.end))
            joined[latest[mention.name]] = replace(best, span=span)
        else:
            latest[mention.name] = len(joined)
            joined.append(mention)
    return joined


def _without_shared_banners(mentions: Sequence[Mention]) -> list[Mention]:
    """Two names at once are each for the face above them, even if one strip runs behind both."""
    names = [mention for mention in mentions if mention.confidence >= NAMING_CONFIDENCE]
    at_once = overlapping_pairs([mention.span for mention in mentions], [name.span for name in names])
    shared = {
        one
        for one, other in at_once
        if names[other].name != mentions[one].name and coincide(mentions[one].span, names[other].span)
    }
    return [replace(mention, banner=False) if n in shared else mention for n, mention in enumerate(mentions)]
