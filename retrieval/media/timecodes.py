"""The timecode of a file's first frame, from wherever its format keeps one."""

import re
from fractions import Fraction

import av
from av.container import InputContainer

from retrieval.media.rates import DEFAULT_RATE

_TIMECODE = re.compile(r"(\d\d):(\d\d):(\d\d)([:;])(\d\d)")


def in_header(container: InputContainer, tags: dict[str, str]) -> str | None:
    holders = (tags, *(stream.metadata for stream in container.streams.data))
    timecodes = (value for held in holders for tag, value in held.items() if tag.lower() == "timecode")
    if stated := next(filter(_TIMECODE.fullmatch, timecodes), None):
        return stated
    # A Broadcast Wave file counts samples since midnight, and has 0 if nobody set it.
    samples, sound = tags.get("time_reference", ""), container.streams.audio
    if (
        samples.isdecimal()
        and int(samples)
        and sound
        and sound[0].sample_rate
        and not container.streams.video
    ):
        return _label(round(int(samples) * DEFAULT_RATE / sound[0].sample_rate), int(DEFAULT_RATE), ":")
    return None


def in_picture(picture: av.VideoFrame, time: float, rate: Fraction) -> str | None:
    """From a group of MPEG pictures, which may come after the start. Unset, it counts from 0."""
    if not (found := _TIMECODE.fullmatch(picture.metadata.get("timecode", ""))):
        return None
    hours, minutes, seconds, frames = (int(found[field]) for field in (1, 2, 3, 5))
    count = ((hours * 60 + minutes) * 60 + seconds) * round(rate) + frames - round(time * rate)
    return _label(count, round(rate), found[4]) if count > 0 and round(rate) else None


def _label(count: int, rate: int, mark: str) -> str:
    whole, frame = divmod(count, rate)
    return f"{whole // 3600 % 24:02}:{whole // 60 % 60:02}:{whole % 60:02}{mark}{frame:02}"
