"""Decode a media file once, into frames and a soundtrack on one clock."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import av

from index.errors import RetrieveError
from index.records.evidence import Recording
from index.records.spans import Span, union
from retrieval.media.clock import MAX_DROPOUT_SECONDS
from retrieval.media.container import open_container, restarts_clock
from retrieval.media.embedded import Embedded, TextTrack
from retrieval.media.frame import Frame
from retrieval.media.limits import check_length, check_size
from retrieval.media.losses import Losses
from retrieval.media.mixdown import Mixdown
from retrieval.media.packets import Packets
from retrieval.media.pictures import Pictures
from retrieval.media.soundtrack import Soundtrack
from retrieval.media.streams import choose_picture, choose_sound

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
_TIMECODE = re.compile(r"\d\d:\d\d:\d\d[:;]\d\d")


class Media:
    """An open media file. `recording` is as its header has it until `decode` has run to the end."""

    def __init__(self, path: Path, threads: int = 0, audio_track: int | None = None) -> None:
        self._path = path
        with ExitStack() as on_failure:
            self._container = container = on_failure.enter_context(open_container(path))
            self._video = video = choose_picture(path, container)
            self._audio = audio = choose_sound(path, container, video, audio_track)
            if not video and not audio:
                raise RetrieveError(f"{path}: holds no picture and no sound. It may have been cut short.")
            self._embedded = Embedded(container, audio)
            self._packets = Packets(container, [stream for stream in (video, audio) if stream])
            check_length(path, self._packets.promised_seconds)
            if video:
                check_size(path, video.width, video.height)
            on_failure.pop_all()
        self._rate = Fraction(0)
        self._pictures = Pictures(video, for_show=False) if video else None
        if video:
            video.thread_type = "AUTO"
            video.thread_count = min(THREADS_A_CORE * threads, MOST_THREADS) if threads > 1 else threads
            # Skipping the deblocking filter saves up to a third. In a small picture, where the blocks would
            # show, it is skipped only for frames that no other is built on.
            large = min(video.width, video.height) >= UNFILTERED_LINES
            video.codec_context.options = {"skip_loop_filter": "all" if large else "noref"}
            rates = (video.guessed_rate, video.average_rate)
            self._rate = next((rate for rate in rates if rate and rate <= MAX_RATE), USUAL_RATE)
        self._mixdown = Mixdown()
        self._seen = Losses(PICTURE_GAP_SECONDS if restarts_clock(container) else math.inf)
        self._heard = Losses(SOUND_GAP_SECONDS)
        self._last_picture = -math.inf
        # The length in the header also covers subtitles and spare tracks, which may outlast the programme.
        self._others_end = 0.0
        self.recording = self._describe(max(0, container.duration or 0) / av.time_base)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    @property
    def text_tracks(self) -> list[TextTrack]:
        """The subtitles met so far."""
        return self._embedded.tracks()

    def decode_sound(self, soundtrack: Soundtrack, progress: Callable[[float], None]) -> None:
        """Fill the soundtrack as `decode` does, and decode no picture. `progress` is told the seconds."""
        for number, packet in enumerate(self._packets):
            if packet.stream is self._audio:
                for sound in _decoded(packet, self._heard):
                    self._hear(sound, soundtrack)
            if number % PACKETS_A_REPORT == 0:
                progress(soundtrack.seconds)
        for piece in self._mixdown.flush():
            soundtrack.write(*piece)

    def decode(self, soundtrack: Soundtrack) -> Iterator[Frame]:
        """Yield the frames in order of time, and fill the soundtrack along the way."""
        for packet in self._packets:
            if packet.stream is self._video:
                for picture in _decoded(packet, self._seen):
                    yield from self._see(picture)
            elif packet.stream is self._audio:
                for sound in _decoded(packet, self._heard):
                    self._hear(sound, soundtrack)
            elif packet.pts is not None:
                tick = float(packet.time_base)
                start = packet.pts * tick - self._packets.origin
                span = Span(start, start + (packet.duration or 0) * tick)
                self._others_end = max(self._others_end, span.end)
                self._embedded.take_packet(packet, span)
        if self._pictures:
            yield from self._pictures.flush()
        for piece in self._mixdown.flush():
            soundtrack.write(*piece)
        self._finish(max(self._seen.end, soundtrack.seconds))

    def _see(self, picture: av.VideoFrame) -> Iterator[Frame]:
        assert self._pictures
        time = self._time_of(picture, self._seen)
        if time <= self._last_picture or time < 0:
            return
        check_size(self._path, picture.width, picture.height)
        self._last_picture = time
        self._seen.arrive(time, time + 1 / float(self._rate), picture.is_corrupt)
        self._embedded.take_picture(picture, time)
        yield from self._pictures.convert(picture, time)

    def _hear(self, sound: av.AudioFrame, soundtrack: Soundtrack) -> None:
        time = self._time_of(sound, self._heard)
        self._heard.arrive(time, time + sound.samples / sound.sample_rate, sound.is_corrupt)
        for piece in self._mixdown.convert(sound, time):
            soundtrack.write(*piece)

    def _time_of(self, frame: av.VideoFrame | av.AudioFrame, before: Losses) -> float:
        """A frame with no timestamp follows the one before it."""
        stamp, base = frame.best_effort_timestamp, frame.time_base
        if stamp is None or not base:
            return before.end
        time = round(stamp * base.numerator / base.denominator - self._packets.origin, 5)
        if 0 < self._packets.promised_seconds < time and time - before.end > MAX_DROPOUT_SECONDS:
            return before.end  # A leap to beyond the end is damage, and would shut out all later frames.
        check_length(self._path, time)
        return time

    def _finish(self, seconds: float) -> None:
        if seconds <= 0:
            raise RetrieveError(f"{self._path}: nothing in it can be decoded. It is damaged or cut short.")
        lost = self._seen.until(seconds) if self._video else []
        lost = lost + (self._heard.until(seconds) if self._audio else [])
        if self._packets.promised_seconds > max(seconds, self._others_end) + LOSS_SLACK_SECONDS:
            lost.append(Span(seconds, self._packets.promised_seconds))
        if self._last_picture < 0:
            self._pictures, self._rate = None, Fraction(0)
        self.recording = self._describe(seconds, tuple(union(lost, LOSS_SLACK_SECONDS)))

    def _describe(self, seconds: float, lost: tuple[Span, ...] = ()) -> Recording:
        tags = {**(self._video.metadata if self._video else {}), **self._container.metadata}
        holders = (tags, *(stream.metadata for stream in self._container.streams.data))
        timecodes = (value for held in holders for tag, value in held.items() if tag.lower() == "timecode")
        timecode = next(filter(_TIMECODE.fullmatch, timecodes), None)
        width, height = self._pictures.size if self._pictures else (0, 0)
        return Recording(seconds, width, height, self._rate.as_integer_ratio(), timecode, tags, lost)


def _decoded(packet: "av.Packet[Any]", losses: Losses) -> list[Any]:
    try:
        return packet.decode()
    except av.FFmpegError:
        losses.fail()
        return []
