"""Tracking and gait on the real rig of four people, from its masks.

python -m benchmarks.rig CORPUS/gait/rig
"""

import csv
import sys
import tempfile
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from retrieval.analysis.gait.rig.hull import Floor
from retrieval.analysis.gait.rig.walkers import follow
from retrieval.analysis.gait.rig.watching import moments, open_rig
from retrieval.sidecars.rigs import read_rig

RATE = 5
# A walker within this many metres of someone's true place is that person.
NEAR = 0.3


def write_rig(source: Path, path: Path, calibrations=(1, 2, 3, 4)) -> Path:
    tables = (
        f"[[camera]]\nmasks = '{source}/mask{n}.mp4'\ncalibration = '{source}/cam{own}.xml'\n"
        for n, own in enumerate(calibrations, 1)
    )
    path.write_text("".join(tables))
    return path


def main(source: Path) -> None:
    truth = defaultdict(dict)
    with (source / "tracks.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            truth[int(row["frame"])][row["person"]] = float(row["x_mm"]) / 1000, float(row["y_mm"]) / 1000
    with tempfile.TemporaryDirectory() as folder:
        rig = read_rig(write_rig(source.absolute(), Path(folder, "rig.toml")))
    began, (cameras, seconds) = time.process_time(), open_rig(rig)
    walkers = list(follow(moments(rig, cameras, lambda _: None), Floor(cameras), None))
    print(f"{(time.process_time() - began) / seconds * 1000:.0f} ms of CPU for a second of video")

    misses, named = [], defaultdict(list)
    for frame, people in truth.items():
        found = [
            (n, p)
            for n, walker in enumerate(walkers)
            for t, p in walker.path.items()
            if round(t * RATE) == frame
        ]
        apart = np.linalg.norm(np.reshape([p for _, p in found], (-1, 1, 2)) - [*people.values()], axis=2)
        for one, other in zip(*linear_sum_assignment(apart), strict=True):
            if apart[one, other] <= NEAR:
                misses.append(apart[one, other])
                named[found[one][0]].append([*people][other])
    swaps = sum(a != b for names in named.values() for a, b in pairwise(names))
    print(
        f"{len(walkers)} walkers; {len(misses)} of {sum(map(len, truth.values()))} places found,",
        f"{sum(len(walker.path) for walker in walkers) - len(misses)} false;",
        f"median error {np.median(misses) * 1000:.0f} mm; {swaps} changes of person",
    )
    windows = [(max(names, key=names.count), s) for n, names in named.items() for s in walkers[n].strides]
    people, vectors = (
        np.array([who for who, _ in windows]),
        np.array([s.embedding.vector for _, s in windows]),
    )
    nearest = (vectors @ vectors.T - 2 * np.eye(len(windows))).argmax(axis=1)
    print(f"Gait: {(people[nearest] != people).sum()} of {len(windows)} windows wrong, leaving one out")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
