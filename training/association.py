"""Fit the weights of association, and write them into the package.

    python -m training.association CORPUS [--staged FOLDER...]

Each FOLDER comes from `benchmarks.staging`. `benchmarks.drama --folds 3` cross-validates this recipe.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from retrieval.association import associate
from retrieval.association.bonds import readability
from retrieval.association.cooccurrences import find_cooccurrences
from retrieval.association.cues import gather_cues
from retrieval.association.lag import LagModel
from retrieval.association.lips import speaking_features
from retrieval.association.nodes import Nodes
from retrieval.association.scores import Scoring
from retrieval.association.weights import RECORD, WEIGHTS
from training.corpus import EXTRA, Corpus, Labelled, joined
from training.judging import judged_appearances

# Ways in which each programme's people are dealt into parts, as they stand at some step of grouping.
DEALS = 6
# How often the diarizer that is made up for fitting gives a turn to the wrong speaker.
DIARIZER_ERROR = 0.2
FAR_LAGS = [0, 1, 2, 3, 4, 3, 2, 1]
# A weight is 0 or more unless it is bounded here. The footage has no twins or interpreters to teach what two
# faces are worth, and too few doubtful hits to show that the model's sureness should order them. A turn is
# labelled with whoever speaks most in it, which gives two voices at once the same label.
FREE = ("strangers", "silent", "offscreen", "no face found", "prior")
BOUNDS = dict.fromkeys(FREE, (None, None)) | {
    "rival": (None, 0),
    "two voices": (None, -3),
    "two faces": (None, -7),
    "other face": (0.7, None),
    "speaking": (None, 1),
    "sure speaking": (1, None),
    "sure silent": (0.3, None),
    "sure offscreen": (0.3, None),
}
# Pulls each weight towards 0, as much as this many examples would.
SHRINKAGE = 0.05

# The features of some examples, whether each is true, and its weight.
Examples = tuple[dict[str, np.ndarray], np.ndarray, np.ndarray]


def programmes(corpus: Corpus, staged: Sequence[Path]) -> list[Labelled]:
    clips = list(corpus.drama())
    episodes = defaultdict(list)
    for clip in clips:
        episodes[clip.episode].append(clip)
    found = [*clips, *(joined(name, own) for name, own in episodes.items() if len(own) > 2)]
    edited = [each for folder in (corpus.folder / "staged", *staged) for each in corpus.staged(folder)]
    return [*found, *edited, *map(_with_dubbing, edited)]


def _with_dubbing(programme: Labelled) -> Labelled:
    """Every third person is dubbed: their lips move, but agree with the sound only by chance."""
    dubbed = sorted(filter(None, set(programme.tracks)))[1::3]
    evidence = programme.evidence
    # Far from the true lag, a mouth's agreement is as a stranger's.
    tracks = (
        replace(track, agreement=track.agreement[:, np.resize(FAR_LAGS, len(track.lags))])
        if who in dubbed
        else track
        for track, who in zip(evidence.tracks, programme.tracks, strict=True)
    )
    return replace(programme, kind="dubbed", evidence=replace(evidence, tracks=tuple(tracks)))


def grouping_examples(programme: Labelled, random: np.random.Generator) -> Iterator[Examples]:
    evidence, who = programme.evidence, programme.tracks + programme.turns
    if programme.kind in ("drama", "joined"):
        # Only clips of one speaker are labelled, which would make the speech detector seem never to err.
        evidence = replace(evidence, turns=tuple(replace(turn, channel=None) for turn in evidence.turns))
    cooccurrences = find_cooccurrences(Nodes(evidence.tracks, evidence.turns), LagModel(evidence.tracks))
    people = defaultdict(list)
    for node, person in enumerate(who):
        if person:
            people[person].append(node)
    for deal in range(DEALS):
        nodes = Nodes(evidence.tracks, evidence.turns if deal % 3 else _diarized(programme, random))
        parts = [
            (person, part)
            for person, own in people.items()
            for part in _dealt(np.array(own), nodes, 0 if person == EXTRA else deal, random)
        ]
        if len(parts) < 2:
            continue
        rows = np.repeat(np.arange(len(parts)), [len(part) for _, part in parts])
        members = rows, np.concatenate([part for _, part in parts])
        sets = csr_array((np.ones(len(rows), np.float32), members), shape=(len(parts), len(nodes)))
        names = np.array([person for person, _ in parts])
        same = np.equal.outer(names, names)
        pairs = np.triu(~(same & (names == EXTRA)), 1)
        cues = gather_cues(nodes, cooccurrences, evidence.shots)
        features = {name: value[pairs] for cue in cues for name, value in cue.features(sets, sets).items()}
        # A part is decided on once, however many others there are.
        yield features, same[pairs], np.full(pairs.sum(), 2 / len(parts) ** 0.5 / DEALS)


def _dealt(own: np.ndarray, nodes: Nodes, deal: int, random: np.random.Generator) -> list[np.ndarray]:
    """From single nodes, through faces and voices apart, to a few parts that have both."""
    if deal == 0:
        return list(own[:, None])
    kinds = [own[nodes.is_heard[own]], own[~nodes.is_heard[own]]] if deal < DEALS - 2 else [own]
    parts = []
    for kind in filter(len, kinds):
        shares = random.dirichlet(np.ones(1 if deal == 1 else random.integers(2, 5)) / 2)
        dealt = random.choice(len(shares), len(kind), p=shares)
        parts += [kind[dealt == part] for part in np.unique(dealt)]
    return parts


def _diarized(programme: Labelled, random: np.random.Generator) -> list:
    speakers = sorted({who or "" for who in programme.turns})
    return [
        replace(
            turn,
            channel=None,
            cluster=int(random.integers(len(speakers) + 1))
            if random.random() < DIARIZER_ERROR
            else speakers.index(who or ""),
        )
        for turn, who in zip(programme.evidence.turns, programme.turns, strict=True)
    ]


def lip_examples(programme: Labelled) -> Iterator[Examples]:
    nodes = Nodes(programme.evidence.tracks, programme.evidence.turns)
    cooccurrences = find_cooccurrences(nodes, LagModel(nodes.tracks))
    who = [person or str(node) for node, person in enumerate(programme.tracks + programme.turns)]
    readable = readability(np.unique(who, return_inverse=True)[1], nodes, cooccurrences)
    for m in cooccurrences:
        face, voice = programme.tracks[m.track], programme.turns[m.turn]
        if face and voice and programme.kind != "dubbed":
            features = speaking_features(m.synchrony, m.motion, readable[m.track]) | {"prior": np.ones(())}
            yield (
                {name: value[None] for name, value in features.items()},
                np.array([face == voice]),
                np.ones(1),
            )


def score_examples(programme: Labelled) -> Iterator[Examples]:
    scoring = Scoring(programme.evidence)
    for appearance, right in judged_appearances(programme, associate(programme.evidence).figures):
        features = scoring.features(appearance)
        yield {name: np.array([value]) for name, value in features.items()}, np.array([right]), np.ones(1)


def regression(examples: Sequence[Examples]) -> dict[str, float]:
    """Logistic, with each weight held to the sign that its feature must have."""
    names = sorted({name for features, _, _ in examples for name in features})
    table = np.vstack([np.column_stack([f.get(name, 0 * w) for name in names]) for f, _, w in examples])
    truth, weights = (np.concatenate([example[part] for example in examples]) for part in (1, 2))

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = table @ values
        cost = weights @ np.logaddexp(0, np.where(truth, -log_odds, log_odds)) + SHRINKAGE * values @ values
        return cost, table.T @ (weights * (expit(log_odds) - truth)) + 2 * SHRINKAGE * values

    bounds = [BOUNDS.get(name.split(": ")[-1], (0, None)) for name in names]
    fitted = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x
    return {
        name: round(float(value), 2) for name, value in zip(names, fitted, strict=True) if name != "prior"
    }


def fit(labelled: Sequence[Labelled]) -> None:
    """Changes the weights in place, since the scores are fitted to what the other weights give."""
    random = np.random.default_rng(0)
    WEIGHTS["grouping"] = regression([e for each in labelled for e in grouping_examples(each, random)])
    WEIGHTS["lips"] = regression([e for each in labelled for e in lip_examples(each)])
    offsets = (f"{kit}: {name}" for kit in ("neural", "classic") for name in (*FREE, "speaking"))
    WEIGHTS["score"] = dict.fromkeys(offsets, 0.0)
    WEIGHTS["score"] = regression([e for each in labelled for e in score_examples(each)])


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--staged", type=Path, nargs="*", default=[])
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    args = parser.parse_args()
    neural, classic = (Corpus(args.corpus, args.work, kit) for kit in ("neural", "classic"))
    fit([*programmes(neural, args.staged), *neural.meetings(), *programmes(classic, args.staged)])
    RECORD.write_text(json.dumps(WEIGHTS, indent=1) + "\n")


if __name__ == "__main__":
    main()
