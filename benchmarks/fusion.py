"""Identify people under rising white noise and JPEG compression: each expert alone, and three fusions.

    python -m benchmarks.fusion TALKING [--plot FILE.png] [--cache FILE]

TALKING holds a folder of videos for each person. The first half of a person's first clip enrols them,
clean; the second half, degraded, is the test; then the halves change places.
Faces are found before they are degraded.
"""

import argparse
import pickle
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from matplotlib import pyplot

from index.experts.calibration import EXPERTS
from index.experts.pooling import pool
from index.records.evidence import Embedding
from index.records.spans import Span
from retrieval.analysis.faces.crops import crop_face
from retrieval.analysis.faces.mouth_identity import describe_mouth
from retrieval.analysis.kits import Kit, load_kit
from retrieval.media.frame import Frame, jpeg
from retrieval.media.reader import Media
from retrieval.media.soundtrack import Soundtrack
from retrieval.options import Options

DECIBELS = 48, 21, 12, 6, 0, -6
# Each step down shrinks the face as well, to this many pixels: SFace shrugs off any JPEG of a large one.
PICTURES = (50, 64), (14, 48), (8, 40), (5, 32), (3, 28), (2, 24)
LOOKS = 2
# One draw of the noise moves a lead by two points either way.
DRAWS = 8
Samples = dict[str, Embedding]


@dataclass
class Subject:
    enrolled: Samples
    # The test, for each level of degradation.
    faces: list[Samples]
    voices: list[Samples]


def observe(video: Path, kit: Kit, order: int, random: np.random.Generator) -> list[Subject]:
    """The person under each draw of the noise, or nothing if their face is not found."""
    with Media(video, threads=1) as media, Soundtrack() as soundtrack:
        frames = list(media.decode(soundtrack))[::5]
        halves = [
            soundtrack.read(half) for half in Span(0, soundtrack.seconds).split([soundtrack.seconds / 2])
        ]

    def sights(candidates: list[Frame]) -> list:
        found = ((frame, kit.face_detector.detect(frame, [], 1.0)) for frame in candidates[: 2 * LOOKS])
        return [(frame, max(faces, key=lambda face: face.box.area)) for frame, faces in found if faces][
            :LOOKS
        ]

    def see(seen: list, quality: int, pixels: int) -> Samples:
        embeddings = []
        for frame, face in seen:
            scale = pixels / (face.box.height * frame.height)
            small = cv2.resize(
                frame.colour(frame.width, frame.height), None, None, scale, scale, cv2.INTER_AREA
            )
            spoiled = Frame.from_image(
                cv2.imdecode(np.frombuffer(jpeg(small, quality), np.uint8), cv2.IMREAD_COLOR)
            )
            crop = crop_face(spoiled, replace(face, landmarks=face.landmarks * scale))
            described = {s.expert: s for s in (*kit.face_describer.describe(crop), describe_mouth(crop))}
            embeddings += described.values()
        return {embedding.expert: embedding for embedding in pool(embeddings)}

    def hear(sound: np.ndarray, decibels: float) -> Samples:
        noise = random.standard_normal(len(sound), np.float32) * sound.std() * 10 ** (-decibels / 20)
        embedding = kit.voice_describer.describe(sound + noise)
        return {embedding.expert: embedding}

    first, last, halves = sights(frames[::order]), sights(frames[::-order]), halves[::order]
    if not first or not last:
        return []
    enrolled, faces = (
        see(first, 90, 80) | hear(halves[0], DECIBELS[0]),
        [see(last, *each) for each in PICTURES],
    )
    return [Subject(enrolled, faces, [hear(halves[1], level) for level in DECIBELS]) for _ in range(DRAWS)]


