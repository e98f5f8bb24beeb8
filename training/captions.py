"""Fit the caption judge, and report how it does on scenes made of texts that it was not fitted on.

    python -m training.captions CAPTION_TEXT_FOLDER

The folder holds chyrons.tsv and credits.tsv. docs/names.md lists the packages that this needs.
"""

import argparse
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, replace
from functools import cache, partial
from importlib.resources import files
from itertools import chain, islice
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.calibration import calibration_curve
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import SGDClassifier

from index.records.names import plain_words
from retrieval.names import meanings
from retrieval.names.captions import Screen
from retrieval.names.judge import WEIGHTS, Features, Judge, Trees, as_table
from retrieval.names.layout import find_settings
from retrieval.names.lexicon import UNLISTED, Entry, Kind, look_up
from retrieval.names.wording import Wording, describe_names
from training.writing import corpus
from training.writing.layouts import made_up
from training.writing.scenes import Scene
from training.writing.sources import LANGUAGES
from training.writing.writer import Writer

TEXTS, WORDING_SCENES, CAPTION_SCENES, TEST_SCENES = 150_000, 36_000, 56_000, 1_500
# Scenes are made in this many lots, which the cores share.
LOTS = 4
# The lexicon lists every made-up name. This share is hidden from it, in Latin and in other scripts, as a
# real name often is. Such a name is unlisted or, if it is in the news, passes for a rare word.
HIDDEN, RARE_WORDS = (0.15, 0.4), [Entry(-n / 2, -n / 2, Kind.WORD) for n in range(2, 8)]
# Features that can count only for a name (1) or against it (-1), whatever made-up scenes may suggest.
DIRECTIONS = dict.fromkeys(
    ("wording", "as name", "certainty", "backed", "bordered", "with face", "under face"), 1
)
DIRECTIONS |= dict.fromkeys(
    ("first given", "last family", "below as title", "best title", "below repeats it"), 1
)
DIRECTIONS |= dict.fromkeys(
    ("heading crew", "credits near", "views", "always there", "as place", "behind best", "cut off"), -1
)
DIRECTIONS |= dict.fromkeys(
    ("below two years", "below time", "below part played", "above closes quotation"), -1
)
DIRECTIONS |= {
    "before crew": -1,
    "lower words": -1,
    "addressed": 1,
    "before title": 1,
    "after title": 1,
    "before as title": 1,
    "after as title": 1,
    "left as title": 1,
    "right as title": 1,
    "after as other": -1,
}


def writers(folder: Path, fold: int, seed: int | str, real: bool = True) -> Iterator[Writer]:
    dice = Random(seed)
    chyrons, credits = (corpus.chyrons(folder, fold), corpus.credits(folder, fold)) if real else ([], [])
    while True:
        (code,) = dice.choices(list(LANGUAGES), [language.share for language in LANGUAGES.values()])
        yield Writer(code, fold, dice, chyrons, credits)


@cache
def forgetful(text: str) -> Entry:
    entry, word = look_up(text), " ".join(plain_words(text))
    lot = zlib.crc32(word.encode()) % 100 / 100
    if Kind.NAME not in entry.kinds or max(entry.given, entry.family) < 0 or len(word) < 2:
        return entry
    if lot >= HIDDEN[not word.isascii()]:
        return entry
    return Random(word).choice(RARE_WORDS) if Kind.WORD in entry.kinds else UNLISTED


def fit_meanings(texts: Iterator[Writer]) -> NDArray[np.int8]:
    pieces = cache(lambda word, place: meanings.pieces(word, place, forgetful))
    buckets, values, starts, sorts = [], [], [0], []
    for w in islice(texts, TEXTS):
        sources = [
            (0, w.name),
            (0, lambda w=w: w.pick("given", "given", "family")),
            (1, w.title),
            (2, w.crew),
            (3, w.place),
            (4, w.body),
            (5, w.phrase),
            (5, w.sentence),
        ]
        sources += [
            (5, w.show),
            (5, w.scrap),
            (5, lambda w=w: w.pick("labels")),
            (1, lambda w=w: w.pick("ranks")),
        ]
        shares = (
            25,
            5 * (w.code not in ("zh", "ko")),
            24,
            (9 + 7 * w.has("posts")) * w.has("crew"),
            10,
            8 * w.has("firms"),
            12,
            9,
            4,
            3,
            3,
            w.has("ranks"),
        )
        ((sort, write),) = w.dice.choices(sources, shares)
        for word, place, weight in meanings.placed_words(write()):
            own, amounts = pieces(word, place)
            buckets += own
            values += [weight * amount for amount in amounts]
        starts.append(len(buckets))
        sorts.append(sort)
    table = csr_matrix((values, buckets, starts), (len(sorts), meanings.BUCKETS), np.float32)
    model = SGDClassifier(
        "log_loss", alpha=3e-6, max_iter=10, tol=None, fit_intercept=False, average=True, random_state=0
    )
    return np.asarray((model.fit(table, sorts).coef_.T / meanings.UNIT).round().clip(-127, 127), np.int8)


