"""Find a name in one line of text, and weigh it by its words alone. All weights are log-odds."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from index.records.names import GENERATIONS, HONOURS, TITLES, plain_words
from retrieval.names.lexicon import UNLISTED, Kind, look_up
from retrieval.names.occupations import has_role, is_role
from retrieval.names.spelling import PARTICLES, mend, normal_case

# No one word makes a name, and any word is somebody's surname.
WORD_LOG_ODDS = (-3.5, 2.5)
SURNAME_FIRST = -1.0
KNOWN_GIVEN_NAME = 1.0
# A word by itself, unless it is a known given name, is usually a brand.
ONE_WORD, ONE_STRANGE_WORD = -1.3, -4.0
INITIALS = 0.5
EACH_WORD_PAST_TWO = -0.7
MAX_WORDS = 4
# "Dr", "Senator".
ADDRESSED = 1.5
# The whole phrase is a known place or expression; it ends or begins as places do.
KNOWN_PHRASE, ENDS_AS_SITE, OPENS_AS_PLACE = -5.0, -1.0, -2.0
# "BBC", or a scrap of a logo.
ABBREVIATION = -3.0
LOWER_CASE = -1.5
FULL_STOP = -2.0
# Only the meaning of the words, and no mark or change of case, says where the name stops.
UNMARKED = -2.0
# What follows a role is usually an employer: "Director, Goldman Sachs".
ROLE_FIRST = -2.5
# "Smith: we will win", "— John Smith".
QUOTED = -6.0
NEVER = -12.0
# A line that does not reach this cannot be saved by its title and layout.
WORTH_READING = -2.0

_SEPARATOR = re.compile(r"(\s*[|,;:/•·()–—]\s*|\s+-\s*|\s*-\s+|\s+[Il]\s+(?=\S{3}))")
_EXTRAS = re.compile(r"(?i)^(voice of|(on the|by) (tele)?phone|live)\b\W*|\W*@\w+$")
_WORD = re.compile(r"[^\W\d_]+(?:(?:['’-]|\.-?)[^\W\d_]+)*\.?")
_INITIALS = re.compile(r"(?:[^\W\d_]\.-?)*[^\W\d_]\.?|[A-Z]J")
_HAN = re.compile("[一-鿿]+")


@dataclass(frozen=True)
class Wording:
    name: str
    log_odds: float
    # What the same line says of the person.
    title: str | None = None


def parse(text: str) -> Wording | None:
    """The likeliest way to read the line as a name, with or without a title."""
    return max(_readings(_EXTRAS.sub("", mend(text))), key=lambda wording: wording.log_odds, default=None)


def may_hold_name(start: str) -> bool:
    """Whether a line that starts like this, perhaps ending in the middle of a word, could hold a name."""
    start = mend(start)
    words = [word for word in _WORD.findall(start) if not _is_initials(word)]
    words[1:] = [word for word in words[1:] if word.lower() not in PARTICLES]
    if not words or _HAN.match(words[0]):
        return bool(words) and (look_up(words[0][0]).family > 0 or has_role(words[0]))
    given, _ = _word_log_odds(words[0])
    if start[0].islower() and not (start.islower() and given >= KNOWN_GIVEN_NAME):
        return False
    if _EXTRAS.match(start) or any(
        word in TITLES or is_role(word) for word in plain_words(" ".join(words[:2]))
    ):
        return True
    return given >= 0 or (_name_log_odds(words[:2]) if len(words) > 1 else given) > WORTH_READING


def _readings(text: str) -> Iterator[Wording]:
    quoted = QUOTED if re.match(r"[-–—\"“«]", text) else 0.0
    first, mark, rest = [*_SEPARATOR.split(text.strip(" |•·/>-–—"), maxsplit=1), "", ""][:3]
    if (generation := re.match(r"(?i)([js]n?r\.?)(?:\W+|$)", rest)) and "," in mark:
        first, rest = f"{first} {generation[1]}", rest[generation.end() :]
    if "(" in mark:
        rest = rest.replace(")", "", 1)
    if ":" in mark and not (has_role(rest) and len(rest.split()) <= 2):
        quoted = QUOTED
    for wording in _names_in(first):
        title = ", ".join(filter(None, (wording.title, rest))) or None
        yield Wording(wording.name, wording.log_odds + quoted, title)
    if has_role(first) and len(first.split()) <= MAX_WORDS:
        for wording in _names_in(rest):
            if not wording.title and _starts_as_name(wording.name.split()):
                yield Wording(wording.name, wording.log_odds + ROLE_FIRST, first)


def _names_in(part: str) -> Iterator[Wording]:
    """Each way to divide text without punctuation into a role, a name and a title."""
    words = [word for word in part.split() if not re.fullmatch("[\"“'‘].+[\"”'’]", word)]
    for start in range(min(len(words), MAX_WORDS)):
        before = plain_words(" ".join(words[:start]))
        addressed = bool(before) and TITLES.issuperset(before)
        if before and not addressed and not has_role(before[-1]):
            continue
        for end in range(start + 1, len(words) + 1):
            name, after = words[start:end], " ".join(words[end:])
            if not _WORD.fullmatch(name[-1]) or re.search("(?i)['’]s$", name[-1]):
                break
            log_odds = _name_log_odds(name, addressed) + ADDRESSED * addressed
            if before and not addressed:
                log_odds += _boundary(name, " ".join(words[:start]))
            if after:
                log_odds += _boundary(name, after)
            # A surname alone means little without its "Dr" or "President".
            shown = words[:end] if addressed and len(name) == 1 else name
            title = after or (None if addressed else " ".join(words[:start])) or None
            yield Wording(normal_case(" ".join(shown)), log_odds, title)


def _boundary(name: Sequence[str], title: str) -> float:
    """The evidence that a title meets a name here. Headlines, too, put names and roles side by side."""
    if _HAN.fullmatch(name[0]):
        return 0.0 if has_role(title) else NEVER
    if len(name) < 2:
        return NEVER
    if HONOURS.issuperset(plain_words(title.replace(".", ""))) or (
        name[-1].isupper() and title[1:2].islower()
    ):
        return 0.0
    words = plain_words(title)
    if not has_role(title) or len(words) > MAX_WORDS or not _starts_as_name(name):
        return NEVER
    is_verb = (
        words[0].endswith(("s", "ed")) and look_up(words[0]).family < WORD_LOG_ODDS[0] and len(words) > 1
    )
    return NEVER if is_verb or Kind.GRAMMAR in look_up(words[0]).kinds else UNMARKED


def _starts_as_name(words: Sequence[str]) -> bool:
    return len(words) > 1 and _word_log_odds(words[0])[0] >= KNOWN_GIVEN_NAME


def _name_log_odds(written: Sequence[str], addressed: bool = False) -> float:
    whole = " ".join(written)
    if _HAN.fullmatch(whole.replace(" ", "")):
        return _chinese_log_odds(whole.replace(" ", ""))
    inner = [word for word in written[1:-1] if word.lower() not in PARTICLES]
    words = [written[0], *inner, written[-1]] if len(written) > 1 else list(written)
    if len(words) > 2 and words[-1].lower().strip(".") in GENERATIONS:
        del words[-1]
    full = [word for word in words if not _is_initials(word)]
    if not full or len(full) > MAX_WORDS or _is_initials(words[-1]):
        return NEVER
    parts = [_word_log_odds(word) for word in full]
    if len(full) == 1:
        given, family = parts[0]
        if len(words) > 1 or addressed:
            log_odds = family + (INITIALS if len(words) > 1 else ONE_WORD)
        else:
            log_odds = given + (ONE_WORD if given > KNOWN_GIVEN_NAME else ONE_STRANGE_WORD)
    else:
        (first_given, first_family), *middle, (last_given, last_family) = parts
        log_odds = first_given + last_family
        if first_family > 1:
            log_odds = max(log_odds, first_family + last_given + SURNAME_FIRST)
        log_odds += sum(min(0.5, max(part)) + EACH_WORD_PAST_TWO for part in middle)
        log_odds += ENDS_AS_SITE * (Kind.SITE in look_up(full[-1]).kinds)
        log_odds += OPENS_AS_PLACE * (Kind.OPENER in look_up(full[0]).kinds)
    known = look_up(whole).kinds
    if Kind.PLACE in known or (len(written) > 1 and Kind.WORD in known) or Kind.TIME in known:
        log_odds += KNOWN_PHRASE
    if whole.islower():
        log_odds += LOWER_CASE
    elif any(word.islower() for word in words):
        log_odds += NEVER
    if not whole.isupper():
        log_odds += ABBREVIATION * any(
            word.isupper() and len(word) < 5 and _is_unlisted(word) for word in full
        )
    return log_odds + FULL_STOP * (written[-1] == full[-1] and whole.endswith("."))


def _word_log_odds(word: str) -> tuple[float, float]:
    """The word's weight as a given name and as a surname. A double name goes by the mean of its halves."""
    halves = [half for half in plain_words(word) if half not in PARTICLES] or plain_words(word)
    given = family = 0.0
    for half in halves:
        entry = look_up(half)
        odd = entry is UNLISTED and half.isascii() and not re.search("[aeiouy]", half)
        low = WORD_LOG_ODDS[0] * (2 if Kind.GRAMMAR in entry.kinds and entry.family < WORD_LOG_ODDS[0] else 1)
        given += min(max(entry.given + ABBREVIATION * odd, low), WORD_LOG_ODDS[1]) / len(halves)
        family += min(max(entry.family + ABBREVIATION * odd, low), WORD_LOG_ODDS[1]) / len(halves)
    return given, family


def _chinese_log_odds(name: str) -> float:
    """A surname of one character and a given name of one or two, which together spell no common word."""
    if len(name) not in (2, 3):
        return NEVER
    is_word = any(Kind.WORD in look_up(part).kinds for part in (name, name[:2]))
    surname = look_up(name[0])
    return (
        min(surname.family, 1.0) if Kind.NAME in surname.kinds else WORD_LOG_ODDS[0]
    ) + KNOWN_PHRASE * is_word


def _is_initials(word: str) -> bool:
    return bool(_INITIALS.fullmatch(word)) and unicodedata.category(word[0]) != "Lo"


def _is_unlisted(word: str) -> bool:
    return look_up(word).family < 1.5