def accuracies(subjects: list[Subject], picture: int, sound: int, experts: list[str]) -> dict[str, float]:
    """The percentage of people identified, for each of these experts and each way of fusing them."""
    tests = [subject.faces[picture] | subject.voices[sound] for subject in subjects]
    cosines, log_odds, vectors = {}, [], []
    for expert in experts:
        sides = [test[expert] for test in tests], [subject.enrolled[expert] for subject in subjects]
        vectors.append([np.array([embedding.vector for embedding in side]) for side in sides])
        cosines[expert] = vectors[-1][0] @ vectors[-1][1].T
        trust = np.sqrt(np.outer(*([embedding.reliability for embedding in side] for side in sides)))
        log_odds.append(EXPERTS[expert].log_odds(cosines[expert], trust))
    # Early fusion joins the features, each dimension standardised, and compares once.
    test, known = (np.hstack(side) for side in zip(*vectors, strict=True))
    test, known = ((side - known.mean(axis=0)) / known.std(axis=0) for side in (test, known))
    early = test @ known.T / np.linalg.norm(known, axis=1)
    scores = {
        **cosines,
        "average": sum(cosines.values()),
        "early": early,
        "ours": sum(log_odds),
    }
    return {
        name: 100 * np.mean(table.argmax(axis=1) == np.arange(len(table))) for name, table in scores.items()
    }


def report(kit: str, rounds: list[list[Subject]], axes: list) -> None:
    def measure(cell: tuple[int, int], experts: list[str]) -> dict[str, float]:
        each = [accuracies(subjects, *cell, experts) for subjects in rounds]
        return {name: np.mean([row[name] for row in each]) for name in each[0]}

    every = list(rounds[0][0].enrolled)
    default = {expert for expert in every if expert != "mouth" or kit == "neural"}
    levels = range(len(PICTURES))
    grid = {cell: measure(cell, every) | measure(cell, sorted(default)) for cell in product(levels, levels)}
    lead = {cell: row["ours"] - max(row[expert] for expert in every) for cell, row in grid.items()}
    both = np.mean([lead[cell] for cell in grid if min(cell) >= len(levels) // 2])
    print(f"{kit}, {sum(map(len, rounds))} trials. Lead over the best single expert, in points:")
    print(
        f"  {min(lead.values()):+.1f} at worst, below -1 in {sum(each < -1 for each in lead.values())} cells,"
    )
    print(f"  {both:+.1f} on average when both are badly degraded")
    for name in grid[0, 0]:
        print(f"  {name}: {np.mean([row[name] for row in grid.values()]):.1f}% over all cells")
    for expert in every:
        changed = np.mean([measure(cell, sorted(default ^ {expert}))["ours"] for cell in grid])
        print(f"  ours {'without' if expert in default else 'with'} {expert}: {changed:.1f}%")

    pictures, sounds = (
        [f"Q{quality}\n{pixels} px" for quality, pixels in PICTURES],
        [f"{dB} dB" for dB in DECIBELS],
    )
    paths: list[tuple[str, Callable[[int], tuple[int, int]], list[str]]] = [
        ("white noise", lambda level: (0, level), sounds),
        ("JPEG", lambda level: (level, 0), pictures),
        ("both", lambda level: (level, level), [f"{p}\n{s}" for p, s in zip(pictures, sounds, strict=True)]),
    ]
    for plot, (title, cell, ticks) in zip(axes, paths, strict=True):
        for name in grid[0, 0]:
            style = (
                {"color": "black", "linewidth": 2.5}
                if name == "ours"
                else {"linestyle": ":" if name in every else "-"}
            )
            plot.plot(ticks, [grid[cell(level)][name] for level in levels], label=name, **style)
        plot.set(title=f"{kit} kit: {title}", ylim=(0, 102))
    axes[0].set_ylabel("people identified, %")
    axes[0].legend(loc="lower left", fontsize=8)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("talking", type=Path)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--cache", type=Path, help="keep the samples in this file")
    args = parser.parse_args()
    if args.cache and args.cache.exists():
        kits = pickle.loads(args.cache.read_bytes())
    else:
        videos, random = (
            [min(person.iterdir()) for person in sorted(args.talking.iterdir())],
            np.random.default_rng(0),
        )
        kits = {kit: [] for kit in ("neural", "classic")}
        for kit, order in product(kits, (1, -1)):
            subjects = (observe(video, load_kit(Options(kit)), order, random) for video in videos)
            kits[kit] += zip(*filter(None, subjects), strict=True)
        if args.cache:
            args.cache.write_bytes(pickle.dumps(kits))
    figure, axes = pyplot.subplots(2, 3, figsize=(12, 7), layout="constrained")
    for row, (kit, rounds) in zip(axes, kits.items(), strict=True):
        report(kit, rounds, row)
    if args.plot:
        figure.savefig(args.plot, dpi=80)


if __name__ == "__main__":
    main()
