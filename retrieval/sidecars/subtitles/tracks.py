"""Gather every set of subtitles that a video has, beside it or inside it."""

from collections.abc import Iterable
from pathlib import Path

from index.records.subtitles import SubtitleCue, SubtitleTrack
from retrieval.media.embedded import TextTrack
from retrieval.sidecars.find import is_subtitles, subtitles_of
from retrieval.sidecars.subtitles.cues import without_repeats
from retrieval.sidecars.subtitles.files import read_cues, track_cues


def tracks_beside(video: Path, speakers: Path | None) -> list[SubtitleTrack]:
    """The plainest file name first, or only the subtitles that were given as a speaker file."""
    files = [speakers] if speakers and is_subtitles(speakers) else subtitles_of(video)
    return [as_track(read_cues(path)) for path in sorted(files, key=lambda path: len(path.stem))]


def tracks_inside(embedded: Iterable[TextTrack]) -> list[SubtitleTrack]:
    return [as_track(track_cues(track), track.secondary) for track in embedded]


def as_track(cues: Iterable[SubtitleCue], secondary: bool = False) -> SubtitleTrack:
    return SubtitleTrack(tuple(cue for cue in without_repeats(cues) if cue.lines), secondary)
