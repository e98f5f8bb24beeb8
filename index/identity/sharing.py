"""What the videos that two groups of figures share say about whether they are one person."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from itertools import product

from index.records.answers import STILL_PICTURE, Role
from index.records.programme import Lips
from index.records.spans import Span, intersect, overlapping_pairs, total, union
from index.storage.database import Database

# The latest shared videos say enough.
MOST_VIDEOS = 16
# The figures whose hits are kept in memory.
KEPT_FIGURES = 20_000
# Two faces or two voices that are there together for longer than this are two people.
AT_ONCE_SECONDS = 0.5
# The speech detector sometimes hears two in one.
TWO_VOICES = -7.0
# Association has compared two faces or two voices of one video, and left them apart.
LEFT_APART = -2.0
# Two figures of a video that never come together.
UNTIED = -1.0
# The most that one video can say of a face and a voice, for and against.
TIE_LIMITS = -6.0, 2.5


@dataclass
class _Presence:
    """One figure's part in its video, as association gave it."""

    # Live, and not as a still picture.
    seen: list[Span] = field(default_factory=list)
    heard: list[Span] = field(default_factory=list)
    lips: list[Lips] = field(default_factory=list)


class SharedVideos:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._presence = lru_cache(maxsize=KEPT_FIGURES)(self._load)
        self._figures = cache(partial(db.column, "SELECT id FROM figures WHERE video = ?"))

    def log_odds(self, ours: set[int], theirs: set[int], videos: Iterable[int]) -> float:
        """With the prior. A face and a voice that keep coming together are one. Videos share faults."""
        against, lips = 0.0, []
        for cast in map(self._figures, sorted(videos)[-MOST_VIDEOS:]):
            sides = ([self._presence(f) for f in cast if f in side] for side in (ours, theirs))
            for one, other in product(*sides):
                against = min(against, _against(one, other))
                lips += [*_lips(one, other), *_lips(other, one)]
        return against + (sum(lips) / len(lips) ** 0.25 if lips else UNTIED)

    def partners(self, video: int) -> Iterator[tuple[int, int]]:
        """The figures of a video that are a face and a voice which its lips may be making."""
        cast = {figure: self._presence(figure) for figure in self._figures(video)}
        moving = [(n, Span(*lips[:2])) for n, own in cast.items() for lips in own.lips if lips.log_odds > 0]
        heard = [(n, span) for n, own in cast.items() for span in own.heard]
        at_once = overlapping_pairs([span for _, span in moving], [span for _, span in heard])
        for face, voice in sorted({(moving[one][0], heard[other][0]) for one, other in at_once}):
            if face != voice and sum(_lips(cast[face], cast[voice])) > 0:
                yield face, voice

    def _load(self, figure: int) -> _Presence:
        presence, own = _Presence(), self._db.value("SELECT hits FROM recast WHERE figure = ?", figure)
        for hit in json.loads(own) if own else self._db.rows("SELECT * FROM hits WHERE figure = ?", figure):
            span = Span(hit["start"], hit["end"])
            presence.seen += [span] * (hit["role"] != Role.OFFSCREEN and STILL_PICTURE not in hit["cues"])
            presence.heard += [span] * (hit["role"] != Role.SILENT)
            presence.lips += [Lips(*each) for each in json.loads(hit["lips"] or "[]")]
        presence.heard = union(presence.heard)
        return presence


def _against(one: _Presence, other: _Presence) -> float:
    if total(intersect(one.seen, other.seen)) > AT_ONCE_SECONDS:
        return -math.inf
    if total(intersect(one.heard, other.heard)) > AT_ONCE_SECONDS:
        return TWO_VOICES
    return LEFT_APART if (one.seen and other.seen) or (one.heard and other.heard) else 0.0


def _lips(face: _Presence, voice: _Presence) -> list[float]:
    said = [
        lips.log_odds
        for lips in face.lips
        if sum(map(Span(lips.start, lips.end).overlap, voice.heard)) > (lips.end - lips.start) / 2
    ]
    return [min(max(sum(said) / len(said), TIE_LIMITS[0]), TIE_LIMITS[1])] if said else []
