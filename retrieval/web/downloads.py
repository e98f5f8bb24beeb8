"""Routes that hand over what the commands export."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, Response
from fastapi import Query as Parameter

from retrieval.api import Cutting, RetrieveError
from retrieval.exports.editing.clips import clips_of
from retrieval.web.hits import require_subject
from retrieval.web.parameters import Closed, Groups, InScope, OneVideo, Seconds, Wanted, Words

# A request can't be stopped once it runs, and its file is held in memory. The commands have no such limits.
MOST_HITS, MOST_PEOPLE, LONGEST_REEL_MINUTES = 10_000, 2000, 30
_ADVICE = "Narrow the filters, or export from the command line."
# Characters of a file's name. At four bytes each, any file system takes this many.
LONGEST_STEM = 60

router = APIRouter(tags=["exports"], default_response_class=Response)


@router.get("/hits/export")
def export_hits(
    library: Closed,
    query: Wanted,
    format: Literal["edl", "otio", "mp4", "html", "csv", "json"],
    who: Words = None,
    join: Annotated[bool, Parameter(description="Make one clip of adjacent hits.")] = False,
    handles: Seconds = 0,
    keep_order: Annotated[bool, Parameter(description="Cut in the order of `sort`.")] = False,
) -> Response:
    """All the hits that fit, as one file."""
    require_subject(who, query)
    cutting = Cutting(join, handles, keep_order)
    with library:
        hits = library.query(who, replace(query, limit=MOST_HITS + 1))
        if not hits:
            raise RetrieveError("There are no hits to export.")
        if len(hits) > MOST_HITS:
            raise RetrieveError(f"The page exports {MOST_HITS:,} hits at most. {_ADVICE}")
        reel = clips_of(hits, cutting) if format == "mp4" else []
        if sum(clip.span.seconds for clip in reel) > LONGEST_REEL_MINUTES * 60:
            raise RetrieveError(f"The page makes reels of {LONGEST_REEL_MINUTES} minutes at most. {_ADVICE}")
        title = (who and (hits[0].name or hits[0].person)) or "hits"
        return _attachment(title, format, lambda path: library.export_hits(hits, path, cutting=cutting))


@router.get("/videos/{video}/export")
def export_video(
    library: Closed,
    video: OneVideo,
    format: Literal["srt", "vtt", "txt", "csv", "eaf", "rttm", "pbcore.xml", "iiif.json", "json"],
) -> Response:
    """Who speaks and who is seen in one video."""
    with library:
        return _attachment(video.path.stem, format, lambda path: library.export_video(video, path))


@router.get("/report/export")
def export_report(
    library: Closed,
    query: Wanted,
    format: Literal["xlsx", "html", "png", "csv", "json"],
    by: Groups = "person",
    who: Words = None,
) -> Response:
    """Every row of a report."""
    with library:
        report = library.report(by, who, query, fleeting=False)
        return _attachment(f"Time by {by}", format, lambda path: library.export_report(report, path))


@router.get("/gallery/export")
def export_people(
    library: Closed, scope: InScope, named: bool | None = None, ignored: bool = False
) -> Response:
    """A page of portraits, for others to say who these people are."""
    with library:
        people = library.people(scope, named, MOST_PEOPLE + 1, fleeting=False, ignored=ignored)
        if len(people) > MOST_PEOPLE:
            raise RetrieveError(f"The page exports {MOST_PEOPLE:,} people at most. {_ADVICE}")
        return _attachment("People", "html", lambda path: library.export_people(people, path, scope=scope))


def _attachment(title: str, format: str, write: Callable[[Path], object]) -> Response:
    stem = re.sub(r'[\x00-\x1f\ud800-\udfff/\\:*?"<>|]', "_", title)[:LONGEST_STEM].strip(". ") or "export"
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{stem}.{format}")
        try:
            write(path)
        except RetrieveError as error:
            raise RetrieveError(str(error).replace(str(path), path.name)) from error
        # A long EDL comes as several lists.
        if not path.exists():
            lists = sorted(path.parent.iterdir())
            with ZipFile(path := path.with_suffix(".zip"), "w", ZIP_DEFLATED) as bundle:
                for each in lists:
                    bundle.write(each, each.name)
        headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(path.name)}"}
        return Response(path.read_bytes(), media_type="application/octet-stream", headers=headers)
