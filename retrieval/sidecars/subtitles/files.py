"""Read the cues of a subtitle file, or of a track that a video carries."""

import re
from pathlib import Path

from index.records.spans import Span
from index.records.subtitles import SubtitleCue
from retrieval.media.closed_captions import ClosedCaptions
from retrieval.media.embedded import TextTrack
from retrieval.sidecars.find import is_json
from retrieval.sidecars.subtitles.blocks import read_blocks
from retrieval.sidecars.subtitles.cues import tagged_cue
from retrieval.sidecars.subtitles.times import NTSC_PACE, TIME, paced, seconds_of
from retrieval.sidecars.subtitles.ttml import NAMESPACE, read_ttml
from retrieval.sidecars.subtitles.whisper import read_whisper
from retrieval.sidecars.text import Skip, quoted, read_bytes, read_text, skipping

_STL = re.compile(rb"...STL\d\d\.", re.DOTALL)
_ASS_SECTION = re.compile(r"^ *\[(Script Info|Events)\]", re.MULTILINE | re.IGNORECASE)
_ASS_TIME = TIME.replace("[.,]", r"\.")
_ASS_EVENT = re.compile(
    rf"Dialogue:[^,]*, *({_ASS_TIME}) *, *({_ASS_TIME}) *,[^,]*,([^,]*)(?:, *-?\d* *){{3}},[^,]*,(.*)"
)
_SCC_LINE = re.compile(r"(\d\d:\d\d:\d\d)([:;.,])(\d\d)((?:\s+[0-9a-fA-F]{4})*)")
SCC_FRAMES = 30
# In an embedded ASS event, the speaker is the fourth field and the text is the ninth and last.
_NAME_FIELD, _TEXT_FIELD = 3, 8


def read_cues(path: Path, encoding: str | None = None, timecode: str | None = None) -> list[SubtitleCue]:
    """The format is told by the content. An empty file has no cues, nor has XML that is not TTML.

    Faulty cues are skipped, with a notice. `timecode` is that of the video's first frame.
    """
    with skipping(path) as skip:
        if _STL.match(data := read_bytes(path)):
            from retrieval.sidecars.subtitles.stl import read_stl

            return read_stl(data, skip)
        if path.suffix.lower() == ".xml" and not NAMESPACE.search(data.replace(b"\0", b"")):
            return []
        lines = (text := read_text(path, encoding)).split("\n")
        first = text.lstrip()
        if not first:
            return []
        if is_json(path):
            return read_whisper(path, text, skip)
        if first.startswith("<"):
            return paced(*read_ttml(text, skip), timecode)
        if first.startswith("Scenarist_SCC") or path.suffix.lower() == ".scc":
            return paced(*_read_scc(lines, skip), timecode)
        return _read_ass(lines, skip) if _ASS_SECTION.search(text) else read_blocks(lines, skip)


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
            # Nobody can mend a document inside a video, so its faults are not reported.
            cues += read_ttml(text, lambda *_: None)[0]
    return cues


def _read_ass(lines: list[str], skip: Skip) -> list[SubtitleCue]:
    cues = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line.startswith("Dialogue"):
            continue
        if not (event := _ASS_EVENT.fullmatch(line)):
            skip(f"line {number}", f"expected the ten fields of an ASS event, found {quoted(line)}.")
        elif (span := Span(seconds_of(event[1]), seconds_of(event[2]))).seconds < 0:
            skip(f"line {number}", "the end comes before the start.")
        else:
            cues.append(tagged_cue(span, event[4], event[3]))
    return cues


def _read_scc(lines: list[str], skip: Skip) -> tuple[list[SubtitleCue], float]:
    """The cues, and the pace of their timecode. Colons alone mean that it drops no frames."""
    entries = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if entry := _SCC_LINE.fullmatch(line):
            entries.append(entry)
        elif line and not line.startswith("Scenarist_SCC"):
            skip(f"line {number}", f"expected a timecode and caption codes, found {quoted(line)}.")
    captions = ClosedCaptions()
    for entry in sorted(entries, key=lambda entry: (entry[1], entry[3])):
        captions.take_codes(
            bytes.fromhex("".join(entry[4].split())), seconds_of(entry[1]) + int(entry[3]) / SCC_FRAMES
        )
    drops = any(entry[2] != ":" for entry in entries)
    return track_cues(TextTrack("ass", captions.screens())), 1.0 if drops else NTSC_PACE
