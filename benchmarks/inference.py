"""Time association on long recordings, and `relink` on many, both made from one video's stored evidence.

    python -m benchmarks.inference LIBRARY [--hours 1 4 24] [--videos 40]

The library's first video is repeated. Its people change with each repeat, and come back after a few.
"""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from math import ceil
from pathlib import Path

import numpy as np

from benchmarks.timing import retrieve
from index.records.evidence import Evidence
from index.records.spans import Span
from index.storage.serialisation import as_stored
from index.storage.videos import File
from index.upkeep.storing import store
from retrieval import Library
from retrieval.association import associate

CASTS = 4


def moved(evidence: Evidence, repeat: int, cast: int) -> Evidence:
    """The evidence so many lengths later, with other faces, voices and camera views for each cast."""
    seconds, shots = repeat * ceil(evidence.recording.seconds), len(evidence.shots)

    def later(record, **changes):
        return replace(record, span=Span(record.span.start + seconds, record.span.end + seconds), **changes)

    def recast(node):
        return tuple(replace(each, vector=np.roll(each.vector, cast)) for each in node.embeddings)

    def reworded(cue):
        lines = (replace(line, starts=tuple(at + seconds for at in line.starts)) for line in cue.lines)
        return later(cue, lines=tuple(lines))

    return replace(
        evidence,
        recording=replace(evidence.recording, seconds=seconds + evidence.recording.seconds),
        shots=tuple(later(shot, view=shot.view + cast * shots) for shot in evidence.shots),
        tracks=tuple(
            later(each, shot=each.shot + repeat * shots, times=each.times + seconds, embeddings=recast(each))
            for each in evidence.tracks
        ),
        turns=tuple(later(turn, embeddings=recast(turn)) for turn in evidence.turns),
        text=tuple(map(later, evidence.text)),
        subtitles=tuple(replace(each, cues=tuple(map(reworded, each.cues))) for each in evidence.subtitles),
    )


def lengthened(evidence: Evidence, hours: float) -> Evidence:
    parts = [moved(evidence, n, n % CASTS) for n in range(round(hours * 3600 / evidence.recording.seconds))]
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


def time_relinking(evidence: Evidence, videos: int) -> None:
    """The videos are stored with a poorer programme, so the first relink changes all and the second none."""
    with tempfile.TemporaryDirectory() as folder:
        with Library(folder) as library:
            casts = [as_stored(moved(evidence, 0, cast)) for cast in range(CASTS)]
            analyses = [(each, associate(each, without=["lip motion"])) for each in casts]
            for n in range(videos):
                with library._writing(create=True) as db:
                    store(db, File(Path(f"/archive/{n}.ts"), str(n), str(n)), "{}", *analyses[n % CASTS])
        hours = videos * evidence.recording.seconds / 3600
        for changed in ("every", "no"):
            wall, cpu, peak = retrieve(folder, "relink")
            print(
                f"{hours:.0f} h, {changed} video changed: {wall:.0f} s ({cpu:.0f} s of CPU), {peak:.0f} MiB"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("--hours", type=float, nargs="*", default=[1, 4, 24])
    parser.add_argument("--videos", type=int, default=40)
    args = parser.parse_args()
    with Library(args.library) as source:
        seed = source.analysis(source.videos()[0]).evidence
    for length in args.hours:
        with ProcessPoolExecutor(1) as fresh:
            print(fresh.submit(time_association, seed, length).result(), flush=True)
    if args.videos:
        time_relinking(seed, args.videos)
