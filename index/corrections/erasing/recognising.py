"""Judge which lines of a text name someone, of whose name only hashes are known."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from index.corrections.erasing.prose import Lexicon, Line, Prose, Usage
from index.corrections.erasing.spellings import SHORTEST_STEM, Kind, Spelling
from index.records.names import TITLES, name_words
from index.records.words import words

# Case endings have at most this many letters.
LONGEST_ENDING = 4
# In log-odds from the lexicon: a word may be a name, is likelier one than not, and is hardly anything else.
POSSIBLE, LIKELY, SURE = 0.0, 1.0, 2.5


class Match(NamedTuple):
    kind: Kind
    first: int
    last: int


def holds_name(text: str, spelling: Spelling, salt: bytes, lexicon: Lexicon) -> bool:
    """For a text that stands alone."""
    return bool(Reader(spelling, Prose([Line(text)], salt), lexicon).lines(appears=False))


class Reader:
    def __init__(self, spelling: Spelling, prose: Prose, lexicon: Lexicon) -> None:
        self._spelling, self._prose, self._words, self._lexicon = spelling, prose, prose.words, lexicon
        self._matches = list(self._find())
        self._own = {n for match in self._matches for n in range(match.first, match.last + 1)}
        self._given = {match.last for match in self._matches if match.kind in (Kind.GIVEN, Kind.GIVEN_SOUND)}
        self._matches = [match for match in self._matches if match.kind is not Kind.GIVEN_SOUND]

    def lines(self, appears: bool, others: Collection[str] = ()) -> set[int]:
        """One word of the name is enough where they appear or are named in full.

        Elsewhere it takes a surname with a title, or one that is nothing but a surname. Whatever may mean
        one of the `others`, who are in the video too, is left.
        """
        if not self._matches:
            return set()
        theirs = Reader(self._spelling, Prose(list(map(Line, others)), self._prose.salt), self._lexicon)
        if any(theirs._is_whole(match) for match in theirs._matches):
            return set()
        if self._spelling.has_namesake and not appears:
            return set()
        found = [match for match in self._matches if self._is_whole(match)]
        taken = {word for name in others for word in (*words(name), *name_words(name))}
        lone = [m for m in self._matches if m.kind is not Kind.FULL and self._text(m) not in taken]
        if appears or found:
            found += [match for match in lone if self._names_them_here(match)]
        elif not any(self._has_other_given_name(match) for match in lone if match.kind is Kind.SURNAME):
            found += [match for match in lone if self._names_them_anywhere(match)]
        spans = ((self._start(match), match.last) for match in found)
        return {self._words[n].line for first, last in spans for n in range(first, last + 1)}

    def _find(self) -> Iterator[Match]:
        for kind, length, wanted in self._spelling.forms:
            if not length:
                alike = self._prose.sounds.get(wanted, ())
                yield from (Match(kind, n, n) for n in alike if self._may_be_misspelt(n))
                continue
            joins = self._prose.runs_on if kind is Kind.FULL else self._prose.clings
            for first, last, ending in self._prose.find(wanted, length):
                if all(map(joins, range(first + 1, last + 1))) and self._is_ending(ending, length, last):
                    yield Match(kind, first, last)

    def _is_ending(self, ending: str, stem: int, word: int) -> bool:
        """Okafors and Okaforin are forms of Okafor, but Martinez is not one of Martin."""
        if not ending or not ending.isascii():
            return len(ending) < LONGEST_ENDING
        if len(ending) > LONGEST_ENDING or (usage := self._usage(word)).is_name:
            return False
        return ending == "s" or (stem >= SHORTEST_STEM and not usage.is_word)

    def _is_whole(self, match: Match) -> bool:
        first = self._start(match)
        if match.kind is not Kind.FULL and (match.kind is Kind.GIVEN or first == match.first):
            return False
        if match.kind is Kind.SURNAME_SOUND and not self._line(match.first).is_heard:
            return False
        # "the boss" and "will power" are mostly just words.
        is_plain = self._is_lower_case(match.last) and self._usage(match.last).is_word
        return not is_plain or any(map(self._is_distinct, range(first, match.last + 1)))

    def _start(self, match: Match) -> int:
        """The given name before a surname, perhaps across an initial. Otherwise the match's first word."""
        before = match.first - 1
        if before not in self._given and len(self._words[before].plain) == 1 and self._prose.spaced(before):
            before -= 1
        return before if before in self._given and self._prose.runs_on(match.first) else match.first

    def _names_them_here(self, match: Match) -> bool:
        if self._is_titled(match):
            return True
        if match.kind is not Kind.GIVEN:
            return not self._has_other_given_name(match) and self._reads_as_name(match)
        # A recogniser may have misheard the surname beyond recognition.
        after = match.last + 1
        is_another = self._prose.spaced(after) and self._is_other_name(after, self._usage(after).family)
        return self._reads_as_name(match) and (not is_another or self._line(match.first).is_heard)

    def _names_them_anywhere(self, match: Match) -> bool:
        after = match.last + 1
        runs_on = self._prose.spaced(after) and self._words[after].written.istitle()
        if match.kind is not Kind.SURNAME or (runs_on and not self._is_titled(match)):
            return False
        return self._is_titled(match) or (self._is_distinct(match.last) and self._reads_as_name(match))

    def _may_be_misspelt(self, word: int) -> bool:
        """A misreading is no word at all. A mishearing may be another name."""
        usage = self._usage(word)
        is_name = max(usage.given, usage.family) >= LIKELY
        return not (usage.is_word or usage.is_name) or (self._line(word).is_heard and is_name)

    def _is_titled(self, match: Match) -> bool:
        gap = self._words[match.first].gap
        is_next = gap is None or gap.strip() in ("", ".")
        is_word = self._is_lower_case(match.first) and self._usage(match.first).is_word
        return is_next and self._words[match.first - 1].plain in TITLES and not is_word

    def _has_other_given_name(self, match: Match) -> bool:
        before = match.first - 1
        if not self._prose.spaced(match.first) or self._is_titled(match):
            return False
        return self._is_other_name(before, self._usage(before).given)

    def _is_other_name(self, word: int, log_odds: float) -> bool:
        written = self._words[word].written
        if word in self._own or len(written) < 2:
            return False
        return (written.istitle() and log_odds >= POSSIBLE) or (written.isupper() and log_odds >= SURE)

    def _reads_as_name(self, match: Match) -> bool:
        """Green is a name, and green is not. Where case says nothing, the lexicon has to."""
        word, usage = self._words[match.first], self._usage(match.first)
        if not usage.is_word or match.last > match.first:
            return True
        if word.written.islower():
            return not self._is_lower_case(match.first) and self._is_distinct(match.first)
        opens = word.gap is None or any(mark in word.gap for mark in '.!?:>"“-')
        is_alone = self._line(match.first).text.strip(" :") == word.written
        return is_alone or not (opens or word.written.isupper()) or max(usage.given, usage.family) >= LIKELY

    def _is_distinct(self, word: int) -> bool:
        usage = self._usage(word)
        is_surname = usage.family >= SURE > usage.given
        return not usage.is_thing and (is_surname or not (usage.is_name or usage.is_word))

    def _is_lower_case(self, word: int) -> bool:
        """Whether it lacks a capital although its line has some."""
        return self._words[word].written.islower() and not self._line(word).text.islower()

    def _usage(self, word: int) -> Usage:
        return self._lexicon(self._words[word].plain)

    def _line(self, word: int) -> Line:
        return self._prose.lines[self._words[word].line]

    def _text(self, match: Match) -> str:
        return "".join(word.plain for word in self._words[match.first : match.last + 1])
