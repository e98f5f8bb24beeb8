"""Time `retrieve index` on each video of a folder, beside the floor: decoding it and doing nothing more.

    python -m benchmarks.speed FOLDER_OR_FILE [--kit classic] [--batch] [--runs N]

The floor is ffmpeg's if that is installed, else PyAV's. Nothing else should be running.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import CommandError, retrieve, run
from retrieval import Library
from retrieval.batch.walking import find_media

PYAV_FLOOR = """import av, sys
with av.open(sys.argv[1]) as file:
    for stream in file.streams.video: stream.thread_type = "AUTO"
    for frame in file.decode(*file.streams.video[:1], *file.streams.audio[:1]): pass"""


def floor(video: Path) -> float:
    if shutil.which("ffmpeg"):
        return run("ffmpeg", "-nostdin", "-v", "error", "-i", video, "-f", "null", "-").wall
    return run(sys.executable, "-c", PYAV_FLOOR, video).wall


def compare(path: Path, kit: str) -> tuple[float, str]:
    """The time to index a file or a folder as a multiple of its floor, and a line about it."""
    with tempfile.TemporaryDirectory() as folder, Library(folder) as library:
        wall, cpu, memory = retrieve(folder, "index", path, "--kit", kit)
        seconds = sum(video.seconds for video in library.videos())
    least = sum(map(floor, videos_in(path)))
    return wall / least, (
        f"{path.name}: {seconds:.0f} s in {wall:.1f} s, {seconds / wall:.1f}x real time, "
        f"{wall / least:.2f}x the floor of {least:.2f} s, {cpu / wall:.2f} cores busy, {memory:.0f} MiB"
    )


def videos_in(path: Path) -> list[Path]:
    videos = [found for found in find_media([path]) if isinstance(found, Path)]
    return videos or sys.exit(f"{path}: no media files were found.")


def arguments(usage: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(usage=usage)
    parser.add_argument("path", type=Path)
    parser.add_argument("--kit", choices=("auto", "neural", "classic"), default="auto")
    return parser


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--batch", action="store_true", help="index the folder with one command")
    parser.add_argument("--runs", type=int, default=1, help="give the run with the median ratio")
    args = parser.parse_args()
    for path in [args.path] if args.batch else videos_in(args.path):
        try:
            _, line = sorted(compare(path, args.kit) for _ in range(args.runs))[args.runs // 2]
        except CommandError as error:
            line = str(error)
        print(line, flush=True)


if __name__ == "__main__":
    main()
