"""The methods that write files for other programs."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from index.records.answers import (
    Hit,
    Video,
)
from retrieval.api.searching import Searching
from retrieval.exports.formats import Progress, write_hits, write_video

if TYPE_CHECKING:
    pass


class Exporting(Searching):
    def export_hits(
        self, hits: Sequence[Hit], path: Path | str, force: bool = False, progress: Progress = None
    ) -> None:
        """Write .edl, .otio, .mp4, .html, .json or .csv. Only `force` replaces a file, and never a video."""
        write_hits(self._db(), hits, Path(path).expanduser(), force, progress)

    def export_video(
        self, video: Video, path: Path | str, force: bool = False, progress: Progress = None
    ) -> None:
        """Write .rttm, .vtt, .eaf, .json or .mp4, by the same rules."""
        write_video(self._db(), self.analysis(video), Path(path).expanduser(), force, progress)
