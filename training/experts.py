"""Fit what the similarities of the neural kit's experts and of the classic voice mean, and save that.

    python -m training.experts CORPUS

Pools of up to 16 files of one person are set against other pools of the same set. It prints the cost of the
log-likelihood ratios on people who were held out (Cllr: 0 is perfect, 1 is no use), then fits on everyone.
"""

import argparse
import json
import pickle
import zlib
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from index.errors import RetrieveError
from index.experts.calibration import EXPERTS, LINKING, TABLE, Expert
from index.experts.pooling import Pool, pool, pools
from index.records.evidence import Embedding
from retrieval.enrolment.examples import describe_photo, describe_voice
from retrieval.options import Options
from training.corpus import EXTRA, Corpus

SIZES, DRAWS, FOLDS = (1, 1, 1, 2, 4, 16), 12, 3
# Links are decided where a stranger is far likelier, so that is where the fit has to be right.
PRIOR = -5.0
# Without these bounds, the fit learns to tell the sets apart by their reliability.
BOUNDS = {
    "different": (0.05, 0.15),
    "same": (0.3, 1),
    "useless": (0.08, 0.4),
    "frailty": (0.5, 4),
    "spread_different": (0.05, 0.2),
    "spread_same": (0.1, 0.3),
    "lasting": (0.3, 1),
    "adapts": (0, 1),
}

# For each set and person, an embedding from each file.
People = dict[tuple[str, str], list[Embedding]]


def gather(corpus: Corpus, cache: Path) -> People:
    if cache.exists():
        return pickle.loads(cache.read_bytes())
    people: People = defaultdict(list)
    for folder, describe in (("faces", describe_photo), ("voices", describe_voice)):
        for path in sorted((corpus.folder / folder).glob("*/*")):
            try:
                people[folder, path.parent.name].append(describe(path, Options("neural")))
            except RetrieveError as error:
                print(error)
    for path in sorted(corpus.folder.glob("talking/*/*")):
        evidence = corpus.evidence(path)
        nodes = (*sorted(evidence.tracks, key=lambda track: -track.span.seconds)[:1], *evidence.turns)
        people["talking", path.parent.name] += pool(each for node in nodes for each in node.embeddings)
    for clip in corpus.drama():
        nodes = list(
            zip((*clip.evidence.tracks, *clip.evidence.turns), clip.tracks + clip.turns, strict=True)
        )
        for person in {who for _, who in nodes} - {None, EXTRA}:
            people["drama", person] += pool(
                e for node, who in nodes if who == person for e in node.embeddings
            )
    cache.write_bytes(pickle.dumps(dict(people)))
    return people


def classic_voices(corpus: Corpus) -> People:
    """The classic voice is compared only within a video, so each staged programme is a set of its own."""
    people: People = defaultdict(list)
    staged = [(each.name, each) for each in corpus.staged(corpus.folder / "staged")]
    for name, each in (*staged, *(("drama", clip) for clip in corpus.drama())):
        for turn, who in zip(each.evidence.turns, each.turns, strict=True):
            if who not in (None, EXTRA):
                people[name, who] += turn.embeddings
    return people


@dataclass(frozen=True)
class Trials:
    """Pairs of one of our pools and one of theirs."""

    ours: Pool
    theirs: Pool
    pairs: tuple[np.ndarray, ...]
    measures: list[np.ndarray]
    same: np.ndarray


def trials(people: People, expert: str) -> dict[str, Trials]:
    """For each set that has two people to tell apart."""
    random, sides = np.random.default_rng(0), defaultdict(lambda: ([], [], []))
    for number, ((name, _), embeddings) in enumerate(people.items()):
        own = [each for each in embeddings if each.expert == expert]
        for _ in range(DRAWS * (len(own) > 1) * (4 if name == "drama" else 1)):
            order, (first, second) = random.permutation(len(own)), random.choice(SIZES, 2)
            first = min(first, len(own) - 1)
            for side, taken in zip(sides[name], (order[:first], order[first : first + second]), strict=False):
                side.append(pools(own[n] for n in taken)[expert].sums)
            sides[name][2].append(number)
    found = {}
    for name, (ours, theirs, who) in sides.items():
        ours, theirs, same = Pool(np.array(ours)), Pool(np.array(theirs)), np.equal.outer(who, who)
        # Only the pools of one draw are known to share no file.
        used = np.eye(len(who), dtype=bool) | (~same & (random.random(same.shape) < 15_000 / same.size))
        measures = [part[used].astype(float) for part in ours.against(theirs)]
        if not same.all():
            found[name] = Trials(ours, theirs, used.nonzero(), measures, same[used])
    return found


def cost(expert: Expert, t: Trials, priors: tuple[float, ...] = (0.0,)) -> float:
    ours, theirs = (Pool(side.sums.astype(float)) for side in (t.ours, t.theirs))
    log_odds = expert.log_odds(
        *t.measures, expert.cohesion(ours)[t.pairs[0]] * expert.cohesion(theirs)[t.pairs[1]]
    )
    missed, false = (log_odds[t.same], log_odds[~t.same])
    return sum(
        np.logaddexp(0, -missed - prior).mean() + np.exp(-prior) * np.logaddexp(0, false + prior).mean()
        for prior in priors
    ) / np.log(4)


def fit(expert: Expert, sets: dict[str, Trials]) -> Expert:
    def trial(values: np.ndarray) -> Expert:
        return replace(expert, **dict(zip(BOUNDS, values.tolist(), strict=True)))

    start, bounds = np.mean(list(BOUNDS.values()), axis=1), list(BOUNDS.values())
    best = minimize(
        lambda x: sum(cost(trial(x), t, (0.0, PRIOR)) for t in sets.values()), start, bounds=bounds
    )
    return trial(best.x.round(3))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    args = parser.parse_args()
    sources = dict.fromkeys(LINKING, gather(Corpus(args.corpus, args.work), args.work / "people.pickle"))
    sources["gmm"] = classic_voices(Corpus(args.corpus, args.work, "classic"))
    fitted = dict(EXPERTS)
    for name, people in sources.items():
        expert = EXPERTS[name]
        for fold in range(FOLDS):
            held = {key: own for key, own in people.items() if zlib.crc32(key[1].encode()) % FOLDS == fold}
            model = fit(expert, trials({key: people[key] for key in people if key not in held}, name))
            print(
                name,
                f"fold {fold}:",
                *(f"{s} {cost(model, rows):.3f}" for s, rows in trials(held, name).items()),
            )
        fitted[name] = fit(expert, trials(people, name))
        print(fitted[name])
    TABLE.write_text(json.dumps({name: asdict(expert) for name, expert in fitted.items()}, indent=1) + "\n")


if __name__ == "__main__":
    main()
