"""Time `retrieve index` on each video of a folder, beside the floor: decoding it and doing nothing more.

    python -m benchmarks.speed FOLDER_OR_FILE [--kit classic] [--stages] [--batch]

The floor is ffmpeg's if that is installed, else PyAV's. Nothing else should be running.
"""

import argparse
import os
import pkgutil
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from functools import wraps
from pathlib import Path

from retrieval import Library

RETRIEVE = Path(sys.executable).with_name("retrieve")
STAGES = {
    "decoding": ["media.reader:Media.decode"],
    "shots": ["shots.cuts:ShotFinder.mark_cuts", "shots.cuts:ShotFinder.finish"],
    "finding faces": ["faces.yunet:YuNet.detect", "faces.viola_jones:ViolaJones.detect"],
    "following faces": ["faces.tracker:FaceTracker.process_frame"],
    "describing faces": ["faces.sface:SFace.describe", "faces.classic:ClassicFaces.describe"],
    "cutting mouths": ["lips.mouths:MouthCutter.cut"],
    "reading lips": ["lips.reading:LipReading._read_until", "lips.synchrony:SynchronyModel.hear"],
    "finding captions": ["names.captions:CaptionReader.process_frame"],
    "reading captions": ["names.lines:Line.read"],
    "finding speech": ["voices.segmentation:Segmentation._hear", "voices.webrtc:WebRtc.detect"],
    "describing voices": ["voices.campplus:CamPlusPlus.describe", "voices.mixture:Mixture.describe"],
}
PYAV_FLOOR = """import av, sys
with av.open(sys.argv[1]) as file:
    for stream in file.streams.video: stream.thread_type = "AUTO"
    for frame in file.decode(*file.streams.video[:1], *file.streams.audio[:1]): pass"""


def run(*command: object) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds, and the largest process's peak memory in MiB."""
    began = time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def floor(video: Path) -> float:
    if shutil.which("ffmpeg"):
        return run("ffmpeg", "-nostdin", "-i", video, "-f", "null", "-")[0]
    return run(sys.executable, "-c", PYAV_FLOOR, video)[0]


def index(path: Path, kit: str) -> tuple[float, float, float, float]:
    """As `run`, and the seconds of video."""
    with tempfile.TemporaryDirectory() as folder, Library(folder) as library:
        figures = run(RETRIEVE, "index", path, "--kit", kit, "--library", folder)
        return *figures, sum(video.seconds for video in library.videos())


def stages(video: Path, kit: str) -> None:
    """Print each stage's own CPU time, from an analysis on one core."""
    spent: Counter[str] = Counter()
    own = threading.local()

    def timed(stage, step):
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

    from retrieval.association import associate
    from retrieval.kits import choose_kit, load_kit
    from retrieval.options import Options
    from retrieval.pipeline import analyse

    for stage, methods in STAGES.items():
        for owner, name in (method.rsplit(".", 1) for method in methods):
            kind = pkgutil.resolve_name(f"retrieval.{owner}")
            setattr(kind, name, timed(stage, getattr(kind, name)))
    models = Path(folder) if (folder := os.environ.get("RETRIEVE_MODELS")) else None
    options = choose_kit(Options(kit, models, threads=1), False, print)
    load_kit(options)
    spent["starting"] = time.process_time()
    evidence = analyse(video, options)
    timed("association", associate)(evidence)
    spent["the rest"] = time.process_time() - spent.total()
    for stage, seconds in [*spent.most_common(), ("all", spent.total())]:
        print(f"  {stage:18} {1000 * seconds / evidence.recording.seconds:6.1f} ms of CPU a second")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("path", type=Path)
    parser.add_argument("--kit", default="auto")
    parser.add_argument("--stages", action="store_true", help="give the CPU time of each stage, for one file")
    parser.add_argument("--batch", action="store_true", help="index the folder with one command")
    args = parser.parse_args()
    if args.stages:
        stages(args.path, args.kit)
        return
    from retrieval.batch.walking import MEDIA_SUFFIXES

    videos = [path for path in sorted(args.path.glob("*")) if path.suffix.lower() in MEDIA_SUFFIXES] or [
        args.path
    ]
    for path in [args.path] if args.batch else videos:
        least = sum(map(floor, videos)) if args.batch else floor(path)
        wall, cpu, memory, seconds = index(path, args.kit)
        print(
            f"{path.name}: {seconds:.0f} s in {wall:.1f} s, {seconds / wall:.1f}x real time, "
            f"{wall / least:.1f}x the floor of {least:.2f} s, {cpu / wall:.2f} cores busy, {memory:.0f} MiB"
        )


if __name__ == "__main__":
    main()
