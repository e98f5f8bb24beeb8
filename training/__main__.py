"""Train the lip-voice synchrony model and write it into the package, or cross-validate the recipe."""

import argparse
import logging
from fnmatch import fnmatch
from pathlib import Path

import cv2
import numpy as np
import torch

from retrieval.analysis.lips.synchrony import BANDS, SEEN, TOWERS
from training.evaluate import two_face_trials
from training.fit import Towers, fit
from training.footage import Clip, load_clips


def export(towers: Towers, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, example in (("mouth", torch.zeros(1, 50, SEEN, SEEN)), ("sound", torch.zeros(1, 100, BANDS))):
        torch.onnx.export(
            getattr(towers, name),
            (example,),
            folder / f"{name}.onnx",
            input_names=["input"],
            output_names=["vectors"],
            dynamic_axes={"input": {1: "time"}, "vectors": {1: "steps"}},
            dynamo=False,
        )


def cross_validate(clips: list[Clip], folds: list[set[str]], updates: int, seed: int, out: Path) -> None:
    """Print the two-face accuracy on the held-out talking clips, and keep each fold's model in `out`."""
    choices: dict[str, list[float]] = {clip.detector: [] for clip in clips}
    for number, people in enumerate(folds):
        towers = fit([clip for clip in clips if clip.person not in people], updates, seed)
        export(towers, out / f"fold{number}")
        for detector, made in choices.items():
            held = [
                clip for clip in clips if clip.trusted and clip.person in people and clip.detector == detector
            ]
            trials = two_face_trials(towers, held)
            made += trials.choices
            others = np.concatenate(trials.others)
            own = f"{trials.own.mean():.2f}±{trials.own.std():.2f}"
            print(
                f"fold {number}, {detector}: {np.mean(trials.choices):.1%} of {len(trials.own)} windows; "
                f"agreement {own} own, {others.mean():.2f}±{others.std():.2f} others"
            )
    for detector, made in choices.items():
        print(f"{detector}: {np.mean(made):.1%} of {len(made)} windows")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("talking", type=Path, help="a folder of videos for each person talking to camera")
    parser.add_argument("unlabelled", type=Path, nargs="+", help="any videos")
    parser.add_argument(
        "--folds", type=int, default=0, help="cross-validate by person; the package is left alone"
    )
    parser.add_argument(
        "--hold-out", nargs="+", default=[], metavar="PERSON", help="one more fold, run first; patterns work"
    )
    parser.add_argument("--updates", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for mouth crops and folds")
    args = parser.parse_args()

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    # On one thread, the same seed gives the same weights.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    clips = load_clips(args.talking, args.unlabelled, args.work / "clips.pickle")
    held = {clip.person for clip in clips if any(fnmatch(clip.person, each) for each in args.hold_out)}
    people = sorted({clip.person for clip in clips if clip.trusted} - held)
    np.random.default_rng(args.seed).shuffle(people)
    folds = [held, *(set(people[fold :: args.folds]) for fold in range(args.folds))]
    if any(folds):
        cross_validate(clips, [fold for fold in folds if fold], args.updates, args.seed, args.work)
    else:
        export(fit(clips, args.updates, args.seed), TOWERS)


if __name__ == "__main__":
    main()
