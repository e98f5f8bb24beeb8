"""The methods that write files for other programs."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from index.errors import RetrieveError
from index.query.scope import Scope
from index.records.answers import Failure, Hit, Person, Video
from retrieval.api.searching import Searching
from retrieval.exports import formats
from retrieval.exports.destination import Destinations
from retrieval.exports.editing.clips import Cutting
from retrieval.exports.formats import BASE_URL, VIDEO_SUFFIXES, Progress

_PLAIN_CUT, _EVERYWHERE = Cutting(), Scope()


class Exporting(Searching):
    def export_hits(
        self,
        hits: Sequence[Hit],
        path: Path | str,
        force: bool = False,
        progress: Progress = None,
        cutting: Cutting = _PLAIN_CUT,
    ) -> list[Path]:
        """Write .edl, .otio, .mp4, .html, .json or .csv. Only `force` replaces a file, and never a video.

        Returns the files, which are several if an EDL is too long for one.
        """
        return formats.write_hits(self._db(), hits, Path(path).expanduser(), force, progress, cutting)

    def export_video(
        self,
        video: Video,
        path: Path | str,
        force: bool = False,
        progress: Progress = None,
        base_url: str = BASE_URL,
    ) -> None:
        """Write one of VIDEO_SUFFIXES, by the same rules. A IIIF manifest is to be served at `base_url`."""
        to = Destinations(self._db(), force)
        formats.write_video(to, self.analysis(video), Path(path).expanduser(), progress, base_url)

    def export_videos(
        self,
        videos: Sequence[Video],
        folder: Path | str,
        suffix: str,
        force: bool = False,
        progress: Progress = None,
        base_url: str = BASE_URL,
    ) -> tuple[dict[Video, Path], list[Failure]]:
        """A file for each video, named as it is. One that can't be written does not stop the others."""
        folder, suffix = Path(folder).expanduser(), f".{suffix.lstrip('.').lower()}"
        if suffix not in VIDEO_SUFFIXES:
            raise RetrieveError(f"{suffix[1:]}: no such format. Choose from {' '.join(VIDEO_SUFFIXES)}")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise RetrieveError(f"{folder}: cannot be made a folder: {error.strerror}.") from error
        # In the whole library, so that a video's file has the same name whichever others are exported.
        stems = Counter(video.path.stem.casefold() for video in self.videos())
        to, written, failures = Destinations(self._db(), force), {}, []
        for number, video in enumerate(own := list(dict.fromkeys(videos)), 1):
            mark = f"-{video.content[:8]}" if stems[video.path.stem.casefold()] > 1 else ""
            path = folder / f"{video.path.stem}{mark}{suffix}"
            try:
                formats.write_video(to, self.analysis(video), path, None, base_url)
                written[video] = path
            except RetrieveError as error:
                failures.append(Failure(video.path, str(error)))
            if progress:
                progress(number / len(own))
        return written, failures

    def export_people(
        self, people: Sequence[Person], path: Path | str, force: bool = False, scope: Scope = _EVERYWHERE
    ) -> None:
        """Write an .html sheet of their portraits, with where to see them within the scope."""
        formats.write_people(
            self._db(), people, self.sightings(people, scope), Path(path).expanduser(), force
        )
