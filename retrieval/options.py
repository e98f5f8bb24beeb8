"""How a file is to be analysed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Options:
    kit: Literal["auto", "neural", "classic"] = "auto"
    # A folder whose model files are used in place of the hub's. By default, $RETRIEVE_MODELS.
    models: Path | None = None
    diarizer: Literal["builtin", "pyannote"] = "builtin"
    # A local pipeline folder for pyannote.audio, in place of the hub's.
    pipeline: Path | None = None
    # Who speaks when. By default, a speaker file beside the video.
    speakers: Path | None = None
    # Counted from 1. By default, the main programme's track.
    audio_track: int | None = None
    captions: bool = True
    # Cores to use on this one file. By default, all of them.
    threads: int | None = None
