"""Decide which lines of text introduce a person. All weights are log-odds, added to those of the wording."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from index.evidence import Mention, Shot
from index.names import plain_words
from index.spans import Span, total
from retrieval.names.lexicon import Kind, look_up
from retrieval.names.overlay import Overlay
from retrieval.names.roles import has_role
from retrieval.names.variants import common_spellings
from retrieval.names.wording import WORTH_READING, Wording, parse

MIN_CONFIDENCE = 0.2
PRIOR = -1.7
# The title says what the person is; says something else; names a place; says when; is a sentence.
ROLE_TITLE, OTHER_TITLE, PLACE_TITLE, TIME_TITLE, SENTENCE = 3.2, 0.6, -0.5, -2.5, -2.0
# "Russell Hill" over a time or a town is a place; a name over two years is an obituary.
DATELINE, LIFE_DATES = -2.5, -5.0
MAX_PHRASE_WORDS = 7
BACKED, BARE_AND_CENTRED = 0.7, -1.5
NOBODY_SEEN = -1.5
# Logos and signs are high in the picture; programme titles are large.
TOP_PART, AT_TOP = 0.25, -2.0
MAX_HEIGHT, HUGE = 0.14, -2.5
# Text that stays through this many camera views, or this long and for most of the file, belongs to the programme.
MANY_VIEWS, LONG_SECONDS, PERMANENT = 4, 45.0, -3.0
FLEETING_SECONDS, FLEETING = 0.7, -1.0
# A reading whose worst letter is a guess would put a misspelt name in the library.
DOUBTFUL_CERTAINTY, DOUBTFUL = 0.5, -2.5
# Under a name comes its title, which may itself sound like a name ("Morgan Stanley").
UNDER_A_NAME, UNDER_LARGER_TEXT = -7.0, -1.5
# Credits are announced, list names of one size, and follow one another.
CREDITED, LISTED, AMONG_CREDITS, CREDITS_SECONDS = -7.0, -4.0, -4.0, 8.0
MANY_CREDITS = 3
SAME_SIZE = 0.85
# A wording this good is taken for another name in a list.
NAME_LIKE = 1.0
# A caption that flickers, or stays over a cut, is one mention.
MAX_BREAK_SECONDS = 1.0

_CREDIT = re.compile(
    r"\b(by|starring|featuring|courtesy|thanks|memory|memoriam|copyright|source|photos?|credits?"
    r"|regie|kamera|schnitt|realisation|montage|dirigido|regia)\b|^(with|and|avec|mit|con)$"
)
_CREW = re.compile(r"\b(producer|editor|director|writer|designer|camera|music|sound|casting)s?\b")


@dataclass(frozen=True)
class Caption:
    """A line that holds something like a name, and the lines that were on screen next to it."""

    line: Overlay
    wording: Wording
    before: tuple[Overlay, ...]
    after: tuple[Overlay, ...]

    @property
    def title(self) -> str | None:
        following = [line.reading.text for line in self.after if line.reading.whole]
        return self.wording.title or max(following, key=has_role, default=None)


def find_mentions(overlays: Sequence[Overlay], shots: Sequence[Shot], seconds: float) -> list[Mention]:
    """The captions that may name someone, in order of time."""
    captions = list(_captions(overlays))
    credits = [caption.line.span for caption in captions if _as_credit(caption)]
    showings = defaultdict(list)
    for caption in captions:
        showings[caption.wording.name].append(caption.line.span)
    found = []
    for caption in captions:
        line, name = caption.line, caption.wording.name
        odds = PRIOR + caption.wording.odds + _by_title(caption) + _by_layout(line) + _by_neighbours(caption)
        odds += _by_timing(line.span, showings[name], shots, seconds)
        odds += _among_credits(caption, credits)
        if (confidence := 1 / (1 + math.exp(-odds))) >= MIN_CONFIDENCE:
            mention = Mention(name, "caption", line.span, confidence, caption.title, line.box, line.banner)
            found.append((mention, line.reading.certainty))
    spellings = common_spellings((mention.name, certainty) for mention, certainty in found)
    return _without_shared_banners(_joined([replace(m, name=spellings[m.name]) for m, _ in found]))


def _captions(overlays: Sequence[Overlay]) -> Iterator[Caption]:
    for line in overlays:
        if line.reading.whole and (wording := parse(line.reading.text)) and wording.odds > LISTED:
            others = [other for other in overlays if other is not line and _coincide(line.span, other.span)]
            others.sort(key=lambda other: other.box.centre[1] < line.box.bottom)  # those under it first
            before = tuple(other for other in others if _follows(line, other))
            yield Caption(line, wording, before, tuple(other for other in others if _follows(other, line)))


def _coincide(first: Span, second: Span) -> bool:
    return first.overlap(second) > 0.3 * min(first.seconds, second.seconds)


def _follows(second: Overlay, first: Overlay) -> bool:
    """Whether the second line is just under the first, or just after it on the same row."""
    ours, theirs = first.box, second.box
    height = max(ours.height, theirs.height)
    if abs(theirs.centre[1] - ours.centre[1]) < height / 2:
        return ours.centre[0] < theirs.x < ours.right + 1.5 * height
    return (
        ours.centre[1] < theirs.centre[1]
        and theirs.y < ours.bottom + 0.8 * height
        and (theirs.x < ours.right and ours.x < theirs.right)
    )


def _by_title(caption: Caption) -> float:
    title = caption.title or ""
    words = plain_words(title)
    if not words:
        return 0.0
    if re.search(r"[?!]$|\w{7}\.$", title):
        return SENTENCE
    if has_role(title):
        return ROLE_TITLE
    if len(words) > MAX_PHRASE_WORDS:
        return SENTENCE
    at_site = DATELINE * (Kind.SITE in look_up(caption.wording.name.split()[-1]).kinds)
    if len(words) <= 3 and any(Kind.TIME in look_up(word).kinds for word in words):
        return TIME_TITLE + at_site
    if re.fullmatch(r"\W*\d{4}\W+\d{4}\W*", title):
        return LIFE_DATES
    return PLACE_TITLE + at_site if Kind.PLACE in look_up(title).kinds else OTHER_TITLE


def _by_layout(line: Overlay) -> float:
    centred = abs(line.box.centre[0] - 0.5) < line.box.height / 2
    return (
        (BACKED if line.backed else BARE_AND_CENTRED * centred)
        + NOBODY_SEEN * (1 - line.with_face)
        + AT_TOP * (line.box.bottom < TOP_PART)
        + HUGE * (line.box.height > MAX_HEIGHT)
        + DOUBTFUL * (line.reading.certainty < DOUBTFUL_CERTAINTY)
    )


def _by_neighbours(caption: Caption) -> float:
    if credit := _as_credit(caption):
        return credit
    if any(_is_name(line, WORTH_READING) for line in caption.before):
        return UNDER_A_NAME
    if any(re.search(r"[\"”»]$", line.reading.text) for line in caption.before):
        return CREDITED
    larger = any(caption.line.box.height < SAME_SIZE * line.box.height for line in caption.before)
    return UNDER_LARGER_TEXT * (larger and not has_role(caption.title or ""))


def _as_credit(caption: Caption) -> float:
    """The evidence that this names someone who made the programme or acts in it; 0 if there is none."""
    line = caption.line
    heading = [" ".join(plain_words(other.reading.text)) for other in caption.before]
    if any(len(text.split()) <= 4 and _CREDIT.search(text) for text in heading):
        return CREDITED
    if re.match(r"(?i)as\s", caption.title or "") or any(
        not line.backed and _CREW.search(t) for t in heading
    ):
        return CREDITED
    for other in (*caption.before, *caption.after):
        heights = sorted((line.box.height, other.box.height))
        alike = (
            heights[0] >= SAME_SIZE * heights[1]
            and line.reading.text.isupper() == other.reading.text.isupper()
        )
        if alike and _is_name(other, NAME_LIKE) and not has_role(other.reading.text):
            return LISTED
    return 0.0


def _is_name(line: Overlay, min_odds: float) -> bool:
    wording = parse(line.reading.text) if line.reading.whole else None
    return bool(wording and wording.odds > min_odds)


def _among_credits(caption: Caption, credits: Sequence[Span]) -> float:
    title, span = caption.title or "", caption.line.span
    if has_role(title) and not _CREW.search(title.lower()):
        return 0.0
    around = Span(span.start - CREDITS_SECONDS, span.end + CREDITS_SECONDS)
    near = sum(around.overlap(other) > 0 for other in credits if other is not span)
    return AMONG_CREDITS * (near >= (MANY_CREDITS if caption.line.backed else 1))


def _by_timing(span: Span, showings: Sequence[Span], shots: Sequence[Shot], seconds: float) -> float:
    first = bisect_right(shots, span.start, key=lambda shot: shot.span.end)
    views = {shot.view for shot in shots[first : bisect_left(shots, span.end, key=lambda s: s.span.start)]}
    stays = len(views) > 1 and total(showings) > max(LONG_SECONDS, seconds / 2)
    return PERMANENT * (len(views) >= MANY_VIEWS or stays) + FLEETING * (span.seconds < FLEETING_SECONDS)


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
    names = [mention for mention in mentions if mention.confidence >= 0.5]
    return [
        replace(mention, banner=False)
        if any(other.name != mention.name and _coincide(mention.span, other.span) for other in names)
        else mention
        for mention in mentions
    ]
