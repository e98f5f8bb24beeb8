"""Decode a media file once, into frames and a soundtrack on one clock."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from index.errors import RetrieveError
from index.evidence import Recording
from retrieval.media.frame import Frame
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack


class Media:
    """An open media file. `recording` is as its header has it until `decode` has run to the end."""

    def __init__(self, path: Path, threads: int = 0, audio_track: int | None = None) -> None:
        try:
            self._container = av.open(f"file:{path}", metadata_errors="replace")
        except OSError as error:
            raise RetrieveError(f"{path}: cannot be read: {error.strerror}.") from error
        except av.FFmpegError as error:
            raise RetrieveError(f"{path}: not a video or sound file.") from error
        streams = self._container.streams
        self._video = streams.video[0] if streams.video else None
        self._audio = streams.audio[(audio_track or 1) - 1] if streams.audio else None
        if not self._video and not self._audio:
            self._container.close()
            raise RetrieveError(f"{path}: holds no picture and no sound.")
        if self._video:
            self._video.thread_type, self._video.thread_count = "AUTO", threads
        self._origin = (self._container.start_time or 0) / av.time_base
        self._reformatter = VideoReformatter()
        self._seconds = (self._container.duration or 0) / av.time_base
        self._size = (0, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    @property
    def recording(self) -> Recording:
        rate = (self._video and self._video.guessed_rate) or Fraction(0)
        tags = {**(self._video.metadata if self._video else {}), **self._container.metadata}
        return Recording(
            self._seconds, *self._size, (rate.numerator, rate.denominator), tags.get("timecode"), tags
        )

    def decode(self, soundtrack: Soundtrack) -> Iterator[Frame]:
        """Yield the frames in order of time, and fill the soundtrack along the way."""
        resampler = av.AudioResampler("s16", "mono", SAMPLE_RATE)
        end = 0.0
        for packet in self._container.demux([stream for stream in (self._video, self._audio) if stream]):
            for decoded in packet.decode():
                if isinstance(decoded, av.VideoFrame):
                    frame = self._upright(decoded, decoded.time - self._origin)
                    end = frame.time + 1 / float(Fraction(*self.recording.frame_rate))
                    yield frame
                elif isinstance(decoded, av.AudioFrame):
                    for sound in resampler.resample(decoded):
                        soundtrack.write(sound.time - self._origin, sound.to_ndarray()[0].astype(np.int16))
        self._seconds = max(end, soundtrack.seconds)

    def _upright(self, picture: av.VideoFrame, time: float) -> Frame:
        assert self._video
        turns = round(picture.rotation / 90) % 4
        order = -1 if turns % 2 else 1
        if self._size == (0, 0):
            aspect = self._video.sample_aspect_ratio or 1
            sides = [round(picture.width * aspect) // 2 * 2, picture.height // 2 * 2][::order]
            self._size = sides[0], sides[1]
        width, height = self._size[::order]
        planes = [
            np.frombuffer(plane, np.uint8).reshape(plane.height, -1)[:, : plane.width]
            for plane in self._reformatter.reformat(picture, width, height, "yuv420p").planes
        ]
        if turns:
            planes = [np.ascontiguousarray(np.rot90(plane, turns)) for plane in planes]
        return Frame(time, *planes)
