"""Small recordings whose content tells the time: a flash and a beep at whole seconds."""

from dataclasses import dataclass, field
from fractions import Fraction

import av
import numpy as np

from index.records.evidence import Recording
from index.records.spans import Span
from retrieval.media.reader import Media
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack

RATE = 48_000
EVENT_SECONDS = 0.2


def beeps(times):
    return 0.5 * np.sin(2 * np.pi * 700 * times) * (times % 1 < EVENT_SECONDS) * (times >= 1)


def tone(times):
    return 0.3 * np.sin(2 * np.pi * 1000 * times)


def silence(times):
    return 0 * times


def babble(times):
    """Noise that swells and fades at the pace of syllables."""
    return 0.1 * np.random.default_rng(0).standard_normal(len(times)) * np.sin(2 * np.pi * 2 * times) ** 2


def scene(time, width, height, aspect=1):
    """A bright square, as displayed, near the top left of a grey picture, which flashes with each beep."""
    image = np.full((height, width, 3), 150 if time >= 1 and time % 1 < EVENT_SECONDS else 60, np.uint8)
    side = height // 4
    image[side // 2 : side // 2 + side, round(side / 2 / aspect) : round(side * 1.5 / aspect)] = 255
    return image


@dataclass
class Track:
    sound: object = beeps
    codec: str = "aac"
    layout: str = "mono"
    tags: dict = field(default_factory=dict)
    disposition: int = 0


def record(
    path,
    seconds=3,
    size=(128, 72),
    rate=25,
    codec="libx264",
    pixels="yuv420p",
    tracks=(Track(),),  # noqa: B008
    start=0,
    keep=lambda time: True,
    draw=scene,
    prepare=lambda file, video: (),
    options=None,
    muxing=None,
):
    """`prepare` may adjust the streams, and returns any packets of its own."""
    with av.open(f"file:{path}", "w", container_options=muxing) as file:
        video = None
        if codec:
            settings = {"preset": "ultrafast", "g": "12", "bf": "2"} if codec == "libx264" else {}
            video = file.add_stream(codec, rate, settings | (options or {}))
            (video.width, video.height), video.pix_fmt = size, pixels
        sounds = [file.add_stream(track.codec, RATE, layout=track.layout) for track in tracks]
        for stream, track in zip(sounds, tracks, strict=True):
            stream.metadata.update(track.tags)
            stream.disposition = track.disposition
        packets = list(prepare(file, video))
        for number in range(round(seconds * rate) if video else 0):
            if keep(time := float(number / rate)):
                frame = av.VideoFrame.from_ndarray(draw(time, *size), "bgr24")
                frame.pts, frame.time_base = number + round(start * rate), 1 / Fraction(rate)
                packets += video.encode(frame)
        for stream, track in zip(sounds, tracks, strict=True):
            samples = np.atleast_2d(track.sound(np.arange(round(seconds * RATE)) / RATE))
            samples = np.broadcast_to(samples, (stream.layout.nb_channels, samples.shape[1]))
            for first in range(0, samples.shape[1], 1920):
                piece = np.ascontiguousarray(samples[:, first : first + 1920].T, np.float32).reshape(1, -1)
                frame = av.AudioFrame.from_ndarray(piece, "flt", track.layout)
                frame.sample_rate, frame.pts = RATE, first + start * RATE
                packets += stream.encode(frame)
        for stream in [video, *sounds] if video else sounds:
            packets += stream.encode(None)
        file.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def join(path, *parts):
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


@dataclass
class Played:
    recording: Recording
    frames: list
    sound: np.ndarray
    text_tracks: list

    @property
    def flashes(self):
        corners = np.array([frame.woven[frame.height * 3 // 4, frame.width // 2] for frame in self.frames])
        return [self.frames[n].time for n in np.flatnonzero(np.diff((corners > 105).astype(int)) > 0) + 1]

    @property
    def beeps(self):
        loud = np.flatnonzero(np.abs(self.sound) > 0.15) / SAMPLE_RATE
        return loud[np.diff(loud, prepend=-1) > 0.3].tolist()


def play(path, audio_track=None):
    with Media(path, 1, audio_track) as media, Soundtrack() as soundtrack:
        frames = list(media.decode(soundtrack))
        sound = soundtrack.read(Span(0, soundtrack.seconds))
        return Played(media.recording, frames, sound, media.text_tracks)


def square_in(frame):
    """Left, top, width and height of the bright square, in pixels."""
    rows, columns = np.nonzero(frame.woven > 155)
    return columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1
