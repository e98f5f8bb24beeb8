"""SMPTE timecode: the labels that an editor gives to frames."""

import re

from index.records import Video


def source_timecode(video: Video, seconds: float) -> str | None:
    """The label of the frame shown at `seconds`, counted from the video's own start timecode."""
    frames, per_seconds = video.frame_rate
    if not frames:
        return None
    start = video.timecode or "00:00:00:00"
    rate = max(1, round(frames / per_seconds))
    # Drop-frame skips this many labels at the start of each minute but every tenth.
    skipped = rate // 15 if ";" in start and rate % 30 == 0 else 0
    hour, minute, second, frame = map(int, re.split("[:;.]", start))
    minutes = hour * 60 + minute
    count = (minutes * 60 + second) * rate + frame - skipped * (minutes - minutes // 10)
    count += round(seconds * frames / per_seconds)

    tens, rest = divmod(count, 600 * rate - 9 * skipped)
    count += skipped * (9 * tens + max(0, rest - skipped) // (60 * rate - skipped))
    whole, frame = divmod(count, rate)
    return f"{whole // 3600 % 24:02}:{whole // 60 % 60:02}:{whole % 60:02}{';' if skipped else ':'}{frame:02}"
