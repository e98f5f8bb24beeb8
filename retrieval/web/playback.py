"""Routes that play a video: its own file or a converted stretch, and where the faces are."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Semaphore
from typing import TYPE_CHECKING

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from index.records.spans import Span
from retrieval.api import Hit, Library, RetrieveError, Role, Video
from retrieval.batch.recipe import stamp_of
from retrieval.web.analyses import analysis_of
from retrieval.web.parameters import Closed, OneVideo, Seconds

if TYPE_CHECKING:
    from index.records.evidence import Track

# A converted stretch is held in memory, and its first frame waits for its last.
MAX_STRETCH_SECONDS = 60
# Enough to judge a face by, and quick to encode.
STRETCH_HEIGHT, STRETCH_CRF, STRETCH_PRESET = 540, 25, "ultrafast"
# What browsers play, by FFmpeg's names: each container with its media type, and the codecs.
_CONTAINERS = {"mov,mp4,m4a,3gp,3g2,mj2": "video/mp4", "matroska,webm": "video/webm", "mp3": "audio/mpeg"}
_CODECS = {"h264", "vp8", "vp9", "av1", "aac", "mp3", "opus", "vorbis", "flac"}

router = APIRouter(tags=["playback"])
# One for the stretch that is wanted now and one for the next.
_converting = Semaphore(2)


class Source(BaseModel):
    direct: bool = Field(description="Whether browsers play the file itself. If not, ask for stretches.")


class Face(BaseModel):
    person: str
    name: str | None
    role: Role
    start: float
    end: float
    path: list[tuple[float, float, float, float, float]] = Field(description="Time, x, y, width, height.")


@router.get("/videos/{video}/source")
def get_source(library: Closed, video: OneVideo) -> Source:
    """How to play a video. 404 says why it can't be played."""
    # At damage a browser may stall, or skip ahead and lose the time.
    return Source(direct=_playable_as(_file_of(library, video)) is not None and not video.lost)


@router.get("/videos/{video}/file", response_class=FileResponse)
def get_file(library: Closed, video: OneVideo) -> FileResponse:
    """The indexed file, whole or by range."""
    path = _file_of(library, video)
    return FileResponse(path, media_type=_playable_as(path) or "application/octet-stream")


@router.get("/videos/{video}/stretch", response_class=Response)
def get_stretch(library: Closed, video: OneVideo, start: Seconds, end: Seconds) -> Response:
    """Part of the video as MP4, with the sound track that was indexed."""
    from retrieval.media.encoding.excerpts import Excerpt, write_excerpts

    span = Span(start, min(end, video.seconds))
    if not 0 < span.seconds <= MAX_STRETCH_SECONDS:
        raise HTTPException(422, f"A stretch lies in the video and lasts {MAX_STRETCH_SECONDS} s at most.")
    excerpt = Excerpt(replace(video, path=_file_of(library, video)), span)
    with _converting, TemporaryDirectory() as folder:
        stretch = Path(folder, "stretch.mp4")
        write_excerpts(stretch, [excerpt], STRETCH_HEIGHT, STRETCH_CRF, STRETCH_PRESET)
        return Response(stretch.read_bytes(), media_type="video/mp4")


@router.get("/videos/{video}/still", response_class=Response)
def get_still(library: Closed, video: OneVideo, time: Seconds) -> Response:
    """The frame at this time, as a small JPEG. A hit's box belongs to the frame at its middle."""
    from retrieval.exports.footage import still_at

    if not any(span.start <= time < span.end for span in video.lost):
        present = replace(video, path=_file_of(library, video))
        if jpeg := still_at(present, time):
            return Response(jpeg, media_type="image/jpeg")
    raise HTTPException(404, "There is no picture at this time.")


@router.get("/videos/{video}/faces")
def list_faces(
    library: Closed, video: OneVideo, start: Seconds, end: Seconds, unseen: bool = False
) -> list[Face]:
    """How each face moves in this time. With `unseen`, those who are only heard come too, with no path."""
    analysis = analysis_of(library, video)
    hits = [hit for hit in analysis.hits if hit.span.overlap(Span(start, end))]
    return [
        _face(hit, analysis.evidence.tracks[track])
        for hit in hits
        if hit.box
        for track in analysis.programme.figures[hit.face_figure].tracks
        if analysis.evidence.tracks[track].span.overlap(hit.span)
    ] + [_face(hit, None) for hit in hits if unseen and not hit.box]


def _face(hit: Hit, track: "Track | None") -> Face:
    assert hit.person and hit.role
    span, path = hit.span.within(track.span) if track else hit.span, []
    if track:
        between = (time for time in track.times.tolist() if span.start < time < span.end)
        path = [(time, *track.box_at(time)) for time in (span.start, *between, span.end)]
    return Face(person=hit.person, name=hit.name, role=hit.role, start=span.start, end=span.end, path=path)


def present_copy(library: Library, video: Video) -> Path | None:
    """A copy that is still as it was indexed. Whatever has since taken its place is not served."""
    for path, stamp in library.copies(video).items():
        with suppress(RetrieveError):
            if stamp_of(path)[1] == stamp:
                return path
    return None


def _file_of(library: Library, video: Video) -> Path:
    with library:
        if path := present_copy(library, video):
            return path
    raise HTTPException(
        404, f"{video.path} is offline or has changed. Connect its drive, or index it where it is now."
    )


def _playable_as(path: Path) -> str | None:
    """The media type, if a browser will play the file with the picture and the sound that were indexed."""
    from retrieval.media.container import open_container

    with open_container(path) as container:
        pictures, sounds = container.streams.video, container.streams.audio
        codecs = [stream.codec_context for stream in (*pictures, *sounds)]
        plain = (
            len(pictures) <= 1
            and len(sounds) <= 1
            and all(codec and codec.codec.canonical_name in _CODECS for codec in codecs)
            and all(picture.pix_fmt in ("yuv420p", "yuvj420p") for picture in pictures)
            # Browsers differ in where they put the zero of a file that starts late.
            and (container.start_time or 0) <= 0
        )
        return _CONTAINERS.get(container.format.name) if plain else None
