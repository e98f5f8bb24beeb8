"""Read the cues of a subtitle file, or of a track that a video carries."""

import re
from contextlib import suppress
from pathlib import Path

from pysubs2 import SSAFile

from index.records.spans import Span
from index.records.subtitles import SubtitleCue
from retrieval.media.closed_captions import ClosedCaptions
from retrieval.media.embedded import TextTrack
from retrieval.sidecars.subtitles.cues import tagged_cue
from retrieval.sidecars.subtitles.ttml import NAMESPACE, TtmlError, read_ttml
from retrieval.sidecars.text import line_error, quoted, read_text

# The parsers pass over what they cannot read, so each line that carries a time is checked first.
_TIMING = {
    "srt": re.compile(r"\d?\d:\d?\d:\d?\d[.,]\d{1,3}\s*-+>\s*\d?\d:\d?\d:\d?\d[.,]\d{1,3}(\s.*)?"),
    "vtt": re.compile(r"(\d{1,4}:)?\d\d:\d\d\.\d{3}\s*-->\s*(\d{1,4}:)?\d\d:\d\d\.\d{3}(\s.*)?"),
}
_MEANT_AS_TIMING = re.compile(r"[\d:.,]{5}\S*\s*-+>|.*--> *\d+:\d|\d+:\d\d:\d\d[.,]\d+\W+\d+:\d\d")
_ASS_EVENT = re.compile(r"Dialogue:[^,]*(, *\d?\d:\d\d:\d\d\.\d{1,3} *){2}(,[^,]*){2}(, *\d+){3},[^,]*,.*")
_SCC_LINE = re.compile(r"Scenarist_SCC.*|\d\d:\d\d:\d\d[:;]\d\d(\s+[0-9a-fA-F]{4})+")
# In an embedded ASS event, the speaker is the fourth field and the text is the ninth and last.
_NAME_FIELD, _TEXT_FIELD = 3, 8


def read_cues(path: Path) -> list[SubtitleCue]:
    """The format is told by the content. An empty file has no cues, nor has XML that is not TTML."""
    text = read_text(path)
    lines = [line.strip() for line in text.split("\n")]
    first = next(filter(None, lines), "")
    if not first or (path.suffix.lower() == ".xml" and not NAMESPACE.search(text)):
        return []
    if first.startswith("<"):
        try:
            return read_ttml(text)
        except TtmlError as error:
            raise line_error(path, error.line, str(error)) from error
    if first.startswith("Scenarist_SCC"):
        return _read_scc(path, lines)
    if first.startswith("["):
        return _read_ass(path, lines)
    return _read_blocks(path, lines, "vtt" if first.startswith("WEBVTT") else "srt")


def track_cues(track: TextTrack) -> list[SubtitleCue]:
    cues = []
    for span, text in track.entries:
        if track.markup == "tags":
            cues.append(tagged_cue(span, text))
        elif track.markup == "ass":
            fields = text.split(",", _TEXT_FIELD)
            if len(fields) > _TEXT_FIELD:
                cues.append(tagged_cue(span, fields[_TEXT_FIELD], fields[_NAME_FIELD]))
        else:
            # Nobody can mend a document inside a video, so a damaged one is passed over.
            with suppress(TtmlError):
                cues += read_ttml(text)
    return cues


def _read_blocks(path: Path, lines: list[str], form: str) -> list[SubtitleCue]:
    """SRT and WebVTT: a line of times, then text up to a blank line."""
    kept: list[str] = []
    numbers = []
    inside = False
    for number, line in enumerate(lines, 1):
        after_count = form == "srt" and number > 2 and lines[number - 2].isdigit() and not lines[number - 3]
        if _TIMING[form].fullmatch(line):
            numbers.append(number)
            inside = True
        elif _MEANT_AS_TIMING.match(line) or (after_count and line):
            example = "00:01:02,500 --> 00:01:04,000".replace(",", "." if form == "vtt" else ",")
            raise line_error(path, number, f"expected times such as '{example}', found {quoted(line)}.")
        elif not line and form == "vtt":
            # The parser would take notes, styles and the names of cues for text.
            inside = False
        if inside:
            kept.append(line)
    if not numbers and form == "srt":
        number, line = next((number, line) for number, line in enumerate(lines, 1) if line)
        raise line_error(path, number, f"expected subtitles with times, found {quoted(line)}.")
    events = SSAFile.from_string("\n".join(kept), form, keep_html_tags=True)
    return _cues(path, events, numbers)


def _read_ass(path: Path, lines: list[str]) -> list[SubtitleCue]:
    dialogue = {number: line for number, line in enumerate(lines, 1) if line.startswith("Dialogue")}
    for number, line in dialogue.items():
        if not _ASS_EVENT.fullmatch(line):
            raise line_error(path, number, f"expected the ten fields of an ASS event, found {quoted(line)}.")
    form = "ssa" if any("Marked=" in line.partition(",")[0] for line in dialogue.values()) else "ass"
    return _cues(path, SSAFile.from_string("\n".join(dialogue.values()), form), list(dialogue))


def _read_scc(path: Path, lines: list[str]) -> list[SubtitleCue]:
    for number, line in enumerate(lines, 1):
        if line and not _SCC_LINE.fullmatch(line):
            raise line_error(path, number, f"expected a timecode and caption codes, found {quoted(line)}.")
    # FFmpeg wants one tab after the timecode.
    text = "".join(re.sub(r"(?<=[:;]\d\d)\s+", "\t", line) + "\n\n" for line in lines if line)
    return track_cues(TextTrack("ass", ClosedCaptions.from_scc(text).screens()))


def _cues(path: Path, events: SSAFile, numbers: list[int]) -> list[SubtitleCue]:
    """`numbers` are the lines on which the events' times stand."""
    for event, number in zip(events, numbers, strict=False):
        if event.end < event.start:
            raise line_error(path, number, "the end comes before the start.")
    return [
        tagged_cue(Span(event.start / 1000, event.end / 1000), event.text, event.name)
        for event in events
        if not event.is_drawing
    ]
