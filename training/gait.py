"""Fit the gait expert's projection and calibration, and write them into the package.

    python -m training.gait CORPUS/gait

It first prints leave-one-out errors for people whom the projection was not fitted on, for the gait energy
image and for Lee's ellipse moments. A walk is set against all others of its set.
"""

import argparse
import json
import pickle
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import minimize
from sklearn.covariance import shrunk_covariance
from sklearn.decomposition import PCA

from index.experts.calibration import EXPERTS, TABLE, Expert
from retrieval.analysis.gait.bodies import COLUMNS, ROWS, body_in
from retrieval.analysis.gait.description import PROJECTION, Strides, features, strides_of
from retrieval.analysis.gait.follower import Passage, passages_in

FOLDS, DIMENSIONS = 4, 160
# Few people are at hand, so the spread of one's walks is mixed with that of all, and with an even one.
BETWEEN, SHRINKAGE = 0.15, 0.05
# A walk alone may suggest, so it is never trusted beyond these log-odds. The spreads are tied, so that
# more similar is always likelier.
UNFITTED = Expert(
    "gait", 0, 0.5, 0, 1, 0.15, 0.15, lasting=0.7, adapts=0, against=4, most=6, trusted=6, links=False
)
FITTED = {"different": (-0.1, 0.2), "same": (0.2, 0.9), "frailty": (0.3, 2), "spread_same": (0.1, 0.4)}


@dataclass(frozen=True)
class Sample:
    name: str
    # The walks of one set are compared with each other.
    set: str
    strides: Strides
    moments: np.ndarray

    @property
    def person(self) -> str:
        return self.name.split("_")[0]


def passages(folder: Path) -> Iterator[tuple[Path, str, Passage]]:
    for path in sorted(folder.glob("silhouettes/*.npz")):
        stored = np.load(path)
        masks = np.unpackbits(stored["bits"], axis=-1, count=int(stored["width"])) * np.uint8(255)
        bodies = map(body_in, masks, stored["frames"] / stored["fps"])
        yield path, path.stem.split("_")[-1], Passage(tuple(stored["size"]), list(filter(None, bodies)))
    for path in sorted(folder.glob("walks/*.mp4")):
        longest = max(passages_in(path), key=lambda passage: len(passage.bodies))
        yield path, path.stem.split("_")[0].rstrip("0123456789"), longest


def gather(folder: Path, cache: Path) -> list[Sample]:
    if not cache.exists():
        rows = []
        for path, name, passage in passages(folder):
            if strides := strides_of(passage.times, silhouettes := passage.silhouettes()):
                rows.append((path.stem, name, strides, ellipse_moments(silhouettes)))
            if not strides or (path.suffix == ".mp4" and not passage.strides()):
                print(f"{path}: no walk")
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_bytes(pickle.dumps(rows))
    return [Sample(*row) for row in pickle.loads(cache.read_bytes())]


