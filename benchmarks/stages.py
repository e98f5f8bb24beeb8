"""Give the CPU time of each stage, from an analysis of each video on one core.

python -m benchmarks.stages FOLDER_OR_FILE [--kit classic]
"""

import pkgutil
import threading
import time
from collections import Counter
from functools import wraps

from benchmarks.speed import arguments, videos_in
from index.errors import RetrieveError
from retrieval.analysis.kits import choose_kit, load_kit
from retrieval.analysis.pipeline import analyse
from retrieval.association import associate
from retrieval.options import Options

STAGES = {
    "decoding": ["media.reader:Media.decode"],
    "shots": ["analysis.shots.cuts:ShotFinder.mark_cuts", "analysis.shots.cuts:ShotFinder.finish"],
    "finding faces": ["analysis.faces.yunet:YuNet.detect", "analysis.faces.viola_jones:ViolaJones.detect"],
    "following faces": ["analysis.faces.tracker:FaceTracker.process_frame"],
    "describing faces": [
        "analysis.faces.sface:SFace.describe",
        "analysis.faces.classic:ClassicFaces.describe",
    ],
    "cutting mouths": ["analysis.faces.mouths:MouthCutter.cut"],
    "reading lips": [
        "analysis.lips.reading:LipReading._read_until",
        "analysis.lips.synchrony:SynchronyModel.hear",
    ],
    "finding captions": ["analysis.text.reader:TextReader.process_frame"],
    "reading captions": ["analysis.text.lines:FollowedLine.read"],
    "finding speech": [
        "analysis.voices.segmentation:Segmentation._hear",
        "analysis.voices.webrtc:WebRtc.detect",
    ],
    "describing voices": [
        "analysis.voices.campplus:CamPlusPlus.describe",
        "analysis.voices.mixture:Mixture.describe",
    ],
}

spent: Counter[str] = Counter()
own = threading.local()


def timed(stage, step):
    """The step, with its time counted under the stage, less that of the timed steps that it calls."""

    @wraps(step)
    def call(*args, **kwargs):
        outer, own.inner, began = getattr(own, "inner", 0.0), 0.0, time.thread_time()
        try:
            result = step(*args, **kwargs)
        finally:
            took = time.thread_time() - began
            spent[stage] += took - own.inner
            own.inner = outer + took
        return iter(timed(stage, lambda: next(result, None)), None) if hasattr(result, "send") else result

    return call


def main() -> None:
    args = arguments(__doc__).parse_args()
    for stage, methods in STAGES.items():
        for owner, name in (method.rsplit(".", 1) for method in methods):
            kind = pkgutil.resolve_name(f"retrieval.{owner}")
            setattr(kind, name, timed(stage, getattr(kind, name)))
    options = choose_kit(Options(args.kit, threads=1), False, print)
    load_kit(options)
    spent["starting"], seconds = time.process_time(), 0.0
    for video in videos_in(args.path):
        try:
            evidence = analyse(video, options)
        except RetrieveError as error:
            print(error)
            continue
        timed("association", associate)(evidence)
        seconds += evidence.recording.seconds
    spent["the rest"] = time.process_time() - spent.total()
    for stage, cpu in [*spent.most_common(), ("all", spent.total())] if seconds else ():
        print(f"{stage:18} {1000 * cpu / seconds:6.1f} ms of CPU a second")


if __name__ == "__main__":
    main()
