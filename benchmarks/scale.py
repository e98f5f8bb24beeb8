"""Time whole commands on a large synthetic library.

    python -m benchmarks.scale HOURS FOLDER VIDEO PHOTO [--runs N]

The library is made in FOLDER on the first run and kept. The three people longest in VIDEO become its anchors,
so adding VIDEO has to link to the largest people there are. PHOTO becomes its most frequent guest.
"""

import argparse
import os
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import faiss
import numpy as np

from benchmarks import synthetic_library as synthetic
from benchmarks.timing import Usage, retrieve
from index.experts.calibration import EXPERTS
from index.storage import vectors
from index.storage.connecting import connect
from index.storage.videos import absolute
from retrieval import Library, Options
from retrieval.batch.recipe import stamp_of, write_recipe
from retrieval.enrolment.examples import describe_photo

GUEST = synthetic.ANCHORS + 1
NEAREST, QUERIES = 10, 500


def make(folder: Path, hours: int, video: Path, photo: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        (outcome,) = library.index([video])
        assert outcome.video, outcome.reason
        analysis = library.analysis(outcome.video)
    figures = sorted(analysis.programme.figures, key=lambda f: -len(f.appearances))
    anchors = enumerate(figures[: synthetic.ANCHORS], 1)
    stars = {
        n: synthetic.Star(figure.naming and figure.naming.name, figure.embeddings) for n, figure in anchors
    }
    stars[GUEST] = synthetic.Star(None, [describe_photo(photo, Options())])
    with closing(connect(folder, create=True)) as db:
        portraits = [figure.portrait for figure in figures if figure.portrait]
        synthetic.fill(db, hours, stars, [shot.thumbnail for shot in analysis.evidence.shots], portraits)


def report(what: str, runs: list[Usage]) -> None:
    wall, cpu, memory = map(statistics.median, zip(*runs, strict=True))
    print(f"{what}: {wall:.2f} s ({cpu:.2f} s of CPU), {memory:.0f} MiB", flush=True)


def time_commands(folder: Path, video: Path, photo: Path, runs: int) -> None:
    with Library(folder) as library:
        anchor, guest = library.person("p1").name, library.people(named=True, offset=200, limit=1)[0].name
    first = ("query", anchor, "--limit", 100)
    for words in (
        ("query", guest),
        first,
        (*first, "--role", "offscreen"),
        (*first, "--channel", "Channel 3", "--from", 2019, "--to", 2019, "--sort", "date"),
        (*first, "--with", guest),
        ("query", "--face", photo, "--limit", 100),
        ("people", "--limit", 100),
        ("query", "--says", "the miners' strike"),
        ("query", "--says", "cost of living", "--limit", 100),
        ("query", "--says", "good evening", "--limit", 100),
        ("query", "--says", "good evening", "--limit", 100, "--sort", "date"),
        ("query", guest, "--says", "government"),
        ("query", "--shows", "cost of living"),
        ("report", "--by", "person,channel,month"),
        ("report", "--by", "person,channel,month", "--min-score", 0.8),
        ("report", "--by", "person,channel,month", "--from", 2019, "--to", 2019, "--json"),
        ("report", "--by", "person,channel,month", "--json"),
        ("report", "--by", "person", "--csv"),
        ("report", "--by", "genre,year", "--json"),
    ):
        report(" ".join(map(str, words)), [retrieve(folder, *words) for _ in range(runs)])
    empty, full = [], []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as scratch:
            empty.append(retrieve(scratch, "index", video))
        full.append(retrieve(folder, "index", video))
        retrieve(folder, "remove", video)
    report("index, in an empty library", empty)
    report("index", full)


def time_recheck(folder: Path) -> None:
    """Give every video a stand-in file that looks unchanged, and index them all again."""
    with tempfile.TemporaryDirectory() as archive, closing(connect(folder, create=False)) as db:
        with db.writing():
            for video in db.column("SELECT id FROM videos"):
                path = absolute(Path(archive, f"{video % 20}", f"news_{video:05}.mxf"))
                path.parent.mkdir(exist_ok=True)
                path.write_text(str(video))
                recipe = write_recipe(Path("/no/sidecars"), Options())
                db.run("UPDATE videos SET path = ?, recipe = ? WHERE id = ?", bytes(path), recipe, video)
                db.run(
                    "UPDATE files SET path = ?, stamp = ? WHERE video = ?",
                    bytes(path),
                    stamp_of(path)[1],
                    video,
                )
        for each in Path(archive).iterdir():
            os.utime(each, (0, 0))  # A folder that has only just changed is listed again for every file.
        report("index, when nothing has changed", [retrieve(folder, "index", archive)])


def measure_recall(folder: Path, hours: int) -> None:
    """Search for new samples of people in the library, exactly and as linking does."""
    chance = np.random.default_rng(1)
    with closing(connect(folder, create=False)) as db:
        for expert, (*_, same) in synthetic.EXPERTS.items():
            cores = synthetic.cores_of(expert, hours * synthetic.PEOPLE_PER_HOUR)
            queries = synthetic.blend(chance.choice(cores[GUEST + 1 :], QUERIES), same, chance)
            rows = db.rows(
                "SELECT figure, person, vector FROM vectors JOIN figures f ON f.id = figure WHERE expert = ?",
                expert,
            )
            stored = vectors.unpack(b"".join(row["vector"] for row in rows)).reshape(len(rows), -1)
            similarities, nearest = faiss.knn(queries, stored, NEAREST, faiss.METRIC_INNER_PRODUCT)
            found = vectors.similar_figures(db, expert, queries)
            exact = [
                rows[n]["figure"] in found[query]
                for (query, rank), n in np.ndenumerate(nearest)
                if similarities[query, rank] >= EXPERTS[expert].faintest
            ]
            print(f"{expert}: {len(rows):,} vectors; found {np.mean(exact):.2%} of {len(exact)} neighbours")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("hours", type=int)
    for name in ("folder", "video", "photo"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--runs", type=int, default=5, help="0 times nothing")
    args = parser.parse_args()
    if not args.folder.exists():
        began = time.process_time()
        make(args.folder, args.hours, args.video, args.photo)
        print(f"made in {time.process_time() - began:.0f} s of CPU")
    size = sum(file.stat().st_size for file in args.folder.iterdir())
    print(f"{size / 1e6:.0f} MB on disk, {size / args.hours / 1e3:.0f} kB an hour")
    measure_recall(args.folder, args.hours)
    if args.runs:
        time_commands(args.folder, args.video, args.photo, args.runs)
        time_recheck(args.folder)
