"""Who speaks when, according to the user's own file."""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from index.errors import RetrieveError
from index.records.evidence import Turn
from index.records.spans import Span, union
from retrieval.media.suffixes import MEDIA_SUFFIXES
from retrieval.names.utterances import find_utterances
from retrieval.options import Options
from retrieval.sidecars.find import file_key, is_json, is_subtitles, rttm_of
from retrieval.sidecars.references import match_files
from retrieval.sidecars.speakers.rttm import read_rttm
from retrieval.sidecars.speakers.speech import Speech
from retrieval.sidecars.speakers.table import TABLE_SUFFIXES, read_speaker_table
from retrieval.sidecars.subtitles.cues import without_repeats
from retrieval.sidecars.subtitles.files import read_cues
from retrieval.sidecars.text import optional, quoted, skipping

_log = logging.getLogger(__name__)

# What diarizers write when they were given samples, not a file.
_NO_NAME = re.compile(r"|<NA>|waveform|audio|stream|file|input", re.IGNORECASE)


def given_turns(video: Path, options: Options, timecode: str | None = None) -> list[Turn] | None:
    """Labelled turns from the given speaker file, or else from STEM.rttm, if either lists the video."""
    files, entries = (video, *options.copies), []
    if path := options.speakers:
        entries = _of(files, path, _read(path, options.encoding, timecode))
    if not entries and (path := rttm_of(video, options)):
        with optional(), skipping(path) as skip:
            entries = _of(files, path, read_rttm(path, options.encoding, skip))
    spans: dict[str, list[Span]] = {}
    for entry in sorted(entries, key=lambda entry: (entry.span, entry.label)):
        spans.setdefault(entry.label, []).append(entry.span)
    turns = [Turn(span, label=label) for label in spans for span in union(spans[label]) if span.seconds > 0]
    return sorted(turns, key=lambda turn: turn.span) or None


def videos_covered(
    speakers: Path,
    videos: Sequence[Path],
    encoding: str | None = None,
    others: Iterable[Path] = (),
    content: Callable[[Path], str] = str,
) -> list[Path]:
    """Those of the videos that a speaker file is about. It may mean one of the `others` instead."""
    listed = list(dict.fromkeys(entry.video for entry in _read(speakers, encoding)))
    matched = match_files(speakers, listed, {*videos, *others}, content, _names)
    if covered := [video for video in videos if video in matched]:
        return covered
    if len(videos) == 1 and not matched and _is_all_about(videos[0], speakers, listed):
        return list(videos)
    if all(map(_NO_NAME.fullmatch, listed)):
        raise RetrieveError(f"{speakers}: does not say which video each turn is in. Index one at a time.")
    raise RetrieveError(
        _not_listed(speakers, str(videos[0]) if len(videos) == 1 else "any of these videos", listed)
    )


def _of(files: Sequence[Path], path: Path, entries: list[Speech]) -> list[Speech]:
    """The entries for a video, which is known by any of these files."""
    listed = list(dict.fromkeys(entry.video for entry in entries))
    for file in files:
        if own := match_files(path, listed, [file], names=_names).get(file):
            return [entry for entry in entries if entry.video in own]
    if any(_is_all_about(file, path, listed) for file in files):
        return entries
    _log.warning("%s", _not_listed(path, str(files[0]), listed))
    return []


def _is_all_about(video: Path, speakers: Path, listed: list[str]) -> bool:
    """Whether a file names no video, or has been renamed along with this one."""
    if len(listed) != 1 or _NO_NAME.fullmatch(name := listed[0]):
        return len(listed) == 1
    if re.search(r"[\\/]", name) or file_key(speakers.stem) not in map(file_key, _names(video)):
        return False
    neighbours = (path for path in video.parent.glob("*") if path.suffix.lower() in MEDIA_SUFFIXES)
    return not match_files(speakers, listed, neighbours, names=_names)


def _names(video: Path) -> tuple[str, ...]:
    """How a speaker file may refer to a video. Diarizers often name the sound that was taken from it."""
    return video.name, video.stem, *(video.stem + suffix for suffix in (".wav", ".flac", ".mp3"))


def _not_listed(path: Path, what: str, listed: list[str]) -> str:
    instead = f", but for {quoted(listed[0])}{' and others' * (len(listed) > 1)}" if listed else ""
    return f"{path}: has no turns for {what}{instead}. Give each turn its video's file name."


def _read(path: Path, encoding: str | None, timecode: str | None = None) -> list[Speech]:
    if is_subtitles(path):
        entries = _read_labelled_cues(path, encoding, timecode)
    elif is_json(path):
        cues = read_cues(path, encoding)
        entries = [Speech(cue.span, line.voice) for cue in cues for line in cue.lines if line.voice]
    else:
        entries = (read_speaker_table if path.suffix.lower() in TABLE_SUFFIXES else read_rttm)(path, encoding)
    if entries := [entry for entry in entries if entry.span.seconds > 0]:
        return entries
    raise RetrieveError(f"{path}: says nothing about who speaks when. Fill it in, or index without it.")


def _read_labelled_cues(path: Path, encoding: str | None, timecode: str | None) -> list[Speech]:
    """A label holds until the subtitles show another speaker."""
    found, speaker = [], None
    for each in find_utterances(without_repeats(read_cues(path, encoding, timecode))):
        if each.label:
            speaker = each.label.name or each.label.text
        elif each.changes:
            speaker = None
        if speaker:
            found.append(Speech(each.span, speaker))
    return found
