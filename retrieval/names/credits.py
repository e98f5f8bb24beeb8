"""Tell credits from captions. Credits are announced, list names in one size, and follow one another."""

import re
from collections.abc import Sequence

from index.records.names import plain_words
from index.records.spans import Span
from index.records.text import TextLine
from retrieval.names.layout import Caption, is_smaller, wording_of
from retrieval.names.occupations import has_role

# Log-odds.
ANNOUNCED, LISTED, AMONG_CREDITS = -7.0, -5.0, -4.0
# A wording this good is taken for another name in a list.
NAME_LIKE = 1.0
MAX_HEADING_WORDS = 4
# One credit this near makes a bare name suspect; a name on a backing takes several.
NEAR_SECONDS, SEVERAL = 8.0, 3

_HEADING = re.compile(
    r"\b(by|starring|featuring|courtesy|thanks|memory|memoriam|copyright|source|photos?|credits?"
    r"|regie|kamera|schnitt|realisation|montage|dirigido|regia)\b|^(with|and|avec|mit|con)$"
)
_CREW = re.compile(r"(?i)\b(producer|editor|director|writer|designer|camera|music|sound|casting)s?\b")


def credit_log_odds(captions: Sequence[Caption]) -> list[float]:
    """For each caption, the evidence that it names someone who made the programme or acts in it."""
    own = [_on_its_own(caption) for caption in captions]
    credits = [caption.line.span for caption, log_odds in zip(captions, own, strict=True) if log_odds]
    return [
        log_odds + _by_company(caption, credits, bool(log_odds))
        for caption, log_odds in zip(captions, own, strict=True)
    ]


def _on_its_own(caption: Caption) -> float:
    for line in caption.before:
        words = plain_words(line.text)
        if len(words) <= MAX_HEADING_WORDS and _HEADING.search(" ".join(words)):
            return ANNOUNCED
        if not caption.line.backed and _CREW.search(line.text):
            return ANNOUNCED
    if re.match(r"(?i)as\s", caption.title or ""):
        return ANNOUNCED
    return LISTED * any(_is_listed_with(caption.line, other) for other in (*caption.before, *caption.after))


def _is_listed_with(line: TextLine, other: TextLine) -> bool:
    same_case = line.text.isupper() == other.text.isupper()
    if not same_case or is_smaller(line, other) or is_smaller(other, line):
        return False
    wording = wording_of(other)
    return bool(wording and wording.log_odds > NAME_LIKE and not has_role(other.text))


def _by_company(caption: Caption, credits: Sequence[Span], is_credit: bool) -> float:
    title, span = caption.title or "", caption.line.span
    if has_role(title) and not _CREW.search(title):
        return 0.0
    around = Span(span.start - NEAR_SECONDS, span.end + NEAR_SECONDS)
    others = sum(around.overlap(credit) > 0 for credit in credits) - is_credit
    return AMONG_CREDITS * (others >= (SEVERAL if caption.line.backed else 1))
