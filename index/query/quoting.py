"""Find the hits in which phrases are said or shown."""

import heapq
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from index.query.hits import Found
from index.query.phrases import Candidates, Phrase
from index.query.question import (
    Condition,
    Order,
    Query,
    Sought,
    all_of,
    each_of,
    ignored_people,
    narrow,
    videos_with,
    weight_of,
)
from index.query.scope import first_dates
from index.records.answers import Quote, Role
from index.records.spans import Span
from index.storage.database import IN_LIST, Database, listed
from index.storage.lines import REACH_SECONDS, Medium

# A line belongs to each hit that holds this much of it, or half of it or of the hit if that is less.
SHARED_SECONDS = 0.5

Row = sqlite3.Row


def find_quoted(db: Database, people: Sought | None, query: Query) -> Iterator[Found]:
    """At least the first `query.end` hits, in no order. Videos are read until the rest can have none."""
    videos, conditions = narrow(db, query)
    if people is not None:
        videos = videos_with(db, people, videos)
    by_score = query.order is Order.SCORE
    candidates: dict[Phrase, dict[int, Candidates]] = {}
    for medium, typed in ((Medium.SPOKEN, query.says), (Medium.SHOWN, query.shows)):
        for phrase in (Phrase(text, medium) for text in each_of(typed)):
            candidates[phrase] = phrase.candidates(db, videos, ranked=by_score and query.limit is not None)
            videos = list(candidates[phrase])
    assert videos is not None

    most = 1.0 if people is None else max(map(weight_of, people.values()), default=0.0)
    ceilings = {video: min(own[video].ceiling for own in candidates.values()) * most for video in videos}
    dates = {} if by_score else first_dates(db, query.scope, videos)
    reader = _Reader(
        db, people, query, all_of(conditions), listed(ignored_people(db) if people is None else ())
    )
    # The page so far, as a heap with its last hit on top.
    page: list[tuple[float, int]] = []
    for video in sorted(videos, key=lambda v: (-ceilings[v] if by_score else dates[v], v)):
        if len(page) == query.end and (not by_score or page[0] > (round(ceilings[video], 3), -video)):
            return
        for found in reader.read(video, {phrase: own[video].rows for phrase, own in candidates.items()}):
            (heapq.heappushpop if len(page) == query.end else heapq.heappush)(page, (found.score, -video))
            yield found


@dataclass(frozen=True)
class _Reader:
    db: Database
    people: Sought | None
    query: Query
    condition: Condition
    ignored: str

    def read(self, video: int, rows: dict[Phrase, list[int]]) -> Iterator[Found]:
        runs = {phrase: phrase.runs(self.db, own) for phrase, own in rows.items()}
        lines = [line for own in runs.values() for run in own for line in run]
        hits_in: dict[int, list[Row]] = defaultdict(list)
        for hit in self.db.rows(
            f"""SELECT h.*, position, {self.condition.sql} AS wanted
                FROM hits h INDEXED BY hits_by_shot CROSS JOIN figures f ON f.id = h.figure
                WHERE h.video = ? AND shot {IN_LIST} AND +h.person NOT {IN_LIST}""",
            *self.condition.values,
            *(video, listed({shot for line in lines for shot in _shots(line)}), self.ignored),
        ):
            hits_in[hit["shot"]].append(hit)

        # For each hit, or each shot and its span where the words are nobody's, the quotes of each phrase.
        quotes: dict[Row | tuple[int, Span], dict[Phrase, set[Quote]]] = defaultdict(lambda: defaultdict(set))
        for phrase, own in runs.items():
            for run in own:
                quote = _quote(run, phrase.medium is Medium.SHOWN)
                for holder in self._holders(video, quote, run, hits_in):
                    quotes[holder][phrase].add(quote)
        for holder, held in quotes.items():
            if len(held) == len(rows):
                found = self._found(video, holder, tuple(sorted(set().union(*held.values()))))
                if found and found.score >= self.query.min_score:
                    yield found

    def _holders(
        self, video: int, quote: Quote, run: Sequence[Row], hits_in: dict[int, list[Row]]
    ) -> Iterator[Row | tuple[int, Span]]:
        near = [hit for shot in {shot for line in run for shot in _shots(line)} for hit in hits_in[shot]]
        if quote.shown:
            # Someone who is only heard is with the text if they are what is asked for.
            unseen_too = Role.OFFSCREEN in self.query.roles or each_of(self.query.says)
            present = [hit for hit in near if _shares(quote.span, _span(hit))]
            seen = [hit for hit in present if hit["role"] != Role.OFFSCREEN]
            yield from present if unseen_too else seen
            taken = {hit["shot"] for hit in seen}
        elif speakers := [hit for line in run for hit in _saying(line, near)]:
            yield from speakers
            return
        else:
            taken = set()
        shots = range(run[0]["first_shot"], run[-1]["last_shot"] + 1)
        if self.people is None and not self.query.roles and not self.query.together_with:
            sql = "SELECT number, start, end FROM shots WHERE video = ? AND number BETWEEN ? AND ?"
            spans = {n: Span(start, end) for n, start, end in self.db.rows(sql, video, shots[0], shots[-1])}
            sharing = [n for n, span in spans.items() if _shares(quote.span, span)]
            sharing = sharing or sorted(spans, key=lambda n: -spans[n].within(quote.span).seconds)[:1]
            yield from ((n, spans[n]) for n in sharing if n not in taken)

    def _found(self, video: int, holder: Row | tuple[int, Span], quotes: tuple[Quote, ...]) -> Found | None:
        if isinstance(holder, tuple):
            shot, whole = holder
            part = Span(quotes[0].span.start, max(quote.span.end for quote in quotes)).within(whole)
            span = Span(round(part.start, 3), round(part.end, 3)) if part.seconds > 0 else whole
            long_enough = span.seconds >= self.query.min_seconds
            return Found(video, shot, span, 0.0, None, quotes=quotes) if long_enough else None
        match = 1.0 if self.people is None else self.people.get(holder["person"])
        if match is None or not holder["wanted"]:
            return None
        score = round(holder["score"] * weight_of(match), 3)
        return Found(video, holder["shot"], _span(holder), score, holder, match, quotes)


def _quote(run: Sequence[Row], shown: bool) -> Quote:
    """Spoken lines come one after another. Written ones are read while they all stand."""
    starts, ends = [line["start"] for line in run], [line["end"] for line in run]
    together = shown and max(starts) < min(ends)
    span = Span(max(starts), min(ends)) if together else Span(min(starts), max(ends))
    return Quote(span, " ".join(line["text"] for line in run), shown)


def _saying(line: Row, near: list[Row]) -> list[Row]:
    """The hits in which a line is said: its speaker's, or whoever's is heard if it has none."""
    span, speaker = _span(line), line["position"]
    heard = [hit for hit in near if hit["role"] != Role.SILENT and speaker in (None, hit["position"])]
    sharing = [hit for hit in heard if _shares(span, _span(hit))]
    if sharing or speaker is None:
        return sharing
    # Without overlap this is negative, and greatest for the nearest hit.
    shared = {hit: span.within(_span(hit)).seconds for hit in heard}
    return [hit for hit in heard if shared[hit] == max(shared.values()) > -REACH_SECONDS]


def _shares(words: Span, other: Span) -> bool:
    return words.within(other).seconds >= min(SHARED_SECONDS, words.seconds / 2, other.seconds / 2)


def _shots(line: Row) -> range:
    return range(line["first_shot"], line["last_shot"] + 1)


def _span(row: Row) -> Span:
    return Span(row["start"], row["end"])
