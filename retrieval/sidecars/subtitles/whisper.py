"""The JSON that Whisper, WhisperX and whisper.cpp write."""

import json
import re
from pathlib import Path
from typing import Any

from index.errors import RetrieveError
from index.records.spans import Span
from index.records.subtitles import CueLine, SubtitleCue
from retrieval.sidecars.subtitles.cues import tidy, untagged
from retrieval.sidecars.subtitles.times import TIME, seconds_of
from retrieval.sidecars.text import Skip, line_error, quoted


def read_whisper(path: Path, text: str, skip: Skip) -> list[SubtitleCue]:
    """A segment with no words still has a line, for its speaker."""
    try:
        document = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise line_error(path, error.lineno, f"not valid JSON: {error.msg.lower()}.") from error
    except (RecursionError, ValueError) as error:
        raise RetrieveError(f"{path}: this JSON is nested too deeply, or has too long a number.") from error
    segments = (
        document.get("segments", document.get("transcription")) if isinstance(document, dict) else document
    )
    if not isinstance(segments, list):
        raise RetrieveError(f'{path}: has no list of "segments", as Whisper and WhisperX write.')
    cues = []
    for number, segment in enumerate(segments, 1):
        try:
            cues.append(_cue(segment))
        except ValueError as error:
            skip(f"segment {number}", str(error))
    return cues


def _cue(segment: Any) -> SubtitleCue:
    if not isinstance(segment, dict) or not isinstance(stamps := segment.get("timestamps", {}), dict):
        raise ValueError("expected a start, an end and a text.")
    span = Span(
        _seconds(segment.get("start", stamps.get("from"))), _seconds(segment.get("end", stamps.get("to")))
    )
    if span.seconds < 0:
        raise ValueError("the end comes before the start.")
    # An escape can give half a character, which cannot be stored.
    text, speaker = (
        "" if (value := segment.get(key)) is None else str(value).encode(errors="replace").decode()
        for key in ("text", "speaker")
    )
    return SubtitleCue(span, (CueLine(untagged(text), untagged(speaker) or None),))


def _seconds(value: object) -> float:
    time = f"{value:.3f}" if isinstance(value, float) else tidy(str(value))
    if not re.fullmatch(TIME, time):
        raise ValueError(f"{quoted(time)} is not a time.")
    return seconds_of(time)
