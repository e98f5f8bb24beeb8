"""Gather every set of subtitles that a video has, beside it or inside it."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from index.records.subtitles import SubtitleCue, SubtitleTrack
from retrieval.media.embedded import TextTrack
from retrieval.options import Options
from retrieval.sidecars.find import is_json, is_subtitles, subtitles_of
from retrieval.sidecars.subtitles.cues import without_repeats
from retrieval.sidecars.subtitles.files import read_cues, track_cues
from retrieval.sidecars.text import optional


def sidecar_tracks(video: Path, options: Options, timecode: str | None = None) -> list[SubtitleTrack]:
    """The plainest file name first, or only the subtitles that were given as a speaker file."""
    files, given = subtitles_of(video, options), options.speakers
    if given and (is_subtitles(given) or is_json(given)):
        files = [given, *(files if is_json(given) else ())]
    tracks = []
    for path in sorted(dict.fromkeys(files), key=lambda path: (path != given, is_json(path), len(path.stem))):
        with optional():
            cues = read_cues(path, options.encoding, timecode)
            track = as_track(cues, secondary=".forced." in path.name.lower())
            # A recogniser's times are right. Its speakers' names need the fitting that subtitles get.
            aligned = is_json(path) and not any(line.voice for cue in cues for line in cue.lines)
            tracks.append(replace(track, aligned=aligned))
    return list(dict.fromkeys(tracks))


def tracks_inside(embedded: Iterable[TextTrack]) -> list[SubtitleTrack]:
    return [as_track(track_cues(track), track.secondary) for track in embedded]


def as_track(cues: Iterable[SubtitleCue], secondary: bool = False) -> SubtitleTrack:
    return SubtitleTrack(tuple(cue for cue in without_repeats(cues) if cue.lines), secondary)
