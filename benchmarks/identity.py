"""Measure wrong merges and splits on real faces or voices.

    python -m benchmarks.identity FOLDER [--orders N]

FOLDER holds a folder of photos or of voice clips for each person. Each file goes into a new library, one at
a time and with no name, as if it were a video of that person alone. "Together" is the share of files that end
up in their person's largest group.
"""

import argparse
import random
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

from index.identity.linking import regroup
from index.records.answers import Role
from index.records.evidence import Embedding, Evidence, Recording, Shot
from index.records.programme import Appearance, Figure, Programme
from index.records.spans import Span
from index.storage.connecting import connect
from index.storage.database import Database
from index.storage.videos import File, as_path
from index.upkeep.storing import store
from retrieval.enrolment.cast import describe_cast
from retrieval.options import Options


def describe(folder: Path, options: Options) -> dict[Path, Embedding]:
    files = sorted(folder.glob("*/*"))
    described, _ = describe_cast({str(path): [path] for path in files}, options)
    embeddings = {Path(path): embedding for path, (embedding,) in described.items()}
    print(
        f"{len(embeddings)} of {len(files)} files are usable, of {len({p.parent for p in embeddings})} people"
    )
    return embeddings


def add(db: Database, path: Path, embedding: Embedding) -> None:
    span = Span(0, 1)
    evidence = Evidence(Recording(1), "neural", (Shot(span, 0),))
    figure = Figure((Appearance(0, span, Role.OFFSCREEN, 1, None, ()),), (), (), (embedding,))
    with db.writing():
        store(db, File(path, "", path.name), "", evidence, Programme((figure,)))


def judge(db: Database) -> str:
    groups: dict[int, Counter[Path]] = defaultdict(Counter)
    for person, path in db.rows("SELECT person, path FROM figures JOIN videos ON videos.id = video"):
        groups[person][as_path(path).parent] += 1
    largest: Counter[Path] = Counter()
    for group in groups.values():
        largest |= group
    together = largest.total() / sum(group.total() for group in groups.values())
    return f"{sum(len(group) > 1 for group in groups.values())} wrong merges, {together:.1%} together"


def measure(embeddings: dict[Path, Embedding], orders: int) -> None:
    for seed in range(orders):
        with tempfile.TemporaryDirectory() as folder, closing(connect(Path(folder), create=True)) as db:
            for path in random.Random(seed).sample(sorted(embeddings), len(embeddings)):
                add(db, path, embeddings[path])
            provisional = judge(db)
            with db.writing():
                regroup(db)
            print(f"order {seed}: {provisional}; after relink: {judge(db)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--orders", type=int, default=3)
    arguments = parser.parse_args()
    measure(describe(arguments.folder, Options()), arguments.orders)
