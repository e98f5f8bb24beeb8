"""SMPTE timecode: the labels that an editor gives to frames."""

import re

from index.records.answers import Video


def clock(seconds: float) -> str:
    """The time as a player shows it."""
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes // 60}:{minutes % 60:02}:{tenths / 10:04.1f}"


def source_timecode(video: Video, seconds: float) -> str | None:
    """The label of the frame shown at `seconds`, counted from the video's own start timecode."""
    frames, per_seconds = video.frame_rate
    if not frames:
        return None
    rate, skipped = _counting(video)
    count = start_frame(video) + round(seconds * frames / per_seconds)
    tens, rest = divmod(count, 600 * rate - 9 * skipped)
    count += skipped * (9 * tens + max(0, rest - skipped) // (60 * rate - skipped))
    whole, frame = divmod(count, rate)
    return f"{whole // 3600 % 24:02}:{whole // 60 % 60:02}:{whole % 60:02}{';' if skipped else ':'}{frame:02}"


def start_frame(video: Video) -> int:
    """How many frames after 00:00:00:00 the video begins."""
    rate, skipped = _counting(video)
    hour, minute, second, frame = map(int, re.split("[:;.]", video.timecode or "00:00:00:00"))
    minutes = hour * 60 + minute
    return (minutes * 60 + second) * rate + frame - skipped * (minutes - minutes // 10)


def _counting(video: Video) -> tuple[int, int]:
    """Labels in a second, and how many drop-frame skips at the start of each minute but every tenth."""
    rate = max(1, round(video.frame_rate[0] / video.frame_rate[1]))
    return rate, rate // 15 if ";" in (video.timecode or "") and rate % 30 == 0 else 0
