"""Diarization error by pyannote.metrics, with no collar and overlap scored.

    python -m benchmarks.diarization FOLDER [--kit classic] [--pipeline DIR]

The folder holds the recordings, and RTTM files anywhere below it.
"""

import argparse
import time
from pathlib import Path

from pyannote.core import Annotation, Segment, Timeline
from pyannote.database.util import load_rttm
from pyannote.metrics.diarization import DiarizationErrorRate

from benchmarks.cached import add_options, evidence_of, options_of
from index.records.evidence import Evidence
from retrieval.association import associate


def diarization(evidence: Evidence) -> Annotation:
    found = Annotation()
    for speaker, figure in enumerate(associate(evidence).figures):
        for turn in figure.turns:
            found[Segment(evidence.turns[turn].span.start, evidence.turns[turn].span.end), turn] = speaker
    return found.support()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    args = add_options(parser).parse_args()
    truth = {name: turns for file in args.folder.rglob("*.rttm") for name, turns in load_rttm(file).items()}
    metric, seconds, began = DiarizationErrorRate(collar=0.0, skip_overlap=False), 0.0, time.process_time()
    for path in sorted(
        path for path in args.folder.iterdir() if path.stem in truth and path.suffix != ".rttm"
    ):
        evidence = evidence_of(path, options_of(args, captions=False), args.cache)
        whole = Timeline([Segment(0, evidence.recording.seconds)])
        found = diarization(evidence)
        error = metric(truth[path.stem], found, uem=whole)
        print(
            f"{path.stem:12} {error:6.1%}  {len(found.labels())} speakers of {len(truth[path.stem].labels())}"
        )
        seconds += evidence.recording.seconds
    parts = (
        f"{part} {metric[part] / metric['total']:.1%}"
        for part in ("confusion", "missed detection", "false alarm")
    )
    cost = 1000 * (time.process_time() - began) / seconds
    print(f"error {abs(metric):.1%}: {', '.join(parts)}; {cost:.0f} ms of CPU a second")


if __name__ == "__main__":
    main()