def ellipse_moments(silhouettes: np.ndarray) -> np.ndarray:
    """Lee's features: the mean and spread of each of seven regions' centre, elongation and slant."""
    bands = [(0, 12), (12, 32), (32, 48), (48, ROWS)]
    halves = np.s_[: COLUMNS // 2], np.s_[COLUMNS // 2 :]
    regions = [np.s_[0:12, :], *(np.s_[top:end, half] for top, end in bands[1:] for half in halves)]

    def ellipse(part: np.ndarray) -> list[float]:
        m = cv2.moments(part + np.float32(1e-3))
        stretch = complex(m["mu02"] - m["mu20"], 2 * m["mu11"]) / (m["mu02"] + m["mu20"])
        return [m["m10"] / m["m00"], m["m01"] / m["m00"], abs(stretch), np.angle(stretch) / 2]

    series = np.array([[ellipse(each[region]) for region in regions] for each in silhouettes])
    return np.concatenate([series.mean(axis=0), series.std(axis=0)], axis=None)


def fit(vectors: np.ndarray, sittings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and a basis in which one person's walks in one set differ about equally every way."""
    pca = PCA(min(DIMENSIONS, vectors.shape[1]), svd_solver="full").fit(vectors)
    reduced = pca.transform(vectors)
    wobble = np.array(
        [own - reduced[sittings == s].mean(axis=0) for own, s in zip(reduced, sittings, strict=True)]
    )
    scatter = (1 - BETWEEN) * np.cov(wobble.T) + BETWEEN * np.cov(reduced.T)
    spreads, axes = np.linalg.eigh(shrunk_covariance(scatter, SHRINKAGE))
    basis = pca.components_.T @ axes / np.sqrt(spreads)
    return pca.mean_, basis / np.abs(basis).max()


def similarities(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors @ vectors.T


def calibrate(similarity: np.ndarray, reliability: np.ndarray, same: np.ndarray) -> tuple[Expert, float]:
    """The expert, and the cost of its log-likelihood ratios (Cllr: 0 is perfect, 1 is no use)."""

    def trial(values: np.ndarray) -> Expert:
        expert = replace(UNFITTED, **dict(zip(FITTED, values.tolist(), strict=True)))
        return replace(expert, spread_different=expert.spread_same)

    def cost(values: np.ndarray) -> float:
        log_odds = trial(values).log_odds(similarity, reliability)
        return (np.logaddexp(0, -log_odds[same]).mean() + np.logaddexp(0, log_odds[~same]).mean()) / np.log(4)

    best = minimize(cost, np.mean(list(FITTED.values()), axis=1), bounds=list(FITTED.values()))
    return trial(best.x.round(3)), best.fun


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--work", type=Path, default=Path("build/training"))
    args = parser.parse_args()
    samples = gather(args.folder, args.work / "gait.pickle")
    people, sets = (np.array([getattr(each, part) for each in samples]) for part in ("person", "set"))
    folds = np.unique(people, return_inverse=True)[1] % FOLDS
    energies = np.array([features(each.strides.energy) for each in samples])
    moments = np.array([each.moments for each in samples])
    moments = (moments - moments.mean(axis=0)) / moments.std(axis=0)

    sittings, tables = np.char.add(people, sets), {}
    for name, vectors in (("moments", moments), ("energy", energies)):
        tables[name] = similarities(vectors - vectors.mean(axis=0))
        tables[f"projected {name}"] = table = np.zeros((len(samples), len(samples)))
        for held in (folds == fold for fold in range(FOLDS)):
            mean, basis = fit(vectors[~held], sittings[~held])
            table[held] = similarities((vectors - mean) @ basis)[held]

    rivals, same = (sets[:, None] == sets) & ~np.eye(len(samples), dtype=bool), people[:, None] == people
    reliability = np.sqrt(np.outer(*[[each.strides.reliability for each in samples]] * 2))
    occasions = np.array([each.name.split("_")[-1].rstrip("0123456789") for each in samples])
    for name, table in tables.items():
        if name == "projected energy":
            expert, cost = calibrate(table[rivals], reliability[rivals], same[rivals])
            table = expert.log_odds(table, reliability)  # as `query --gait` ranks them
        wrong = people[np.where(rivals, table, -9).argmax(axis=1)] != people
        elsewhere = (
            people[np.where(rivals & (occasions[:, None] != occasions), table, -9).argmax(axis=1)] != people
        )
        print(f"{name}:", *(f"{s} {wrong[sets == s].mean():.3f}" for s in np.unique(sets)), end="; ")
        print(f"kth from another setting {elsewhere[sets == 'kth'].mean():.3f}")
    print(
        "kth by fold:", *(f"{wrong[(sets == 'kth') & (folds == fold)].mean():.3f}" for fold in range(FOLDS))
    )

    print(expert, f"Cllr {cost:.3f}")
    mean, basis = fit(energies, sittings)
    np.savez_compressed(
        PROJECTION.file, gait_mean=mean.astype(np.float16), gait_basis=basis.astype(np.float16)
    )
    fitted = {name: asdict(each) for name, each in (EXPERTS | {"gait": expert}).items()}
    TABLE.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
