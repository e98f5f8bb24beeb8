"""Which picture and which sound tracks are the programme, by their labels."""

import re
from collections import defaultdict
from pathlib import Path

import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from index.errors import RetrieveError

_COVER_ART = Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image
_NOT_THE_PROGRAMME = (
    Disposition.visual_impaired | Disposition.descriptions | Disposition.comment | Disposition.clean_effects
)
_SIDE_TITLE = re.compile(r"descri|commentary|\b(ad|dvs|m&e)\b", re.IGNORECASE)
# The language codes that European broadcasters give to audio description.
_DESCRIPTION_LANGUAGES = ("qad", "nar")


def pictures_in(path: Path, container: InputContainer) -> list[VideoStream]:
    """The largest first."""
    moving = [stream for stream in container.streams.video if not stream.disposition & _COVER_ART]
    usable = [stream for stream in moving if stream.codec_context and stream.width and stream.height]
    if moving and not usable:
        raise RetrieveError(f"{path}: its picture is damaged, too large or in an unknown format.")
    if container.streams.audio:
        # Some tools store a cover as a stream of one picture, without saying what it is.
        usable = [stream for stream in usable if stream.frames != 1]
    return sorted(usable, key=lambda stream: -stream.width * stream.height)


def ranked_tracks(
    path: Path, tracks: list[AudioStream], picture: VideoStream | None, number: int | None
) -> list[list[AudioStream]]:
    """Track `number`, counted from 1, or else all, in groups with like labels, the likeliest first."""
    if number is not None:
        if not 1 <= number <= len(tracks):
            raise RetrieveError(f"{path}: has no audio track {number}; it has {len(tracks) or 'none'}.")
        tracks = [tracks[number - 1]]
    usable = [track for track in tracks if track.codec_context]
    if tracks and not usable:
        raise RetrieveError(f"{path}: its sound is in an unknown format.")
    groups = defaultdict(list)
    for track in sorted(usable, key=lambda track: _doubts(track, picture)):
        # Muxers flag the first track as the default unasked, so that does not set it apart from the rest.
        groups[_doubts(track, picture)[:3], language_of(track)].append(track)
    return list(groups.values())


def language_of(stream: av.stream.Stream | None) -> str | None:
    return stream.language if stream and stream.language != "und" else None


def _doubts(track: AudioStream, picture: VideoStream | None) -> tuple[bool, ...]:
    """What the file's labels say against this being the main track, gravest first."""
    title = " ".join(track.metadata.get(tag, "") for tag in ("title", "name", "handler_name"))
    return (
        bool(track.disposition & _NOT_THE_PROGRAMME or _SIDE_TITLE.search(title))
        or track.language in _DESCRIPTION_LANGUAGES,
        bool(track.disposition & Disposition.dub),
        not track.disposition & Disposition.original,
        not track.disposition & Disposition.default,
        bool(language_of(track) and language_of(picture) not in (None, language_of(track))),
        # A stream of several channels lists each one's sound after its picture.
        picture is not None and track.index < picture.index,
    )
