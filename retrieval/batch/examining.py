"""The work that is done for each file, on this machine or another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from retrieval.options import Options

if TYPE_CHECKING:
    from index.records.evidence import Evidence
    from index.records.programme import Programme
    from index.records.subtitles import SubtitleTrack

    Analysis = tuple[Evidence, Programme]
    Examiner = Callable[[Path, Options, Callable[[float], None]], Analysis]


def examine(
    path: Path, options: Options, progress: Callable[[float], None], heard: Sequence[SubtitleTrack] = ()
) -> Analysis:
    """`heard` is what an earlier analysis recognised, if this one is not to listen."""
    # Imported here, to keep the models out of the process that writes the library.
    from index.storage.serialisation import as_stored
    from retrieval.analysis.pipeline import analyse
    from retrieval.association import associate

    evidence = analyse(path, options, progress)
    evidence = as_stored(replace(evidence, subtitles=(*evidence.subtitles, *heard)))
    return evidence, associate(evidence)


def examine_keeping(
    examiner: Examiner, earlier: Evidence, path: Path, options: Options, progress: Callable[[float], None]
) -> Analysis:
    """Keep the subtitles and labelled turns of an earlier analysis, whose sidecars were left behind."""
    from retrieval.association import associate

    evidence = examiner(path, options, progress)[0]
    written = (track for track in earlier.subtitles if not track.recogniser)
    evidence = replace(evidence, subtitles=tuple(dict.fromkeys((*evidence.subtitles, *written))))
    if any(turn.label for turn in earlier.turns) and not any(turn.label for turn in evidence.turns):
        evidence = replace(evidence, turns=earlier.turns)
    return evidence, associate(evidence)
