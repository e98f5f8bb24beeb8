"""A player asks for faces every few seconds, and a long video's analysis takes seconds to load."""

from functools import lru_cache
from pathlib import Path
from threading import Lock

from index.records.analysis import Analysis
from retrieval.api import Library, Video

# Requests that come together wait for one load.
_loading = Lock()


def analysis_of(library: Library, video: Video) -> Analysis:
    """It is kept until the library changes."""
    with _loading:
        return _loaded(library.folder, library.state, video.id)


@lru_cache(maxsize=2)
def _loaded(folder: Path, _state: str, video: int) -> Analysis:
    with Library(folder) as library:
        return library.analysis(library.video(video))
