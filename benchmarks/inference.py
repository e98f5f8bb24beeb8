"""Time association on long recordings, and `relink` on many, both made from one video's stored evidence.

    python -m benchmarks.inference LIBRARY [--hours 1 4 24] [--library-hours 20]

The library's first video is repeated. In a long recording its people change with each repeat, and come back
after a few. The library for `relink` has half-hour videos, each with one cast.
"""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from math import ceil
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.timing import retrieve
from index.records.evidence import Evidence
from index.records.spans import Span
from index.storage.serialisation import as_stored
from index.storage.videos import File
from index.upkeep.inferring import finish_relinking
from index.upkeep.storing import store
from retrieval import Library
from retrieval.association import associate

# The casts that take turns in a long recording, and in a library.
CASTS, SERIES = 4, 100


def recast(record, cast: int):
    rolled = (replace(each, vector=np.roll(each.vector, cast)) for each in record.embeddings)
    return replace(record, embeddings=tuple(rolled))


def moved(evidence: Evidence, repeat: int, cast: int) -> Evidence:
    """The evidence so many lengths later, with other faces, voices and camera views for each cast."""
    seconds, shots = repeat * ceil(evidence.recording.seconds), len(evidence.shots)

    def later(record, **changes):
        return replace(record, span=Span(record.span.start + seconds, record.span.end + seconds), **changes)

    def reworded(cue):
        lines = (replace(line, starts=tuple(at + seconds for at in line.starts)) for line in cue.lines)
        return later(cue, lines=tuple(lines))

    return replace(
        evidence,
        recording=replace(evidence.recording, seconds=seconds + evidence.recording.seconds),
        shots=tuple(later(shot, view=shot.view + cast * shots) for shot in evidence.shots),
        tracks=tuple(
            later(recast(each, cast), shot=each.shot + repeat * shots, times=each.times + seconds)
            for each in evidence.tracks
        ),
        turns=tuple(later(recast(turn, cast)) for turn in evidence.turns),
        text=tuple(map(later, evidence.text)),
        subtitles=tuple(replace(each, cues=tuple(map(reworded, each.cues))) for each in evidence.subtitles),
    )


def lengthened(evidence: Evidence, hours: float, casts: int = CASTS) -> Evidence:
    parts = [
        moved(evidence, n, n % casts) for n in range(max(1, round(hours * 3600 / evidence.recording.seconds)))
    ]
    whole = {
        kind: sum((getattr(p, kind) for p in parts), ()) for kind in ("shots", "tracks", "turns", "text")
    }
    subtitles = tuple(
        replace(track, cues=sum((part.subtitles[n].cues for part in parts), ()))
        for n, track in enumerate(evidence.subtitles)
    )
    return as_stored(replace(parts[-1], subtitles=subtitles, **whole))


def time_association(evidence: Evidence, hours: float) -> str:
    long, began = lengthened(evidence, hours), time.process_time()
    figures, took = len(associate(long).figures), time.process_time() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{hours} h, {figures} figures: {took:.0f} s of CPU, {took / hours:.1f} an hour, {peak:.0f} MiB"


def fill(folder: Path, evidence: Evidence, hours: float) -> None:
    """The videos are stored with a poorer programme, so that a relink changes them all."""
    video = lengthened(evidence, 0.5, casts=1)
    poorer = associate(video, without=["lip motion"])
    # One regrouping ends a large batch anyway, so no time is spent on linking each video.
    with Library(folder) as library, patch("index.corrections.replacing.link_figures"):
        for n in range(ceil(hours * 3600 / video.recording.seconds)):
            programme = replace(poorer, figures=tuple(recast(each, n % SERIES) for each in poorer.figures))
            file = File(Path(f"/archive/{n % SERIES}/{n}.ts"), str(n), str(n))
            with library._writing(create=True) as db:
                store(db, file, "{}", moved(video, 0, n % SERIES), programme)
        with library._writing() as db:
            finish_relinking(db)


def time_relinking(folder: Path) -> None:
    for changed in ("every", "no"):
        wall, cpu, peak = retrieve(folder, "relink")
        print(f"{changed} video changed: {wall:.0f} s ({cpu:.0f} s of CPU), {peak:.0f} MiB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("--hours", type=float, nargs="*", default=[1, 4, 24])
    parser.add_argument("--library-hours", type=float, default=20)
    args = parser.parse_args()
    with Library(args.library) as source:
        seed = source.analysis(source.videos()[0]).evidence
    for length in args.hours:
        with ProcessPoolExecutor(1) as fresh:
            print(fresh.submit(time_association, seed, length).result(), flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        fill(Path(scratch), seed, args.library_hours)
        time_relinking(Path(scratch))
