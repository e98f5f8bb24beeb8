"""Time each kind of query and export as a whole command, on a library of the example alone.

    python -m benchmarks.commands

Searching by example needs the neural kit.
"""

import statistics
import tempfile
import timeit
from pathlib import Path

from benchmarks.speed import RETRIEVE, run
from retrieval import Library
from retrieval.exports.formats import HIT_SUFFIXES, VIDEO_SUFFIXES

EXAMPLE = Path(__file__).parents[1] / "examples/studio.mp4"
RUNS = 3


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        video, photo = Path(scratch, EXAMPLE.name), Path(scratch, "face.jpg")
        video.write_bytes(EXAMPLE.read_bytes())
        video.with_suffix(".srt").write_text("1\n00:00:00,200 --> 00:00:05,000\nGood evening, and welcome.\n")
        library.index([video])
        photo.write_bytes(library.portrait("okafor"))
        commands = {
            "--help": ["query", "--help"],
            "query by name": ["query", "okafor"],
            "query --with": ["query", "okafor", "--with", "lindgren"],
            "query --says": ["query", "--says", "good evening"],
            "query --face": ["query", "--face", photo],
            "people": ["people"],
            "index, unchanged": ["index", video],
            **{
                f"hits to {end}": ["query", "okafor", "--force", "--export", f"{scratch}/a{end}"]
                for end in HIT_SUFFIXES
            },
            **{
                f"video to {end}": ["export", video, "--force", f"{scratch}/b{end}"] for end in VIDEO_SUFFIXES
            },
        }
        for name, words in commands.items():
            command = RETRIEVE, *words, "--library", scratch
            print(f"{name:18} {statistics.median(run(*command)[0] for _ in range(RUNS)):.2f} s")
        print(
            f"{'Python: query':18} {timeit.timeit(lambda: library.query('okafor'), number=100) * 10:.2f} ms"
        )


if __name__ == "__main__":
    main()
