"""Open a file as parts, in each of which the same streams carry the programme. Most files are one part."""

import logging
from collections.abc import Generator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import av
from av.container import InputContainer
from av.stream import Stream
from av.video.stream import VideoStream

from index.errors import RetrieveError
from retrieval.media.container import open_container, open_window
from retrieval.media.limits import check_size
from retrieval.media.packets import Packets
from retrieval.media.sound.channels import Source, choose_sound
from retrieval.media.streams import pictures_in, ranked_tracks
from retrieval.media.transport.window import Window

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Part:
    container: InputContainer
    picture: VideoStream | None
    sounds: list[Source]
    packets: Packets
    # How many other pictures, or other radio programmes, run alongside.
    rivals: int
    # The whole file's length, as its header has it.
    seconds: float
    window: Window | None = None

    @property
    def streams(self) -> list[Stream]:
        return _streams(self.picture, self.sounds)


def open_parts(path: Path, audio_track: int | None, with_sound: bool = True) -> Generator[Part, None, None]:
    """Each is closed when the next is asked for."""
    with open_container(path) as whole:
        if whole.format.name != "mpegts":
            yield whole_part(path, whole, audio_track, with_sound)
            return
        with path.open("rb") as file:
            yield from _transport_parts(path, whole, file, audio_track, with_sound)


def whole_part(path: Path, whole: InputContainer, audio_track: int | None, with_sound: bool) -> Part:
    """The file as one part, which can be sought in."""
    pictures = _pictures(path, whole)
    picture = pictures[0] if pictures else None
    groups = ranked_tracks(path, list(whole.streams.audio), picture, audio_track) if with_sound else []
    with ExitStack() as stack:
        sounds = choose_sound(groups, lambda: stack.enter_context(open_container(path)))
    packets = Packets(whole, _streams(picture, sounds))
    return Part(whole, picture, sounds, packets, len(pictures[1:]), _seconds(whole))


def _transport_parts(
    path: Path, whole: InputContainer, file: BinaryIO, audio_track: int | None, with_sound: bool
) -> Generator[Part, None, None]:
    def open_part(window: Window, stack: ExitStack, before: Part | None) -> Part:
        def reopen() -> InputContainer:
            return stack.enter_context(open_window(Window(file, window.start))) if window.start else whole

        container = stack.enter_context(open_window(window))
        picture, rivals = _follow_programme(path, container, window)
        # A track's number counts all programmes' tracks, and may be lacking in a later part.
        number = audio_track if not before or (audio_track or 0) <= len(container.streams.audio) else None
        tracks = [track for track in container.streams.audio if number or window.carries(track.id)]
        sounds = choose_sound(ranked_tracks(path, tracks, picture, number), reopen) if with_sound else []
        window.follow(stream.id for stream in _streams(picture, sounds))
        packets = Packets(container, _streams(picture, sounds), before=before.packets if before else None)
        return Part(container, picture, sounds, packets, rivals, _seconds(whole), window)

    window, before = Window(file, 0), None
    while True:
        with ExitStack() as stack:
            try:
                part = open_part(window, stack, before)
            except (av.FFmpegError, RetrieveError) as error:
                if not before and window.find_end() is None:
                    raise error if isinstance(error, RetrieveError) else _unreadable(path) from None
                _log.warning("%s: the part from byte %d cannot be read, and is left out.", path, window.start)
            else:
                if part.streams:
                    yield (before := part)
        if (start := window.find_end()) is None:
            return
        window = Window(file, start, window.programme)


def _follow_programme(
    path: Path, container: InputContainer, window: Window
) -> tuple[VideoStream | None, int]:
    """Stay with the programme if it goes on, or else take the one with the largest picture."""
    pictures = _pictures(path, container)
    live = [
        window.programme_of(s.id) for s in pictures or container.streams.audio if s.start_time is not None
    ]
    window.choose(live)
    own = [picture for picture in pictures if window.carries(picture.id)]
    return next(iter(own or pictures), None), len(pictures[1:]) or len(set(live[1:]) - set(live[:1]))


def _pictures(path: Path, container: InputContainer) -> list[VideoStream]:
    for picture in (pictures := pictures_in(path, container))[:1]:
        check_size(path, picture.width, picture.height)
    return pictures


def _streams(picture: VideoStream | None, sounds: list[Source]) -> list[Stream]:
    return [*filter(None, [picture]), *(source.track for source in sounds)]


def _seconds(whole: InputContainer) -> float:
    return max(0, whole.duration or 0) / av.time_base


def _unreadable(path: Path) -> RetrieveError:
    return RetrieveError(f"{path}: not a video or sound file, or its start is damaged.")
