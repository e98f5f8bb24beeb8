"""Measure how many speakers are named from late subtitles alone, with caption reading off.

    python -m benchmarks.subtitles FOLDER [--kit classic]

FOLDER holds videos, and speakers/STEM.rttm with the true turns under real names. The subtitles are written
from those turns as live captioners write them: ">> FULL NAME:" at first, and the surname after that. A
speaker is named if over half of their speech goes to someone of that name, and misnamed if over half of it
goes to other names.
"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import pysubs2

from benchmarks.cached import add_options, evidence_of, options_of, video_in
from index.records.evidence import Evidence
from index.records.names import name_key
from index.records.spans import Span, intersect, total
from retrieval.association import associate
from retrieval.options import Options
from retrieval.sidecars.speakers.rttm import read_rttm
from retrieval.sidecars.speakers.speech import Speech
from retrieval.sidecars.subtitles.tracks import sidecar_tracks

# The lag at each moment, and how far each cue strays from it at most.
CASES: dict[str, tuple[Callable[[float], float], float]] = {
    "on time": (lambda _: 0.0, 0.0),
    "5 s late": (lambda _: 5.0, 0.0),
    "5 s late, each cue up to 1 s off": (lambda _: 5.0, 1.0),
    "12 s late": (lambda _: 12.0, 0.0),
    "2 s late, then 7 s from 0:30": (lambda time: 2.0 if time < 30 else 7.0, 0.0),
}
STEADY = [CASES[case] for case in ("on time", "5 s late", "12 s late")]
CUE_SECONDS = 2.0
REPEATS = 3


def write_subtitles(
    path: Path, truth: Sequence[Speech], lag: Callable[[float], float], stray: float, seed: int
) -> None:
    chance, subtitles, met, last = random.Random(seed), pysubs2.SSAFile(), set(), None
    for turn in truth:
        count = max(1, round(turn.span.seconds / CUE_SECONDS))
        for part in range(count):
            words = turn.label.upper().split("_")
            label = f">> {' '.join(words[-1:] if turn.label in met else words)}: " * (turn.label != last)
            start = turn.span.start + turn.span.seconds * part / count
            start += lag(start) + chance.uniform(-stray, stray)
            if subtitles:
                start = max(start, subtitles[-1].start / 1000 + 0.3)
                subtitles[-1].end = min(subtitles[-1].end, round(start * 1000))
            end = start + turn.span.seconds / count
            text = f"{label}WORDS OF CUE {len(subtitles)}."
            subtitles.append(pysubs2.SSAEvent(round(start * 1000), round(end * 1000), text))
            met.add(last := turn.label)
    subtitles.save(str(path))


def judge(evidence: Evidence, truth: Sequence[Speech]) -> Counter[str]:
    heard: dict[str, list[Span]] = {}
    for figure in associate(evidence).figures:
        if figure.naming:
            spans = heard.setdefault(name_key(figure.naming.name), [])
            spans += [evidence.turns[turn].span for turn in figure.turns]
    counts: Counter[str] = Counter()
    for label in {turn.label for turn in truth}:
        own = [turn.span for turn in truth if turn.label == label]
        seconds = {name: total(intersect(own, spans)) for name, spans in heard.items()}
        right = seconds.pop(name_key(label), 0.0)
        counts["speakers"] += 1
        counts["named"] += right > total(own) / 2
        counts["misnamed"] += sum(seconds.values()) > total(own) / 2
    return counts


def with_subtitles(evidence: Evidence, video: Path) -> Evidence:
    return replace(evidence, subtitles=tuple(sidecar_tracks(video, Options())))


def main() -> None:
    parser = add_options(argparse.ArgumentParser(usage=__doc__))
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    options = options_of(arguments, captions=False)

    truths = {path.stem: read_rttm(path) for path in sorted(arguments.folder.glob("speakers/*.rttm"))}
    results: dict[str, Counter[str]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        video, srt = Path(scratch, "video.mp4"), Path(scratch, "video.srt")
        for stem, truth in truths.items():
            evidence = evidence_of(video_in(arguments.folder, stem), options, arguments.cache)
            for case, (lag, stray) in CASES.items():
                for seed in range(REPEATS if stray else 1):
                    write_subtitles(srt, truth, lag, stray, seed)
                    results.setdefault(case, Counter()).update(judge(with_subtitles(evidence, video), truth))
            for other, (lag, _) in product(sorted(truths.keys() - {stem}), STEADY):
                write_subtitles(srt, truths[other], lag, 0.0, 0)
                counts = judge(with_subtitles(evidence, video), truth)
                results.setdefault("another programme's", Counter()).update(counts)
    for case, counts in results.items():
        print(
            f"{case:34} {counts['named']:3} named, {counts['misnamed']:3} misnamed, of {counts['speakers']}"
        )


if __name__ == "__main__":
    main()
