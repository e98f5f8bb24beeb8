"""Decide which lines of text introduce a person. All weights are log-odds, added to those of the wording."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from index.records.evidence import Shot
from index.records.mentions import NAMING_CONFIDENCE, Mention
from index.records.names import plain_words
from index.records.spans import Span, total
from index.records.text import TextLine
from retrieval.names.credits import credit_log_odds
from retrieval.names.layout import Caption, coincide, find_captions, is_smaller, wording_of
from retrieval.names.lexicon import Kind, look_up
from retrieval.names.occupations import USUAL_NAME, has_role
from retrieval.names.variants import common_spellings

# Below this a reading is dropped.
MIN_CONFIDENCE = 0.2
# Most text on screen is not a name.
PRIOR = -1.7
# The title says what the person is; says something else; names a place; says when; is a sentence.
ROLE_TITLE, OTHER_TITLE, PLACE_TITLE, TIME_TITLE, SENTENCE = 3.2, 0.6, -0.5, -2.5, -2.0
# "Russell Hill" over a time or a town is a place; a name over two years is an obituary.
DATELINE, LIFE_DATES = -3.0, -5.0
# "Victoria Park" is a place unless a role says otherwise.
SITE_WITHOUT_ROLE = -1.8
MAX_PHRASE_WORDS, MAX_TIME_WORDS = 7, 3
# Captions mostly have a backing; subtitles and credits are bare and centred.
BACKED, BARE_AND_CENTRED = 0.7, -1.5
NOBODY_SEEN = -1.5
# Logos and signs are high in the picture; programme titles are large.
TOP_PART, AT_TOP = 0.25, -2.0
MAX_HEIGHT, HUGE = 0.14, -2.5
# Text that stays through this many camera views, or this long and for most of the file, is a logo.
MANY_VIEWS, LONG_SECONDS, PERMANENT = 4, 45.0, -5.5
FLEETING_SECONDS, FLEETING = 0.7, -1.0
# A reading whose worst letter is a guess would put a misspelt name in the library.
DOUBTFUL_CERTAINTY, DOUBTFUL = 0.5, -2.5
# Under a name comes its title, which may itself sound like a name ("Morgan Stanley").
UNDER_A_NAME, UNDER_LARGER_TEXT = -9.0, -4.5
# The author of a quotation.
UNDER_A_QUOTATION = -7.0
# Text behind or beside the faces that lasts just as long as its shot is probably a sign in the scene.
SIGN, SLACK_SECONDS = -4.5, 1.0
# A caption that flickers, or stays over a cut, is one mention.
MAX_BREAK_SECONDS = 1.0


def find_mentions(text_lines: Sequence[TextLine], shots: Sequence[Shot], seconds: float) -> list[Mention]:
    """The captions that may name someone, in order of time."""
    captions = list(find_captions(text_lines))
    showings = defaultdict(list)
    for caption in captions:
        showings[caption.wording.name].append(caption.line.span)
    lasting = {name for name, spans in showings.items() if total(spans) > max(LONG_SECONDS, seconds / 2)}
    found = []
    for caption, as_credit in zip(captions, credit_log_odds(captions), strict=True):
        line, name = caption.line, caption.wording.name
        log_odds = (
            PRIOR
            + caption.wording.log_odds
            + _by_title(caption)
            + _by_layout(caption)
            + _by_neighbours(caption)
        )
        log_odds += _by_timing(caption, shots, name in lasting) + as_credit
        if (confidence := 1 / (1 + math.exp(-log_odds))) >= MIN_CONFIDENCE:
            mention = Mention(name, "caption", line.span, confidence, caption.title, line.box, line.banner)
            found.append((mention, line.certainty))
    spellings = common_spellings((mention.name, certainty) for mention, certainty in found)
    return _without_shared_banners(_joined([replace(m, name=spellings[m.name]) for m, _ in found]))


def _by_title(caption: Caption) -> float:
    title = caption.title or ""
    words = plain_words(title)
    if re.search(r"[?!]$|\w{7}\.$", title):
        return SENTENCE
    if has_role(title):
        return ROLE_TITLE
    if len(words) > MAX_PHRASE_WORDS:
        return SENTENCE
    if re.fullmatch(r"\W*\d{4}\W+\d{4}\W*", title):
        return LIFE_DATES
    last = look_up(caption.wording.name.split()[-1])
    is_site = Kind.SITE in last.kinds
    if len(words) <= MAX_TIME_WORDS and any(Kind.TIME in look_up(word).kinds for word in words):
        return TIME_TITLE + DATELINE * is_site
    if Kind.PLACE in look_up(title).kinds:
        return PLACE_TITLE + DATELINE * is_site
    return OTHER_TITLE * bool(words) + SITE_WITHOUT_ROLE * (is_site and last.family < USUAL_NAME)


def _by_layout(caption: Caption) -> float:
    line = caption.line
    has_title = any(is_smaller(other, line) for other in caption.after)
    centred = abs(line.box.centre[0] - 0.5) < line.box.height / 2 and not has_title
    return (
        (BACKED if line.backed else BARE_AND_CENTRED * centred)
        + NOBODY_SEEN * (1 - line.with_face)
        + AT_TOP * (line.box.bottom < TOP_PART)
        + HUGE * (line.box.height > MAX_HEIGHT)
        + DOUBTFUL * (line.certainty < DOUBTFUL_CERTAINTY)
    )


def _by_neighbours(caption: Caption) -> float:
    if any(re.search(r"[\"”»]$", line.text) for line in caption.before):
        return UNDER_A_QUOTATION
    if any(has_role(line.text) for line in caption.after):
        return 0.0
    if any(wording_of(line) and not is_smaller(line, caption.line) for line in caption.before):
        return UNDER_A_NAME
    larger = any(is_smaller(caption.line, line) for line in caption.before)
    return UNDER_LARGER_TEXT * (larger and not has_role(caption.title or ""))


def _by_timing(caption: Caption, shots: Sequence[Shot], is_always_there: bool) -> float:
    span = caption.line.span
    first = bisect_right(shots, span.start, key=lambda shot: shot.span.end)
    during = shots[first : bisect_left(shots, span.end, key=lambda shot: shot.span.start)]
    views = len({shot.view for shot in during})
    fills_shot = any(shot.span.seconds - shot.span.overlap(span) < SLACK_SECONDS for shot in during)
    return (
        PERMANENT * (views >= MANY_VIEWS or (views > 1 and is_always_there))
        + SIGN * (fills_shot and not caption.line.under_face and not has_role(caption.title or ""))
        + FLEETING * (span.seconds < FLEETING_SECONDS)
    )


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
    return [
        replace(mention, banner=False)
        if any(other.name != mention.name and coincide(mention.span, other.span) for other in names)
        else mention
        for mention in mentions
    ]
