"""Where a suggested name comes from: the caption or the words that a user can check it by."""

from contextlib import suppress
from dataclasses import dataclass, replace

from index.errors import RetrieveError
from index.records.answers import Video
from index.records.box import Box
from index.records.names import name_key
from index.records.spans import Span
from index.storage.database import Database
from index.storage.serialisation import load_analysis
from index.storage.videos import video_by_id


@dataclass(frozen=True)
class Source:
    name: str
    # As in a mention.
    source: str
    video: Video
    span: Span
    # Of the name being theirs, from all of their videos.
    probability: float
    # Where the caption is, or else what is said.
    box: Box | None = None
    words: str | None = None


def source_of(db: Database, person: int, name: str) -> Source | None:
    """The surest reading of a name that is suggested for someone."""
    rows = db.rows(
        """SELECT source, video, named_at, probability FROM readings r
           JOIN suggested_names s ON s.key = r.name_key AND s.person = r.person
           WHERE r.person = ? AND key = ? AND video NOT NULL ORDER BY confidence DESC LIMIT 1""",
        *(person, name_key(name)),
    )
    for kind, video, time, probability in rows:
        source = Source(name, kind, video_by_id(db, video), Span(time or 0.0, time or 0.0), probability)
        # Without the analysis, the place alone is still worth giving.
        with suppress(RetrieveError):
            return _with_mention(db, source)
        return source
    return None


def _with_mention(db: Database, source: Source) -> Source:
    _, programme = load_analysis(db, source.video)
    mention = min(
        (each for each in programme.mentions if each.source == source.source),
        key=lambda each: (
            round(abs(each.span.start - source.span.start), 2),
            name_key(each.name) != name_key(source.name),
        ),
        default=None,
    )
    if not mention:
        return source
    if mention.source == "caption":
        return replace(source, span=mention.span, box=mention.box)
    said = " ".join(line.text for line in programme.subtitles if line.span.overlap(mention.span))
    return replace(source, span=mention.span, words=said or None)
