"""Routes that hand over what `retrieve query --export` and `retrieve export` write."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from fastapi import APIRouter, Response

from retrieval.api import RetrieveError
from retrieval.web.hits import require_subject
from retrieval.web.parameters import Closed, OneVideo, Wanted, Words

# A request can't be stopped once it runs, and its file is held in memory. The commands have no such limits.
MOST_HITS, LONGEST_REEL_MINUTES = 10_000, 30
# Characters of a file's name. At four bytes each, any file system takes this many.
LONGEST_STEM = 60

router = APIRouter(tags=["exports"], default_response_class=Response)


@router.get("/hits/export")
def export_hits(
    library: Closed,
    query: Wanted,
    format: Literal["edl", "otio", "mp4", "html", "csv", "json"],
    who: Words = None,
) -> Response:
    """All the hits that fit, as one file."""
    require_subject(who, query)
    advice = "Narrow the filters, or use `retrieve query --export`."
    with library:
        hits = library.query(who, replace(query, limit=MOST_HITS + 1))
        if not hits:
            raise RetrieveError("There are no hits to export.")
        if len(hits) > MOST_HITS:
            raise RetrieveError(f"The page exports {MOST_HITS:,} hits at most. {advice}")
        if format == "mp4" and sum(hit.span.seconds for hit in hits) > LONGEST_REEL_MINUTES * 60:
            raise RetrieveError(f"The page makes reels of {LONGEST_REEL_MINUTES} minutes at most. {advice}")
        title = (who and (hits[0].name or hits[0].person)) or "hits"
        return _attachment(title, format, lambda path: library.export_hits(hits, path))


@router.get("/videos/{video}/export")
def export_video(library: Closed, video: OneVideo, format: Literal["vtt", "eaf", "rttm", "json"]) -> Response:
    """Who speaks and who is seen in one video."""
    with library:
        return _attachment(video.path.stem, format, lambda path: library.export_video(video, path))


def _attachment(title: str, format: str, write: Callable[[Path], object]) -> Response:
    stem = re.sub(r'[\x00-\x1f\ud800-\udfff/\\:*?"<>|]', "_", title)[:LONGEST_STEM].strip(". ") or "export"
    with TemporaryDirectory() as folder:
        write(path := Path(folder, f"{stem}.{format}"))
        # A long EDL comes as several lists.
        if not path.exists():
            lists = sorted(path.parent.iterdir())
            with ZipFile(path := path.with_suffix(".zip"), "w", ZIP_DEFLATED) as bundle:
                for each in lists:
                    bundle.write(each, each.name)
        headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(path.name)}"}
        return Response(path.read_bytes(), media_type="application/octet-stream", headers=headers)
