"""Go back to the files of indexed videos, which may since have moved or changed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import cv2

from index.errors import RetrieveError
from index.query.pictures import thumbnail
from index.records.answers import Hit, Video
from index.records.spans import Span
from index.storage.database import Database
from index.storage.videos import known_content
from retrieval.batch.recipe import content_of, stamp_of
from retrieval.media.frame import Frame, jpeg
from retrieval.media.seeking import decode_stretch

# Sharp at the size that a contact sheet shows, for about 12 kB.
STILL_HEIGHT = 270


def require_files(db: Database, videos: Iterable[Video]) -> None:
    """Each file must be there, and still hold what was indexed."""
    for video in videos:
        try:
            _, stamp = stamp_of(video.path)
        except RetrieveError as error:
            raise RetrieveError(f"{error} If it has moved, index it in its new place.") from error
        if (known_content(db, video.path, stamp) or content_of(video.path, stamp)) != video.content:
            raise RetrieveError(f"{video.path}: has changed since it was indexed. Index it again.")


def pictures_of(db: Database, hits: Sequence[Hit]) -> Iterator[bytes | None]:
    """A JPEG of each hit. Without the file, the shot's stored thumbnail."""
    for hit in hits:
        picture = None
        with suppress(RetrieveError):
            require_files(db, [hit.video])
            picture = still_at(hit.video, moment_of(hit)) if hit.video.width else None
        yield picture or thumbnail(db, hit.video.id, hit.shot)


def moment_of(hit: Hit) -> float:
    """The middle, where its box is, unless the text that was searched for is not up then."""
    shown = [
        quote.span.within(hit.span) for quote in hit.quotes if quote.shown and quote.span.overlap(hit.span)
    ]
    up = not shown or any(span.start <= hit.span.middle < span.end for span in shown)
    return hit.span.middle if up else shown[0].middle


def still_at(video: Video, time: float) -> bytes | None:
    for frame in decode_stretch(video.path, Span(time, time), video.seconds, with_sound=False):
        if isinstance(frame, Frame) and frame.time >= time:
            scale = min(1.0, STILL_HEIGHT / frame.height)
            whole = frame.colour(frame.width, frame.height)
            return jpeg(cv2.resize(whole, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    return None
