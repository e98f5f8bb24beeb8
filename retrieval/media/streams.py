"""Choose the picture and the sound that are the programme."""

import re
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from index.errors import RetrieveError
from retrieval.media.container import open_container
from retrieval.media.mixdown import Mixdown
from retrieval.media.soundtrack import SAMPLE_RATE

_COVER_ART = Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image
_NOT_THE_PROGRAMME = (
    Disposition.visual_impaired | Disposition.descriptions | Disposition.comment | Disposition.clean_effects
)
_SIDE_TITLE = re.compile(r"descri|commentary|\b(ad|dvs|m&e)\b", re.IGNORECASE)
# The language codes that European broadcasters give to audio description.
_DESCRIPTION_LANGUAGES = ("qad", "nar")

# A track is sampled in several places, since the programme's own begins with line-up tone.
PROBES, PROBE_SECONDS = 8, 2.0
# Loudness is measured over 50 ms. Speech and music swing by several dB; tone, hiss and timecode do not.
WINDOW, MIN_SWING_DB = SAMPLE_RATE // 20, 1.5
# About -60 dB of full scale.
SILENT_LEVEL = 30.0
# Tone that is switched on and off swings too, but has nearly all its power in a few of 400 bands.
TONE_BANDS, TONE_SHARE = 3, 0.97


def choose_picture(path: Path, container: InputContainer) -> VideoStream | None:
    moving = [stream for stream in container.streams.video if not stream.disposition & _COVER_ART]
    usable = [stream for stream in moving if stream.codec_context and stream.width and stream.height]
    if moving and not usable:
        raise RetrieveError(f"{path}: its picture is damaged, too large or in an unknown format.")
    if container.streams.audio:
        # Some tools store a cover as a stream of one picture, without saying what it is.
        usable = [stream for stream in usable if stream.frames != 1]
    return max(usable, key=lambda stream: stream.width * stream.height, default=None)


def choose_sound(
    path: Path, container: InputContainer, picture: VideoStream | None, number: int | None
) -> AudioStream | None:
    """Track `number`, counted from 1, or else the likeliest track that carries more than tone or silence."""
    tracks = list(container.streams.audio)
    if number is not None:
        if not 1 <= number <= len(tracks):
            raise RetrieveError(f"{path}: has no audio track {number}; it has {len(tracks) or 'none'}.")
        tracks = [tracks[number - 1]]
    usable = [track for track in tracks if track.codec_context]
    if tracks and not usable:
        raise RetrieveError(f"{path}: its sound is in an unknown format.")
    usable.sort(key=lambda track: _doubts(track, picture))
    if len(usable) < 2:
        return usable[0] if usable else None
    return next((track for track in usable if _carries_programme(path, track.index)), usable[0])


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


def _carries_programme(path: Path, index: int) -> bool:
    with open_container(path) as container:
        start, length = container.start_time or 0, container.duration or 0
        for probe in range(PROBES):
            with suppress(av.FFmpegError):
                container.seek(start + length * (2 * probe + 1) // (2 * PROBES))
                if _is_lively(_listen(container, index)):
                    return True
    return False


def _listen(container: InputContainer, index: int) -> list[np.ndarray]:
    """The next few seconds of a track."""
    track, mixdown, heard = container.streams[index], Mixdown(), 0.0
    pieces: list[np.ndarray] = []
    for sound in container.decode(track):
        assert isinstance(sound, av.AudioFrame)
        pieces += [samples for _, samples in mixdown.convert(sound, heard)]
        heard += sound.samples / sound.sample_rate
        if heard > PROBE_SECONDS:
            break
    # A decoder takes a moment to settle after a seek.
    return pieces[1:]


def _is_lively(pieces: list[np.ndarray]) -> bool:
    if not pieces:
        return False
    windows = np.concatenate(pieces).astype(float).reshape(-1, WINDOW)
    levels = np.maximum(windows.std(axis=1), SILENT_LEVEL)
    power = np.sort((np.abs(np.fft.rfft(windows * np.hanning(WINDOW))) ** 2).sum(axis=0))
    swings = np.std(20 * np.log10(levels)) > MIN_SWING_DB
    return bool(swings and power[-TONE_BANDS:].sum() < TONE_SHARE * power.sum())
