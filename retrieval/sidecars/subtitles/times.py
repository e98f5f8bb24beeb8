"""Times as subtitle tools write them, and timecode that runs slower than the clock."""

import re
from dataclasses import replace

from index.records.spans import Span
from index.records.subtitles import SubtitleCue

# Hours and fractions may be left out, and nothing need be padded. Some write a colon before the fraction.
TIME = r"-?(?:\d{1,4}: ?){0,2}\d{1,6}(?:[.,]\d{1,20}|(?<=\d\d:\d\d:\d\d)[:;]\d{2,3})?"
# A file that counts frames does not say how many to a second. Taking this is at most 0.2 s off.
USUAL_FRAMES = 25
# A second of non-drop timecode lasts this long at 23.976, 29.97 and 59.94 frames a second.
NTSC_PACE = 1001 / 1000
# A programme's first words may come this long before the hour at which it officially starts.
LEAD_IN_SECONDS = 120


def seconds_of(time: str) -> float:
    """Read a `TIME`. One before the start is the start."""
    fields = re.split("[:;]", time.replace(",", "."))
    last = fields.pop() if len(fields) == 4 else "0"
    whole = sum(float(field) * 60**place for place, field in enumerate(reversed(fields)))
    return 0.0 if time.startswith("-") else round(whole + int(last) / (1000 if last[2:] else USUAL_FRAMES), 3)


def paced(cues: list[SubtitleCue], pace: float, timecode: str | None) -> list[SubtitleCue]:
    """Stretch times that are timecode. The video's start stays where it is, be that 10:00:00."""
    if pace == 1 or not cues:
        return cues
    # The very first cue may be a tape's label at 00:00:00.
    early = sorted(cue.span.start for cue in cues)[:2][-1] + LEAD_IN_SECONDS
    start = seconds_of(timecode[:8]) if timecode else None
    origin = start if start is not None and early - 3600 < start <= early else early // 3600 * 3600

    def stretched(time: float) -> float:
        return time + max(0.0, time - origin) * (pace - 1)

    return [replace(cue, span=Span(stretched(cue.span.start), stretched(cue.span.end))) for cue in cues]
