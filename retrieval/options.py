"""How a file is to be analysed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Options:
    kit: Literal["auto", "neural", "classic"] = "auto"
    # A folder whose model files are used in place of the hub's. By default, $RETRIEVE_MODELS.
    models: Path | None = None
    # By default, the one that the video was indexed with before, or else the built-in one.
    diarizer: Literal["builtin", "pyannote"] | None = None
    # A local pipeline folder for pyannote.audio, in place of the hub's.
    pipeline: Path | None = None
    # Who speaks when. By default, a speaker file beside the video.
    speakers: Path | None = None
    # Counted from 1. By default, the main programme's track.
    audio_track: int | None = None
    captions: bool = True
    # Cores to use on this one file. By default, all of them.
    threads: int | None = None
    # A folder in which subtitles and speaker files are looked for, as well as beside the video.
    sidecars: Path | None = None
    # The code page of text files that are not Unicode. By default, it is told from their words.
    encoding: str | None = None
    # Whether to recognise speech. By default it is, unless $RETRIEVE_TRANSCRIBE is 0.
    transcribe: bool | None = None
    # A Whisper model's name or folder. By default, "base".
    speech_model: str | None = None
    # The language spoken, as a code such as "en". By default it is detected.
    language: str | None = None
    # Other files with the same content, whose sidecars count too. A batch fills this in.
    copies: tuple[Path, ...] = ()
    # Whether to find walkers and describe their gait.
    gait: bool = False
    # A rig file, whose cameras are indexed as one recording.
    rig: Path | None = None
