"""Decode a media file once, into frames and a soundtrack on one clock."""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any, Self

import av
from av.codec import Capabilities
from av.video.stream import VideoStream

from index.errors import RetrieveError
from index.records.evidence import Recording
from index.records.spans import Span, union
from retrieval.media import timecodes
from retrieval.media.clock import MAX_DROPOUT_SECONDS
from retrieval.media.container import restarts_clock
from retrieval.media.embedded import Embedded, TextTrack
from retrieval.media.frame import Frame
from retrieval.media.limits import check_length, check_size
from retrieval.media.losses import Losses
from retrieval.media.parts import Part, open_parts
from retrieval.media.pictures import Pictures
from retrieval.media.sizes import larger_size
from retrieval.media.sound.mixdown import Mixdown
from retrieval.media.soundtrack import Soundtrack

_log = logging.getLogger(__name__)

# For a picture that states no believable rate of its own.
USUAL_RATE, MAX_RATE = Fraction(25), 240
# Sound never pauses, nor does the picture of a broadcast stream, so a gap this long is a loss.
SOUND_GAP_SECONDS, PICTURE_GAP_SECONDS = 0.25, 1.1
# Losses this close together are reported as one, and a file may be this much shorter than it says.
LOSS_SLACK_SECONDS = 1.0
UNFILTERED_LINES = 720
PACKETS_A_REPORT = 1000
# Frame threads wait for each other and for Python, so it takes several to fill a core. The most is FFmpeg's.
THREADS_A_CORE, MOST_THREADS = 4, 16


