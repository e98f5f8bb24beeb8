"""Find the names in one line of text, and weigh them by its words alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

import regex

from index.records.names import GENERATIONS, HONOURS, TITLES, is_unspaced, plain_words
from index.records.text import WIDE_GAP
from retrieval.names.judge import BATCH, Features, Judge, shipped
from retrieval.names.lexicon import Kind
from retrieval.names.meanings import meaning
from retrieval.names.occupations import has_role
from retrieval.names.phrases import Token, runs_of, tokens_of
from retrieval.names.spelling import PARTICLES, mend, normal_case

# Log-odds. No title or layout saves words that fall short of this.
POSSIBLE = -5.0
# Most runs of words look so little like a name that they need no second look.
NO_NAME = -5.5
# Words that reach this are worth reading with care.
LIKELY = -2.0
# No caption is this many characters long.
LONGEST_LINE = 160

# What may stand at either side of a name, in an order that lets one split take those that act alike.
_MARKS = ("", WIDE_GAP, "|Il•·/>*", ",;、", "(（)）", "-–—", "&", ":：", "\"'“”‘’«»「」", "?!.。？！")
_INITIALS = regex.compile(r"(\p{Lu}\.-?)*\p{Lu}\.?|\p{Lu}{2}")
_EDGES = " |•·/>*,;:-–—、：" + WIDE_GAP


@dataclass(frozen=True)
class Wording:
    """Characters `start` to `end` of a mended line, taken as a name."""

    line: str
    start: int
    end: int
    log_odds: float = 0.0

    @property
    def before(self) -> str:
        return self.line[: self.start].strip(_EDGES)

    @property
    def after(self) -> str:
        return re.sub(r"^[Il] ", "", self.line[self.end :].strip(_EDGES))

    @property
    def is_addressed(self) -> bool:
        return bool(self.before) and TITLES.issuperset(plain_words(self.before))

    @property
    def name(self) -> str:
        """As it is shown: without a nickname or a closing full stop. A lone surname keeps its "Dr"."""
        words = [
            token.text
            for token in tokens_of(re.sub(" [\"“'‘(].+[\"”'’)] ", " ", self.line[self.start : self.end]))
            if token.is_word
        ]
        if is_unspaced("".join(words)):
            return re.sub("[・•]", "·", self.line[self.start : self.end]).replace(" ", "")
        if words and words[-1].lower().strip(".") not in GENERATIONS:
            words[-1] = words[-1].removesuffix(".")
        return normal_case(" ".join([self.before] * (self.is_addressed and len(words) == 1) + words))


def find_names(texts: Iterable[str], judge: Judge) -> dict[str, list[Wording]]:
    """For each text, the runs of words that may be names, likeliest first."""
    found: dict[str, list[Wording]] = {text: [] for text in texts}
    described = ((text, *each) for text in found for each in describe_names(text, judge))
    while batch := list(islice(described, BATCH)):
        weighed = zip(batch, judge.wording.log_odds([row for _, _, row in batch]), strict=True)
        for (text, wording, _), log_odds in weighed:
            found[text] += [replace(wording, log_odds=log_odds)] * (log_odds > POSSIBLE)
    return {text: sorted(own, key=lambda wording: -wording.log_odds) for text, own in found.items()}


@lru_cache(maxsize=4096)
def parse(text: str) -> Wording | None:
    """The likeliest way to read the line as a name, with or without a title."""
    return next(iter(find_names([text], shipped())[text]), None)


def may_be_name(text: str) -> bool:
    wording = parse(text)
    return bool(wording and wording.log_odds > LIKELY)


def describe_names(text: str, judge: Judge) -> Iterator[tuple[Wording, Features]]:
    line = mend(text[:LONGEST_LINE])
    tokens = tokens_of(line)
    whole = meaning(line, judge)
    shared = {
        "line tokens": len(tokens),
        "line other": whole.other,
        "line title": whole.title,
        "line body": whole.body,
    }
    shared["line ends"] = _mark(tokens[-1:]) if not line.endswith(".") else len(_MARKS) - 1
    for first, end in runs_of(tokens):
        wording = Wording(line, tokens[first].start, tokens[end - 1].end)
        if meaning(line[wording.start : wording.end], judge).name < NO_NAME:
            continue
        words = [token.text for token in tokens[first:end] if token.is_word]
        row = shared | _of_name(line[wording.start : wording.end], words, judge)
        row |= _of_side("before", wording.before, tokens[:first][::-1], tokens[first], judge)
        yield wording, row | _of_side("after", wording.after, tokens[end:], tokens[end - 1], judge)


def _of_name(written: str, words: Sequence[str], judge: Judge) -> Features:
    row: Features = {f"as {sort}": value for sort, value in meaning(written, judge)._asdict().items()}
    row["script"], row["words"], row["letters"] = ord(written[0]) >> 7, len(words), len(written)
    if is_unspaced(joined := "".join(words)):
        row["script"] = 1000 + bool(re.search("[ぁ-ゟ]", joined)) + 2 * (joined >= "가")
        splits = [(joined[:n], joined[n:]) for n in (1, 2, 3) if n < len(joined)]
        words = max(splits, key=lambda s: _listed(s[0], judge) + _listed(s[1], judge), default=[joined])[::-1]
        row["opening word"] = Kind.WORD in judge.look_up(joined[:2]).kinds
        row["closing word"] = Kind.WORD in judge.look_up(joined[-2:]).kinds
    else:
        initials = [word for word in words if _INITIALS.fullmatch(word)]
        row["initials"], row["ends in initial"] = len(initials), words[-1] in initials
        row["generation"] = words[-1].lower().strip(".") in GENERATIONS
        row["quoted"] = len(re.findall("[\"“”()]| ['‘]|['’] ", written))
        words = [w for w in words[: len(words) - int(row["generation"])] if w not in initials] or words
        row["particle first"], row["particle last"] = (words[n].lower() in PARTICLES for n in (0, -1))
        words = [word for word in words if word.lower() not in PARTICLES] or words
        row["full words"], row["lower words"] = len(words), sum(word.islower() for word in words)
        row["capital words"] = sum(word.isupper() for word in words) / len(words)
        row["shortest"], row["stops"] = min(map(len, words)), sum("." in word for word in words)
        row["possessive"] = bool(re.search("(?i)['’]s\\b", written))
    row |= _of_word("first", words[0], judge) | _of_word("last", words[-1], judge)
    if middle := words[1:-1]:
        row |= _of_word("middle", min(middle, key=lambda word: _listed(word, judge)), judge)
    known = judge.look_up(written).kinds
    return row | {f"whole {kind.name}": kind in known for kind in (Kind.PLACE, Kind.WORD, Kind.TIME)}


def _of_side(side: str, text: str, outwards: Sequence[Token], edge: Token, judge: Judge) -> Features:
    """What lies to one side of a name: the mark or the word next to it, and all the rest."""
    row: Features = {f"{side} mark": _mark(outwards), f"{side} words": sum(t.is_word for t in outwards)}
    if row[f"{side} words"]:
        row |= {f"{side} as {sort}": value for sort, value in meaning(text, judge)._asdict().items()}
        row[f"{side} role"] = _has_role(text)
        near = next(token for token in outwards if token.is_word)
        row |= _of_word(side, near.text, judge)
        row[f"{side} case"] = near.text.isupper() - edge.text.isupper() + 3 * near.text.islower()
        row[f"{side} touches"] = near.end == edge.start or near.start == edge.end
        if is_unspaced(pair := near.text + edge.text if side == "before" else edge.text + near.text):
            row[f"{side} cuts word"] = Kind.WORD in judge.look_up(pair).kinds
    return row


@lru_cache(maxsize=1 << 14)
def _of_word(place: str, word: str, judge: Judge) -> Features:
    """A double name goes by the mean of its halves."""
    halves = plain_words(word) or [word]
    entries = [judge.look_up(half) for half in halves]
    return {
        f"{place} given": sum(entry.given for entry in entries) / len(entries),
        f"{place} family": sum(entry.family for entry in entries) / len(entries),
        f"{place} rank": halves[0] in TITLES or "".join(halves) in HONOURS,
        f"{place} stop": word.endswith("."),
        **{f"{place} {kind.name}": kind in entries[-1].kinds for kind in Kind if kind != Kind.LEADING},
    }


_has_role = lru_cache(maxsize=1 << 14)(has_role)


def _listed(word: str, judge: Judge) -> float:
    entry = judge.look_up(word)
    return max(entry.given, entry.family) + (Kind.NAME in entry.kinds)


def _mark(outwards: Sequence[Token]) -> int:
    """Which of the marks comes first. Past them come other signs and numbers, then words."""
    if not outwards:
        return 0
    if outwards[0].is_word:
        return len(_MARKS) + 1
    return next((n for n, marks in enumerate(_MARKS) if outwards[0].text in marks), len(_MARKS))
