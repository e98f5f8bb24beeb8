"""Score name queries on a labelled folder, and again with each cue left out.

    python -m benchmarks.accuracy FOLDER [--kit classic] [--synchrony FOLD] [--ablate] [--errors]

FOLDER/truth/STEM.json lists the spans of the video FOLDER/STEM.*, each with a start, end, name and role.
The role "any" excuses whatever is found there. A hit is right if true spans of its name and role cover
half of it, and a span is found if hits cover half of it.
"""

import argparse
import json
import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.cached import add_options, evidence_of, options_of, video_in
from index.records.evidence import Evidence
from index.records.names import fits, name_key
from index.records.spans import Span, intersect, total
from index.storage.connecting import connect
from index.storage.videos import File
from index.upkeep.storing import store
from retrieval import Library
from retrieval.association import associate

CUES = (
    "synchrony",
    "lip motion",
    "screen time",
    "face",
    "mouth",
    "clothing",
    "voice",
    "camera view",
    "two faces",
    "rival",
    "continuity",
    "name",
)
SCORE_BANDS = 0.0, 0.5, 0.8, 0.95, 1.01


@dataclass(frozen=True)
class Stretch:
    video: str
    name: str
    role: str
    span: Span
    score: float = 1.0

    def covered_by(self, others: list["Stretch"], *also: str) -> bool:
        alike = (o for o in others if (o.video, name_key(o.name)) == (self.video, name_key(self.name)))
        spans = [other.span for other in alike if other.role in (self.role, *also)]
        return total(intersect([self.span], spans)) >= self.span.seconds / 2


def find(videos: dict[Path, Evidence], without: tuple[str, ...]) -> list[Stretch]:
    """The named hits of a new library of these videos."""
    with tempfile.TemporaryDirectory() as folder, Library(folder) as library:
        db = connect(Path(folder), create=True)
        for path, evidence in videos.items():
            with db.writing():
                store(db, File(path.absolute(), "", path.stem), "", evidence, associate(evidence, without))
        db.close()
        return [
            Stretch(h.video.path.stem, h.name, h.role, h.span, h.score) for h in library.query() if h.name
        ]


def judge(hits: list[Stretch], truth: list[Stretch]) -> dict[Stretch, bool]:
    return {
        hit: right for hit in hits if (right := hit.covered_by(truth)) or not hit.covered_by(truth, "any")
    }


def figures(hits: list[Stretch], truth: list[Stretch]) -> str:
    judged = judge(hits, truth)
    found = {span: span.covered_by(hits) for span in truth if span.role != "any"}
    precisions = []
    for name in {span.name for span in found if span.role == "speaking"}:
        own = {hit: right for hit, right in judged.items() if hit.role == "speaking" and fits(hit.name, name)}
        recall = np.mean([ok for span, ok in found.items() if (span.name, span.role) == (name, "speaking")])
        scores = [hit.score for hit in own]
        precisions.append(
            recall * average_precision_score(list(own.values()), scores) if any(own.values()) else 0
        )
    false_names = {hit.name for hit in hits if not any(fits(hit.name, span.name) for span in truth)}
    precision, recall = np.mean([*judged.values()] or [0]), np.mean([*found.values()])
    rates = f"precision {precision:.2f}  recall {recall:.2f}  MAP {np.mean(precisions):.2f}"
    return f"{rates}  false names {sorted(false_names)}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--ablate", action="store_true", help="leave out each cue in turn")
    parser.add_argument("--errors", action="store_true", help="list the wrong hits and the missed spans")
    args = add_options(parser).parse_args()
    videos, truth = {}, []
    for labels in sorted(args.folder.glob("truth/*.json")):
        path = video_in(args.folder, labels.stem)
        videos[path] = evidence_of(path, options_of(args), args.cache)
        spans = json.loads(labels.read_bytes())
        truth += [Stretch(path.stem, s["name"], s["role"], Span(s["start"], s["end"])) for s in spans]

    hits = find(videos, ())
    print(f"{'all cues':20}", figures(hits, truth))
    judged = judge(hits, truth)
    for low, high in pairwise(SCORE_BANDS):
        if band := [hit for hit in judged if low <= hit.score < high]:
            mean, right = np.mean([hit.score for hit in band]), sum(judged[hit] for hit in band)
            print(f"  scored from {low:.2f} (mean {mean:.2f}): {right} right of {len(band)}")
    if args.errors:
        wrong = [("wrong", hit) for hit, right in judged.items() if not right]
        missed = [("missed", span) for span in truth if span.role != "any" and not span.covered_by(hits)]
        for kind, each in wrong + missed:
            when = f"{each.span.start:.1f}-{each.span.end:.1f}"
            print(f"  {kind:6} {each.video} {when} {each.name} {each.role} {each.score:.2f}")
    if args.ablate:
        for without in (*((cue,) for cue in CUES), CUES[:2]):
            print(f"{'no ' + ', '.join(without):20}", figures(find(videos, without), truth))


if __name__ == "__main__":
    main()