class Media:
    """An open media file. `recording` is as its header has it until `decode` has run to the end."""

    def __init__(self, path: Path, threads: int = 0, audio_track: int | None = None) -> None:
        self._path, self._threads = path, threads
        with ExitStack() as on_failure:
            self._parts = on_failure.enter_context(closing(open_parts(path, audio_track)))
            if not (part := next(self._parts, None)) or not part.streams:
                raise RetrieveError(f"{path}: holds no picture and no sound. It may have been cut short.")
            check_length(path, part.packets.promised_seconds)
            on_failure.pop_all()
        self._first = self._part = part
        container, video = part.container, part.picture
        self._embedded = Embedded(container, part.sounds[0].track if part.sounds else None)
        self._rate = _rate_of(video) if video else Fraction(0)
        self._size = Pictures(video, for_show=False).size if video else (0, 0)
        self._tags = {**(video.metadata if video else {}), **container.metadata}
        self._timecode = timecodes.in_header(container, self._tags)
        self._seeks_timecode = not self._timecode
        self._seen = Losses(PICTURE_GAP_SECONDS if restarts_clock(container) else math.inf)
        self._heard = Losses(SOUND_GAP_SECONDS)
        self._last_picture = -math.inf
        # The length in the header also covers subtitles and spare tracks, which may outlast the programme.
        self._others_end = 0.0
        self.recording = self._describe(part.seconds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._parts.close()

    @property
    def text_tracks(self) -> list[TextTrack]:
        """The subtitles met so far."""
        return self._embedded.tracks()

    def decode_sound(self, soundtrack: Soundtrack, progress: Callable[[float], None]) -> None:
        """Fill the soundtrack as `decode` does, and decode no picture. `progress` is told the seconds."""
        for _ in self._each_part():
            for number, _ in enumerate(self._hearing(soundtrack)):
                if number % PACKETS_A_REPORT == 0:
                    progress(soundtrack.seconds)

    def decode(self, soundtrack: Soundtrack) -> Iterator[Frame]:
        """Yield the frames in order of time, and fill the soundtrack along the way."""
        size = larger_size(self._path, self._first)
        for part in self._each_part():
            video, heard = part.picture, part.streams
            pictures = Pictures(self._prepared(video), for_show=False, size=size) if video else None
            for packet in self._hearing(soundtrack):
                if pictures and packet.stream is video:
                    for picture in _decoded(packet, self._seen):
                        yield from self._see(picture, pictures)
                elif packet.pts is not None and part is self._first and packet.stream not in heard:
                    self._take_other(packet)
            if pictures and self._last_picture >= 0:
                yield from pictures.flush()
                self._size = size = pictures.size
            if part.rivals:
                _log.warning(
                    "%s: holds more than one programme or picture, and only the largest is indexed. "
                    "Copy each other one into a file of its own.",
                    self._path,
                )
        self._finish(max(self._seen.end, soundtrack.seconds))

    def _each_part(self) -> Iterator[Part]:
        for part in chain([self._first], self._parts):
            self._part = part
            yield part

    def _prepared(self, video: VideoStream) -> VideoStream:
        threads, self._rate = self._threads, self._rate or _rate_of(video)
        video.thread_type = "AUTO"
        by_frames = threads > 1 and video.codec_context.codec.capabilities & Capabilities.frame_threads
        video.thread_count = min(THREADS_A_CORE * threads if by_frames else threads, MOST_THREADS)
        # Skipping the deblocking filter saves up to a third. In a small picture, where the blocks would
        # show, it is skipped only for frames that no other is built on.
        large = min(video.width, video.height) >= UNFILTERED_LINES
        video.codec_context.options = {"skip_loop_filter": "all" if large else "noref"}
        return video

    def _hearing(self, soundtrack: Soundtrack) -> Iterator["av.Packet[Any]"]:
        """All of the part's packets, while its sound goes to the soundtrack. Losses are the first track's."""
        tracks: dict[object, tuple[Mixdown, Losses]] = {
            source.track: (Mixdown(source), Losses(math.inf) if number else self._heard)
            for number, source in enumerate(self._part.sounds)
        }
        for packet in self._part.packets:
            if packet.stream in tracks:
                mixdown, losses = tracks[packet.stream]
                for sound in _decoded(packet, losses):
                    time = self._time_of(sound, losses)
                    losses.arrive(time, time + sound.samples / sound.sample_rate, sound.is_corrupt)
                    for piece in mixdown.convert(sound, time):
                        soundtrack.write(*piece, mixed_in=len(tracks) > 1)
            yield packet
        for mixdown, _ in tracks.values():
            for piece in mixdown.flush():
                soundtrack.write(*piece, mixed_in=len(tracks) > 1)

    def _see(self, picture: av.VideoFrame, pictures: Pictures) -> Iterator[Frame]:
        time = self._time_of(picture, self._seen)
        if time <= self._last_picture or time < 0:
            return
        check_size(self._path, picture.width, picture.height)
        if self._seeks_timecode and picture.key_frame:
            self._timecode, self._seeks_timecode = timecodes.in_picture(picture, time, self._rate), False
        self._last_picture = time
        self._seen.arrive(time, time + 1 / float(self._rate), picture.is_corrupt)
        self._embedded.take_picture(picture, time)
        yield from pictures.convert(picture, time)

    def _take_other(self, packet: "av.Packet[Any]") -> None:
        tick = float(packet.time_base)
        start = (packet.pts or 0) * tick - self._part.packets.origin
        span = Span(start, start + (packet.duration or 0) * tick)
        self._others_end = max(self._others_end, span.end)
        self._embedded.take_packet(packet, span)

    def _time_of(self, frame: av.VideoFrame | av.AudioFrame, before: Losses) -> float:
        """A frame with no timestamp follows the one before it."""
        stamp, base, packets = frame.best_effort_timestamp, frame.time_base, self._part.packets
        if stamp is None or not base:
            return before.end
        time = round(stamp * base.numerator / base.denominator - packets.origin, 5)
        if 0 < packets.promised_seconds < time and time - before.end > MAX_DROPOUT_SECONDS:
            return before.end  # A leap to beyond the end is damage, and would shut out all later frames.
        check_length(self._path, time)
        return time

    def _finish(self, seconds: float) -> None:
        if seconds <= 0:
            raise RetrieveError(f"{self._path}: nothing in it can be decoded. It is damaged or cut short.")
        lost = self._seen.until(seconds) if self._first.picture else []
        lost = lost + (self._heard.until(seconds) if self._first.sounds else [])
        if (promised := self._first.packets.promised_seconds) > max(
            seconds, self._others_end
        ) + LOSS_SLACK_SECONDS:
            lost.append(Span(seconds, promised))
        if self._last_picture < 0:
            self._size, self._rate = (0, 0), Fraction(0)
        self.recording = self._describe(seconds, tuple(union(lost, LOSS_SLACK_SECONDS)))

    def _describe(self, seconds: float, lost: tuple[Span, ...] = ()) -> Recording:
        channel = self._first.window and self._first.window.channel
        tags = self._tags | ({"service_name": channel} if channel else {})
        return Recording(seconds, *self._size, self._rate.as_integer_ratio(), self._timecode, tags, lost)


def _rate_of(video: VideoStream) -> Fraction:
    rates = video.guessed_rate, video.average_rate
    return next((rate for rate in rates if rate and rate <= MAX_RATE), USUAL_RATE)


def _decoded(packet: "av.Packet[Any]", losses: Losses) -> list[Any]:
    try:
        return packet.decode()
    except av.FFmpegError:
        losses.fail()
        return []
