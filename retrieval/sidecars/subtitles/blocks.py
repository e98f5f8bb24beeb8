"""SubRip, WebVTT and SubViewer: a line of times, then text.

Subtitle libraries pass over what they cannot read without saying so, and lose WebVTT's speakers.
"""

import re
from itertools import dropwhile, takewhile

from index.records.spans import Span
from index.records.subtitles import SubtitleCue
from retrieval.sidecars.subtitles.cues import tagged_cue
from retrieval.sidecars.subtitles.times import TIME, seconds_of
from retrieval.sidecars.text import Skip, quoted

_ARROW = r"(?:[-–—]+ ?(?:>|&gt;)|→)"
_TIMING = re.compile(rf"({TIME})\s*{_ARROW}\s*({TIME})(?:\s.*)?|(\d+:\d\d:\d\d\.\d+),(\d+:\d\d:\d\d\.\d+)")
# Speech may hold "10 -> 20", but not with minutes or decimals on both sides.
_CLOCK = re.compile(r"\d[:.,]\d")
_MEANT_AS_TIMING = re.compile(r"\d[\d:.,]{4}\S*\s*-+>|.{0,40}--> *\d+:\d|\d+:\d\d:\d\d[.,]\d+\W+\d+:\d\d")
_NOT_A_CUE = re.compile(r"(NOTE|STYLE|REGION)(\s|$)")


def read_blocks(written: list[str], skip: Skip) -> list[SubtitleCue]:
    lines = [line.strip() for line in written]
    is_vtt = next(filter(None, lines), "").startswith("WEBVTT")
    heads = [n for n in range(len(lines)) if _heads_cue(lines, n, is_vtt)]
    numbered = bool(heads) and any(line.isdigit() for line in lines[: heads[0]])
    cues = []
    for head, following in zip(heads, [*heads[1:], None], strict=False):
        body = written[head + 1 : following]
        if following is not None:
            body = _less_identifier(body, is_vtt, numbered)
        if not (timing := _TIMING.fullmatch(lines[head])):
            example = "00:01:02,500 --> 00:01:04,000".replace(",", "." if is_vtt else ",")
            skip(f"line {head + 1}", f"expected times such as '{example}', found {quoted(lines[head])}.")
        elif (span := Span(*map(seconds_of, filter(None, timing.groups())))).seconds < 0:
            skip(f"line {head + 1}", "the end comes before the start.")
        else:
            cues.append(tagged_cue(span, "\n".join(_payload(body) if is_vtt else body)))
    if not heads and not is_vtt:
        skip("line 1", f"expected subtitles with times, found {quoted(next(filter(None, lines)))}.")
    return cues


def _heads_cue(lines: list[str], n: int, is_vtt: bool) -> bool:
    """Whether the line gives a cue's times, or stands where they should."""
    if _MEANT_AS_TIMING.match(line := lines[n]) or (
        _TIMING.fullmatch(line) and len(_CLOCK.findall(line)) > 1
    ):
        return True
    after_count = not is_vtt and n > 1 and lines[n - 1].isdigit() and not lines[n - 2]
    return after_count and bool(line)


def _less_identifier(body: list[str], is_vtt: bool, numbered: bool) -> list[str]:
    """Without the number or name of the next cue."""
    filled = [n for n, line in enumerate(body) if line.strip()]
    if not filled:
        return body
    last = filled[-1]
    adjoins, apart = last == len(body) - 1, last > 0 and not body[last - 1].strip()
    if body[last].strip().isdigit():
        is_next = (adjoins and (apart or numbered)) or (numbered and apart and len(filled) > 1)
    else:
        is_next = is_vtt and adjoins and apart
    return body[:last] if is_next else body


def _payload(body: list[str]) -> list[str]:
    """WebVTT's text runs to an empty line. A line of spaces ends it only if a note or a style follows."""
    notes = (n for n in range(1, len(body)) if _NOT_A_CUE.match(body[n]) and not body[n - 1].strip())
    return list(takewhile(bool, dropwhile(lambda line: not line, body[: next(notes, None)])))
