"""Listen to each channel of some tracks here and there, and say what it carries."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer

from index.records.evidence import Floats
from retrieval.media.sound.filters import form_of, sound_graph

# Tracks are sampled in many places, since they begin with line-up tone and a guest may speak only once.
PROBES, PROBE_SECONDS = 24, 2
RATE = 8000
# Loudness is measured over 50 ms. Tone, hiss and timecode hardly swing, music a little, and speech most.
WINDOW, LIVELY_DB, SPEECH_DB = RATE // 20, 1.5, 4.0
SILENT_DB = -60.0
# Tone that is switched on and off swings too, but has nearly all its power in a few of 200 bands.
TONE_BANDS, TONE_SHARE = 3, 0.97
# The bands up to 200 Hz, and the share of the power that a channel for low effects has in them.
BASS_BANDS, BASS_SHARE = 11, 0.95
# Whether someone speaks is judged over this many windows, which bridges the gaps between words.
PHRASE = 10


@dataclass(frozen=True, eq=False)
class Channel:
    track: AudioStream
    number: int
    # For each probe, a row of samples for each window.
    sound: Floats = field(repr=False)

    @property
    def name(self) -> str:
        return self.track.layout.channels[self.number].name

    @cached_property
    def _levels(self) -> Floats:
        return np.asarray(20 * np.log10(np.maximum(self.sound.std(axis=2), 10 ** (SILENT_DB / 20))))

    @cached_property
    def _power(self) -> Floats:
        spectra = np.fft.rfft(self.sound * np.hanning(WINDOW).astype(np.float32))
        return np.asarray((np.abs(spectra) ** 2).sum(axis=1))

    @cached_property
    def _swing(self) -> float:
        toneless = np.sort(self._power)[:, -TONE_BANDS:].sum(axis=1) < TONE_SHARE * self._power.sum(axis=1)
        return float((self._levels.std(axis=1) * toneless).max())

    @property
    def is_lively(self) -> bool:
        return self._swing > LIVELY_DB

    @property
    def may_be_speech(self) -> bool:
        return self._swing > SPEECH_DB

    @property
    def is_silent(self) -> bool:
        return self.loudest <= SILENT_DB + 1

    @property
    def is_bass_or_silent(self) -> bool:
        return self.is_silent or self._power[:, :BASS_BANDS].sum() > BASS_SHARE * self._power.sum()

    @cached_property
    def phrases(self) -> Floats:
        """The level of each half second, in dB."""
        return np.asarray(self._levels.reshape(-1, PHRASE).max(axis=1))

    @property
    def loudest(self) -> float:
        return float(self.phrases.max())

    def correlation(self, other: "Channel") -> float:
        """Of the waveforms, in the probes in which this one is more than a steady tone."""
        probes = self._levels.std(axis=1) > LIVELY_DB
        ours, theirs = self.sound[probes].ravel(), other.sound[probes].ravel()
        return float(ours @ theirs / (np.linalg.norm(ours) * np.linalg.norm(theirs) + 1e-12))


def listen(container: InputContainer, tracks: Sequence[AudioStream]) -> Iterator[list[Channel]]:
    """All channels as heard so far, after the first few probes and after the last.

    `container` is the tracks' file, opened again.
    """
    by_id = container.format.name == "mpegts"
    ours = {stream.id if by_id else stream.index: stream for stream in container.streams.audio}
    twins = [ours.get(track.id if by_id else track.index) for track in tracks]
    length = container.duration or 0
    probes: list[list[Floats]] = []
    for probe in range(PROBES):
        # A short file is heard whole.
        if length > PROBES * PROBE_SECONDS * av.time_base:
            with suppress(av.FFmpegError):
                container.seek((container.start_time or 0) + length * (2 * probe + 1) // (2 * PROBES))
        heard = _next_seconds(container, [twin for twin in twins if twin])
        start = max((frames[0].time or 0.0 for frames in heard.values() if frames), default=None)
        if start is None:
            break
        pairs = zip(tracks, twins, strict=True)
        probes.append([_samples(heard[twin] if twin else [], start, track) for track, twin in pairs])
        if probe in (0, 2):
            yield _channels(tracks, probes)
    if probes:
        yield _channels(tracks, probes)


def _next_seconds(
    container: InputContainer, tracks: list[AudioStream]
) -> dict[AudioStream, list[av.AudioFrame]]:
    heard: dict[AudioStream, list[av.AudioFrame]] = {track: [] for track in tracks}
    seconds = dict.fromkeys(tracks, 0.0)
    # PyAV trips at the very end of a file in which a new stream appeared.
    with suppress(av.FFmpegError, IndexError):
        for packet in container.demux(tracks) if tracks else ():
            track = packet.stream
            assert isinstance(track, AudioStream)
            with suppress(av.FFmpegError):
                for frame in track.decode(packet) if packet.size else ():
                    heard[track].append(frame)
                    seconds[track] += frame.samples / frame.sample_rate
            # One of the tracks may be absent here.
            if min(seconds.values()) > PROBE_SECONDS + 0.1 or max(seconds.values()) > 2 * PROBE_SECONDS:
                break
    # A decoder takes a moment to settle after a seek.
    return {track: frames[2:] or frames for track, frames in heard.items()}


def _samples(frames: list[av.AudioFrame], start: float, track: AudioStream) -> Floats:
    """A row for each channel, from the time `start`. What is too short is repeated, so as to add no swing."""
    frames = [frame for frame in frames if frame.layout.nb_channels == track.channels]
    pieces = [np.zeros(0, np.float32)]
    if frames := [frame for frame in frames if form_of(frame) == form_of(frames[0])]:
        graph = sound_graph(frames[0], [("aformat", f"sample_fmts=flt:sample_rates={RATE}")])
        graph.set_audio_frame_size(2 * PROBE_SECONDS * RATE)
        early = max(0, round((start - (frames[0].time or 0.0)) * RATE))
        for frame in (*frames, None):
            graph.push(frame)
        with suppress(EOFError):
            pieces.append(graph.pull().to_ndarray()[0, early * track.channels :].astype(np.float32))
    return np.resize(np.nan_to_num(np.concatenate(pieces)), (PROBE_SECONDS * RATE, track.channels)).T


def _channels(tracks: Sequence[AudioStream], probes: list[list[Floats]]) -> list[Channel]:
    return [
        Channel(track, number, np.stack([probe[n][number].reshape(-1, WINDOW) for probe in probes]))
        for n, track in enumerate(tracks)
        for number in range(track.channels)
    ]
