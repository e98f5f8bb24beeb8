"""Who speaks when, according to the user's own file."""

import re
from collections.abc import Sequence
from pathlib import Path

from index.errors import RetrieveError
from index.records.evidence import Turn
from index.records.spans import Span, union
from retrieval.names.utterances import find_utterances
from retrieval.sidecars.find import file_key, is_subtitles, rttm_of
from retrieval.sidecars.speakers.rttm import read_rttm
from retrieval.sidecars.speakers.speech import Speech
from retrieval.sidecars.speakers.table import read_speaker_table
from retrieval.sidecars.subtitles.cues import without_repeats
from retrieval.sidecars.subtitles.files import read_cues


def read_speakers(video: Path, speakers: Path | None) -> list[Turn] | None:
    """Labelled turns from `speakers`, or else from STEM.rttm.

    None if there is no such file, or if `speakers` lists several videos and this is not one of them.
    """
    path = speakers or rttm_of(video)
    if path is None:
        return None
    entries = _read(path)
    if len(listed := _listed(entries)) > 1:
        entries = next((listed[key] for key in _keys(video) if key in listed), [])
    if not entries:
        if speakers:
            return read_speakers(video, None)
        raise _not_listed(path, video.name)

    spans: dict[str, list[Span]] = {}
    for entry in sorted(entries, key=lambda entry: (entry.span, entry.label)):
        spans.setdefault(entry.label, []).append(entry.span)
    turns = [Turn(span, label=label) for label in spans for span in union(spans[label])]
    return sorted(turns, key=lambda turn: turn.span)


def videos_covered(speakers: Path, videos: Sequence[Path]) -> list[Path]:
    """Those of the videos that a speaker file is about. A lone video need not be named in it."""
    listed = _listed(_read(speakers))
    if len(videos) == 1 and len(listed) == 1:
        return list(videos)
    if "" in listed:
        raise RetrieveError(f"{speakers}: does not say which video each turn is in. Index one at a time.")
    if covered := [video for video in videos if any(key in listed for key in _keys(video))]:
        return covered
    raise _not_listed(speakers, videos[0].name if len(videos) == 1 else "any of these videos")


def _read(path: Path) -> list[Speech]:
    is_table = path.suffix.lower() in (".csv", ".tsv")
    reader = _read_labelled_cues if is_subtitles(path) else read_speaker_table if is_table else read_rttm
    if entries := [entry for entry in reader(path) if entry.span.seconds > 0]:
        return entries
    raise RetrieveError(f"{path}: says nothing about who speaks when. Fill it in, or index without it.")


def _read_labelled_cues(path: Path) -> list[Speech]:
    """A label holds until the subtitles show another speaker."""
    found, speaker = [], None
    for each in find_utterances(without_repeats(read_cues(path))):
        if each.label:
            speaker = each.label.name or each.label.text
        elif each.changes:
            speaker = None
        if speaker:
            found.append(Speech(each.span, speaker))
    return found


def _listed(entries: list[Speech]) -> dict[str, list[Speech]]:
    by_video: dict[str, list[Speech]] = {}
    for entry in entries:
        by_video.setdefault(_key(re.split(r"[/\\]", entry.video)[-1]), []).append(entry)
    return by_video


def _keys(video: Path) -> tuple[str, ...]:
    """How a speaker file may refer to a video. Diarizers often name the sound that was taken from it."""
    return _key(video.name), _key(video.stem), _key(f"{video.stem}.wav")


def _key(name: str) -> str:
    return file_key(name).replace(" ", "_")


def _not_listed(path: Path, what: str) -> RetrieveError:
    return RetrieveError(f"{path}: has no turns for {what}. Give each turn its video's file name.")
