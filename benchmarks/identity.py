"""Measure wrong merges and splits on real faces and voices, and estimate wrong merges in a large library.

    python -m benchmarks.identity CORPUS [--one-at-a-time]

Each photo or clip goes into a new library with no name, as if it were a video of that person alone: each set
by itself, then all in one folder with the drama. "Together" is the share of files that end up in their
person's largest group. The embeddings are those that `training.experts` keeps in --work.
"""

import argparse
import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from index.experts.calibration import LINKING, PAST_TRUSTED
from index.experts.pooling import Pool, pools
from index.identity.linking import finish_batch
from index.identity.prior import prior_odds
from index.identity.scoring import LINK_LOG_ODDS
from index.records.answers import Role
from index.records.evidence import Evidence, Recording, Shot
from index.records.programme import Appearance, Figure, Programme
from index.records.spans import Span
from index.storage.videos import File
from index.upkeep.storing import store
from retrieval import Library
from retrieval.association import associate
from training.corpus import Corpus
from training.experts import People, gather

SETS = "faces", "voices", "talking"
# The synthetic library of 10,000 hours: how many people are in how many videos.
PEOPLE = {1: 62_000, 4: 25_000, 20: 12_997, 20_000: 3}
PROGRAMMES = 50

Video = tuple[tuple[str, str], Evidence, Programme]


def videos_of(people: People, kind: str) -> list[Video]:
    span, videos = Span(0, 1), []
    for who, embeddings in people.items():
        by_expert = filter(None, ([each for each in embeddings if each.expert == name] for name in LINKING))
        for own in zip(*by_expert, strict=False) if who[0] == kind else ():
            figure = Figure((Appearance(0, span, Role.OFFSCREEN, 1, None, ()),), (), (), own)
            videos.append((who, Evidence(Recording(1), "neural", (Shot(span, 0),)), Programme((figure,))))
    return videos


def measure(videos: list[Video], as_batch: bool) -> str:
    random.Random(0).shuffle(videos)
    groups: dict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
    with (
        tempfile.TemporaryDirectory() as folder,
        Library(folder) as library,
        library._writing(create=True) as db,
    ):
        who = {
            store(db, File(Path(f"/{n}"), "", str(n)), "{}", *rest): w for n, (w, *rest) in enumerate(videos)
        }
        finish_batch(db, len(videos) * as_batch)
        for person, video in db.rows("SELECT person, video FROM figures"):
            groups[person][who[video]] += 1
    largest, files = Counter(), Counter(who for who, _, _ in videos)
    for group in groups.values():
        largest |= group
    shares = {
        kind: sum(largest[who] for who in own) / sum(files[who] for who in own)
        for kind in SETS
        if (own := [who for who in files if who[0] == kind])
    }
    wrong = [sorted(name for _, name in group) for group in groups.values() if len(group) > 1]
    together = ", ".join(f"{kind} {share:.1%}" for kind, share in shares.items())
    return f"wrong merges {wrong}; together {together}"


def estimate(people: People, expert: str) -> str:
    """Strangers' ratios, a file against another's pool, with an exponential tail past the highest."""
    own = {who: found for who, all_ in people.items() if (found := [e for e in all_ if e.expert == expert])}
    singles = Pool(np.array([Pool.of(each).sums for found in own.values() for each in found]))
    known = Pool(np.array([pools(found)[expert].sums for found in own.values()]))
    owner = np.repeat(np.arange(len(own)), [len(found) for found in own.values()])
    model, strangers = LINKING[expert], owner[:, None] != np.arange(len(own))
    ratios = np.sort(model.unwary.compare(singles, known)[strangers])
    start, rates = ratios[-100], []
    scale = float((ratios[-100:] - start).mean())
    for circles in (1, PROGRAMMES):
        rates.append(0.0)
        for videos, count in PEOPLE.items():
            bar = LINK_LOG_ODDS - np.log(prior_odds(videos, sum(PEOPLE.values()) // circles))
            bar += max(0, bar - model.trusted) * (1 / PAST_TRUSTED - 1)
            tail = 100 / len(ratios) * np.exp((start - bar) / scale)
            rates[-1] += max(3, count / circles) * (np.mean(ratios > bar) if bar < start else tail)
    return (
        f"{expert}: {len(ratios):,} pairs of strangers, highest {ratios[-1]:.1f}. At 10,000 hours, "
        f"{rates[0]:.2%} of newcomers are merged in one circle, and {rates[1]:.2%} in {PROGRAMMES}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--one-at-a-time", action="store_true")
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    args = parser.parse_args()
    corpus = Corpus(args.corpus, args.work)
    people = gather(corpus, args.work / "people.pickle")
    print(*(estimate(people, expert) for expert in LINKING), sep="\n", flush=True)
    sets = {kind: videos_of(people, kind) for kind in SETS}
    drama = [(("drama", "drama"), clip.evidence, associate(clip.evidence)) for clip in corpus.drama()]
    for name, videos in (
        *sets.items(),
        ("all", [*drama, *(video for own in sets.values() for video in own)]),
    ):
        print(f"{name}: {measure(videos, not args.one_at_a_time)}", flush=True)


if __name__ == "__main__":
    main()