def fit_trees(examples: Sequence[tuple[Features, bool]], trees: int) -> Trees:
    rows, truth = zip(*examples, strict=True)
    names = sorted({name for row in rows for name in row})
    model = HistGradientBoostingClassifier(
        learning_rate=0.1,
        max_iter=trees,
        max_depth=8,
        min_samples_leaf=50,
        l2_regularization=5,
        max_features=0.2,
        monotonic_cst=[DIRECTIONS.get(name, 0) for name in names],
        early_stopping=False,
        random_state=0,
    ).fit(as_table(rows, names), truth)
    # scikit-learn has no public way to a fitted tree's nodes, so the copy is checked against the original.
    parts = [tree.nodes for (tree,) in model._predictors]
    roots = np.cumsum([0, *map(len, parts)])[:-1]
    nodes, offsets = np.concatenate(parts), np.repeat(roots, list(map(len, parts)))
    children = np.stack([nodes["left"], nodes["right"]], axis=1) + offsets[:, None]
    children = np.where(nodes["is_leaf"][:, None], np.arange(len(nodes))[:, None], children)
    values = (nodes["value"] + model._baseline_prediction.item() / trees) * nodes["is_leaf"]
    whole = (np.asarray(each, np.int32) for each in (roots, nodes["feature_idx"]))
    copy = Trees(
        np.array(names),
        *whole,
        nodes["num_threshold"].astype(np.float32),
        children.astype(np.int32),
        values.astype(np.float32),
    )
    same = np.isclose(
        copy.log_odds(rows[:500]), model.decision_function(as_table(rows[:500], names)), atol=1e-3
    )
    assert same.mean() > 0.98
    return copy


def is_among(wording: Wording, names: set[str]) -> bool:
    return any(plain_words(wording.line[wording.start : wording.end]) == plain_words(name) for name in names)


def wording_examples(scenes: Iterator[Scene], judge: Judge) -> Iterator[tuple[Features, bool]]:
    for scene in scenes:
        for text in (s.line.text for s in find_settings(scene.lines) if s.line.text in scene.names):
            for wording, row in describe_names(text, judge):
                yield row, is_among(wording, scene.names[text])


def caption_examples(scenes: Iterator[Scene], judge: Judge) -> Iterator[tuple[Features, bool]]:
    for scene in scenes:
        for caption in Screen(scene.lines, judge).captions(scene.shots, scene.seconds):
            yield caption.features, is_among(caption.wording, scene.introduced)


def _lot(
    folder: Path, judge: Judge, examples: Callable, scenes: int, lot: int
) -> list[tuple[Features, bool]]:
    seed = f"{examples.__name__} {lot}"
    return list(examples(map(made_up, islice(writers(folder, corpus.LAYOUTS, seed), scenes)), judge))


def fit(folder: Path) -> Judge:
    """Each stage is fitted on texts that are new to the meanings, so it learns how far to trust them."""
    unfitted = fit_trees([({"": 0.0}, False), ({"": 1.0}, True)], 1)
    judge = Judge(fit_meanings(writers(folder, corpus.WORDS, 0)), unfitted, unfitted, forgetful)
    for model, examples, scenes, trees in (
        ("wording", wording_examples, WORDING_SCENES, 250),
        ("caption", caption_examples, CAPTION_SCENES, 350),
    ):
        with ProcessPoolExecutor() as cores:
            lots = cores.map(partial(_lot, folder, judge, examples, scenes // LOTS), range(LOTS))
            rows = list(chain.from_iterable(lots))
        judge = replace(judge, **{model: fit_trees(rows, trees)})
    return judge


def with_all_texts(folder: Path, judge: Judge) -> Judge:
    """Having been weighed on new texts, the meanings may learn those too. Only real texts stay held out."""
    seen = (writers(folder, corpus.WORDS, 2), writers(folder, corpus.LAYOUTS, 3))
    rest = writers(folder, corpus.HELD_OUT, 5, real=False)
    return replace(judge, meanings=fit_meanings(chain.from_iterable(zip(*seen, rest, strict=False))))


def report(folder: Path, judge: Judge) -> None:
    scenes = map(made_up, islice(writers(folder, corpus.HELD_OUT, 4), TEST_SCENES))
    rows, truth = zip(*caption_examples(scenes, judge), strict=True)
    chances = 1 / (1 + np.exp(-np.array(judge.caption.log_odds(rows))))
    for right, said in zip(*calibration_curve(truth, chances, n_bins=5), strict=True):
        print(f"Of names given {said:.2f} on held-out texts, {right:.2f} introduce someone")


def save(judge: Judge) -> None:
    models = {"wording": judge.wording, "caption": judge.caption}
    arrays = {
        f"{model}.{key}": array for model, trees in models.items() for key, array in asdict(trees).items()
    }
    np.savez_compressed(Path(str(files("retrieval.names"))) / WEIGHTS, meanings=judge.meanings, **arrays)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path)
    texts = parser.parse_args().texts
    report(texts, fitted := fit(texts))
    save(with_all_texts(texts, fitted))
